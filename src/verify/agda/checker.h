#pragma once

#include "verify/agda/audit.h"

namespace assay::verify::agda {

/// Runs Agda on a unit whose imports are built, saves its build, and judges its claims.
Checked check_module(const Run& run, UnitId unit);

}  // namespace assay::verify::agda
