#pragma once

#include "tunnel/structure/digraph.h"

namespace assay::tunnel {

struct Cuts {
  /// Among the graph's arcs, in order. Without them it has no cycle.
  std::vector<std::size_t> arcs;
  /// No set that would do has less weight.
  bool is_least = false;
};

/// For a strongly connected graph. Ties go to the lower vertex. `is_thorough` may spend some
/// milliseconds even on a small graph.
Cuts find_cuts(const Digraph& graph, bool is_thorough);

}  // namespace assay::tunnel
