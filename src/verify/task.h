#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "verify/cache.h"
#include "verify/languages.h"
#include "verify/prover.h"

namespace assay::verify {

/// A unit on its way through a run. Tasks refer to one another by their index in the run's list.
struct Task {
  const Language* language = nullptr;
  /// Null if the prover could not be set up, in which case the unit has an obstacle.
  Prover* prover = nullptr;
  UnitId id;
  const Unit* unit = nullptr;
  std::vector<std::size_t> imports;
  std::vector<std::size_t> importers;

  /// A shard reports only its own files, and checks no others but those that they import.
  bool is_own = true;
  bool is_needed = true;

  Digest key;
  /// Set once the unit has its result.
  std::optional<CacheEntry> entry;
  bool from_cache = false;
  /// False if a program of its prover fails its pin.
  bool may_be_stored = true;
  double seconds = 0;
  /// The peak of the programs that ran for it.
  std::uint64_t memory = 0;
};

/// The result of a unit whose import has this refusal.
Checked blocked_by(const Unit& import, const Problem& refusal);

}  // namespace assay::verify
