#pragma once

#include <vector>

#include "report/finding.h"
#include "verify/verify.h"

namespace assay::verify {

/// There is an error among them unless the run is proved with enough trust.
std::vector<report::Finding> findings_of(const Result& result);

}  // namespace assay::verify
