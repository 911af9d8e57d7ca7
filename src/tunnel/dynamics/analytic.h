#pragma once

#include <complex>
#include <vector>

namespace assay::tunnel {

/// The analytic signal of evenly spaced real values, whose argument is their phase.
std::vector<std::complex<double>> analytic_signal(std::vector<std::complex<double>> values);

}  // namespace assay::tunnel
