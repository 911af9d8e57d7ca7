#pragma once

#include <cstdint>

namespace assay::mine {

/// A near-invariant fails in no more than one of this many schedules.
inline constexpr std::uint32_t rarity = 100;

}  // namespace assay::mine
