// R_dyn: how nearly the units' phases agree, over time.
#pragma once

#include "tunnel/traces/traces.h"

namespace assay::tunnel {

struct Point {
  double time = 0;
  double value = 0;
};

struct Synchrony {
  Estimator estimator = Estimator::Raw;
  /// Times count from `origin`.
  std::vector<Point> series;
  double origin = 0;
  double step = 0;
  /// The step that was asked for would have given too many points.
  bool is_step_widened = false;
  /// What the regime comes from: as in wt the last point, or the mean if phases are estimated.
  /// Absent if fewer than two units then have a phase.
  std::optional<double> order;

  /// Against traces that are shifted in time, each by a random amount.
  struct Shuffled {
    double mean_order = 0;
    double p_value = 0;
  };
  std::optional<Shuffled> shuffled;
};

Synchrony measure_synchrony(std::span<const Track> tracks, Estimator estimator, double step,
                            std::uint64_t seed);

}  // namespace assay::tunnel
