#pragma once

#include <compare>
#include <cstddef>

namespace assay {

/// An index into one particular table, so that it cannot be used on another.
template <typename Tag>
struct Id {
  std::size_t index = 0;
  friend auto operator<=>(Id, Id) = default;
};

}  // namespace assay
