#include "tunnel/ablation/statistics.h"

#include <boost/math/special_functions/beta.hpp>

namespace assay::tunnel {

double p_value_of(unsigned failures) { return std::pow(0.5, failures); }

Interval failure_interval(unsigned failures, unsigned runs, double alpha) {
  const double failed = failures;
  const double passed = runs - failures;
  return {failures == 0 ? 0 : boost::math::ibeta_inv(failed, passed + 1, alpha),
          failures == runs ? 1 : boost::math::ibetac_inv(failed + 1, passed, alpha)};
}

unsigned runs_needed(double alpha, double margin) {
  return static_cast<unsigned>(std::ceil(std::log(alpha) / std::log(1 - std::min(margin, 0.5))));
}

}  // namespace assay::tunnel
