#pragma once

#include "mutate/mutate.h"

namespace assay::mutate {

struct Contribution {
  std::string name;
  std::size_t kills = 0;
  /// Those that no other check makes.
  std::size_t sole_kills = 0;
  /// All such checks can go together without losing a kill.
  bool is_removable = false;
};

/// Fewest sole kills first. Every killer of each mutant must be known.
std::vector<Contribution> contributions_of(const Result& result);

}  // namespace assay::mutate
