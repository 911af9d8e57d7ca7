// Holds the text of a run_test.sh to the contract in docs/from/smartc2rust.md.
#pragma once

#include "report/finding.h"

namespace assay::port {

std::vector<report::Finding> lint(const Source& script);

}  // namespace assay::port
