#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/diagnostic.h"

namespace assay::move {

enum class Version : std::uint8_t { V1, V2_0, V2_1, V2_2, V2_3, Latest = V2_3 };

inline constexpr std::array<std::string_view, 5> version_names{"1", "2.0", "2.1", "2.2", "2.3"};

/// Adds an error if `feature` came after the version in use.
inline void require_version(Version in_use, Version needed, Span span, std::string_view feature,
                            Diagnostics& diagnostics) {
  if (in_use < needed) {
    diagnostics
        .error(span, "Move {} does not have {}", version_names.at(static_cast<std::size_t>(in_use)),
               feature)
        .next_step = fmt::format("pass --language-version {} or later",
                                 version_names.at(static_cast<std::size_t>(needed)));
  }
}

}  // namespace assay::move
