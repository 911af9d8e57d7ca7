#pragma once

#include <optional>
#include <string>

#include "lang/move/package/load.h"
#include "lang/move/version.h"

namespace assay::move {

/// What flags say about Move packages, for any job that reads them.
struct Options {
  LoadOptions load;
  std::optional<Version> version;
  /// Part of `module::test`.
  std::string filter;
  std::optional<std::uint64_t> max_steps;
};

}  // namespace assay::move
