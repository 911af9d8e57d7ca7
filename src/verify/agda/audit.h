#pragma once

#include <span>
#include <vector>

#include "verify/agda/builds.h"
#include "verify/agda/dependencies.h"
#include "verify/agda/toolchain.h"

namespace assay::verify::agda {

/// What checking any unit of a run needs.
struct Run {
  Context& context;
  const Toolchain& toolchain;
  const Plan& plan;
  Builds& builds;
};

/// What the names bound at these positions of the unit rest on, from the pages that Agda wrote on
/// this stage.
Findings find_assumptions(const Run& run, UnitId unit, const Stage& stage,
                          std::span<const std::size_t> positions);

}  // namespace assay::verify::agda
