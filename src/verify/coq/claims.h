#pragma once

#include "verify/coq/graph.h"
#include "verify/coq/origins.h"

namespace assay::verify::coq {

/// The member's claims, each with what it rests on, and what its source states but it lacks.
Checked claims_of(const Graph& graph, const Member& member, Origins& origins);

}  // namespace assay::verify::coq
