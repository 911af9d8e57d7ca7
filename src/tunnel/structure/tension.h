// wt's static figures, as it defines them.
#pragma once

#include "tunnel/graph/graph.h"

namespace assay::tunnel {

struct Zone {
  /// Breadth first from the earliest.
  std::vector<UnitIndex> units;
  double order = 0;
  /// How far `order` is under the whole graph's.
  double severity = 0;
};

struct Tension {
  /// R_est. With no edges there is nothing to estimate it from.
  std::optional<double> order;
  double critical_coupling = 0;
  /// Weakly connected components with less order than the whole, the most severe first.
  std::vector<Zone> zones;
  /// The same for the components that edges of high tension make by themselves.
  std::vector<Zone> clusters;
};

Tension measure_tension(const Graph& graph);

}  // namespace assay::tunnel
