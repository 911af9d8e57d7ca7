// What is known of the candidates once they have been tried on mutants. Shards each come this far,
// with a share of the mutants, and the merge goes on from here.
#pragma once

#include "mine/check.h"
#include "mine/mine.h"

namespace assay::mine {

struct Groundwork {
  std::shared_ptr<const p::Model> model;
  bool is_given = false;
  std::vector<Candidate> candidates;
  std::vector<Candidate> near;
  Failures failures;
  /// With no candidates or kills as yet.
  Result result;
};

/// Ranks the candidates, and tries the best of them much harder.
Result complete(Groundwork groundwork, const Options& options);

}  // namespace assay::mine
