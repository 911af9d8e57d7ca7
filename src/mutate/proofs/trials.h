// Gives mutants to `verify`, many at a time, so that they share its imports, forks and audits.
#pragma once

#include "mutate/options.h"
#include "mutate/proofs/judgement.h"
#include "verify/warm.h"

namespace assay::mutate::proofs {

struct Trial {
  Mutant* mutant = nullptr;
  /// Among the corpus's files.
  std::size_t file = 0;
  const Part* part = nullptr;
};

class Trials {
 public:
  Trials(const Corpus& corpus, const Options& options);

  /// Checks an unchanged copy, and gives the names of its claims. Throws `Refusal` unless it is
  /// proved.
  std::vector<std::string> run_baseline();
  /// Sets each mutant's judgement.
  void run(std::span<const Trial> trials) const;

 private:
  bool reaches_dependents(const Trial& trial) const;
  /// Gives those that are left to judge.
  std::vector<Trial> run_in_slices(std::vector<Trial> trials, const fs::path& folder) const;
  void run_in_copies(std::span<const Trial> trials, const fs::path& folder) const;

  const Corpus& corpus_;
  const Options& mutation_;
  verify::Options options_;
  /// So that libraries are loaded once, for the baseline and every batch.
  verify::WarmProvers warm_;
  /// The files that are proved under another name too, as one that names itself is not.
  std::set<std::size_t> renamable_;
};

}  // namespace assay::mutate::proofs
