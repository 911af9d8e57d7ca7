// Run i without a unit is paired with run i of the baseline, and every one of those passed.
#pragma once

#include "tunnel/options.h"

namespace assay::tunnel {

/// McNemar's exact test, one-sided: the chance that all the pairs that differ would differ this
/// way.
double p_value_of(unsigned failures);
/// Clopper and Pearson's bounds on the chance of a failure, each one-sided at `alpha`.
Interval failure_interval(unsigned failures, unsigned runs, double alpha);
/// The fewest with which a unit can be shown needed, and can be shown purposeless.
unsigned runs_needed(double alpha, double margin);

}  // namespace assay::tunnel
