#pragma once

#include "lang/p/search/schedule.h"
#include "lang/p/search/strategy.h"

namespace assay::p {

/// Looks, for a fixed number of steps, for fewer decisions that lead to the same bug at the same
/// place.
void shorten(Runner& runner, const Ending& bug, std::uint64_t seed,
             std::vector<Decision>& decisions);

}  // namespace assay::p
