// What each invariant is worth: the faults that it notices.
#pragma once

#include "mine/ensemble.h"
#include "mutate/mutate.h"

namespace assay::mine {

struct Ranking {
  mutate::Result trial;
  /// By mutant: the project's own monitors and assertions do not kill it.
  std::vector<bool> is_missed;
};

mutate::Result try_on_mutants(const std::shared_ptr<const p::Model>& model,
                              const Candidates& candidates, const p::Plan& plan,
                              const mutate::Options& options);

/// Fills in the rest of the ranking from its trial, and the kills of the candidates that were
/// tried.
void credit_kills(Ranking& ranking, const Candidates& candidates);

/// At most `most` of them, ranked: the smallest set that kills all that any does, which is marked
/// as chosen, and then those that add most to it.
Candidates select(const Candidates& candidates, const std::vector<bool>& is_missed,
                  std::size_t most);

}  // namespace assay::mine
