// Results as the cache and shards hold them.
#pragma once

#include "shard/handover.h"
#include "verify/result.h"

namespace assay::verify {

// NOLINTBEGIN(misc-use-internal-linkage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Link, name, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assumption, name, kind, chain, detail, full_name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Claim, name, place, verdict, reason, evidence, assumptions,
                                   trust)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, verdict, rule, message, place, next_step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpenGoal, claim, place, hypotheses, target, suggestions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Certificate, kind, sha256, file)
// NOLINTEND(misc-use-internal-linkage)

}  // namespace assay::verify
