#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace assay {

/// The job cannot go on. A fault in the audited input is a verdict or a finding, never this.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace assay
