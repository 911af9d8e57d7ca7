#pragma once

#include "mine/learn/formula.h"

namespace assay::mine {

/// Each list is about one view. Z3 drops from it each formula that stronger or simpler ones imply.
/// Gives the reason if it could not be asked.
std::string drop_implied(std::span<std::vector<Formula>> lists, std::span<const View> views);

}  // namespace assay::mine
