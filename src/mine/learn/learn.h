// Candidates from a model's own runs, with no language model.
#pragma once

#include "lang/p/model.h"
#include "mine/candidate.h"

namespace assay::mine {

struct Learned {
  /// They held in every run.
  std::vector<Candidate> invariants;
  /// The few likeliest to point to a bug, of those that held in almost every run.
  std::vector<Candidate> near;
  std::vector<std::pair<std::string, std::size_t>> stages;
};

Learned learn(const p::Model& model, const p::Plan& plan, Workers& workers,
              std::vector<report::Finding>& findings);

}  // namespace assay::mine
