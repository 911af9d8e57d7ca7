// Holonomy, trip by trip. A trip runs from a sample of a loop's first unit, through one of each
// other unit, to the first unit's next.
#pragma once

#include "tunnel/dynamics/phase.h"
#include "tunnel/dynamics/trend.h"

namespace assay::tunnel {

struct Loop {
  /// In the order of a trip.
  LoopSpec spec;
  bool is_declared = false;
  std::string reason_not_checked;

  std::size_t trips = 0;
  /// The dimension whose verdict is worst; `trend`, `gains` and `drift` are of it.
  std::size_t dimension = 0;
  Trend trend;
  /// The norm, over all dimensions, of what all the trips gained.
  double magnitude = 0;
  /// The trip with the largest holonomy, and how many are past the declared tolerance.
  Point largest;
  std::size_t trips_past_tolerance = 0;
  /// The mean gain on the edge that leaves each unit.
  std::vector<double> gains;
  /// The edge on which the drift enters, if the gains show one.
  std::optional<std::size_t> entry;
  /// For the first trips: when each began, and what it gained in `dimension`.
  std::vector<Point> per_trip;
  /// The running total, by trip, thinned to some hundred points.
  std::vector<Point> drift;
};

struct TripOptions {
  double tolerance = 0;
  double risk = 0;
  std::size_t most_listed = 0;
};

/// `tracks` are those of the loop's units. Throws if its maps do not fit their states.
void measure_trips(Loop& loop, std::span<const Track* const> tracks, const TripOptions& options);

}  // namespace assay::tunnel
