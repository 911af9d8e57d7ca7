#pragma once

#include "verify/coq/graph.h"

namespace assay::verify::coq {

/// Has coqchk check the members, and adds a problem to each that it does not accept. Compiled
/// files that came with a project are checked too; installed ones are trusted, like Coq itself.
void recheck(const Workshop& shop, Graph& graph);

}  // namespace assay::verify::coq
