#pragma once

#include "port/compare/comparison.h"

namespace assay::port {

Origin origin_of(const trace::Function& function, const Recording& recording);

/// Fills in the comparison's suspects, pairs and, if they are wanted, aligned flows.
void investigate(const Recording& golden, const Recording& port, std::span<const Flow> flows,
                 const settings::Settings& settings, bool wants_flows, Comparison& comparison);

}  // namespace assay::port
