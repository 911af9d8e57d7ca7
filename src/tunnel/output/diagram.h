// The graph, for other tools to draw.
#pragma once

#include "tunnel/tunnel.h"

namespace assay::tunnel {

/// What is drawn between two units, for all the edges from one to the other.
struct Link {
  UnitIndex from = 0;
  UnitIndex to = 0;
  /// The tightest.
  EdgeKind kind = EdgeKind::Eager;
  bool is_on_cycle = false;
  bool is_cut = false;
};

struct Drawing {
  /// If there are too many, those of tangles and zones come first, then the best connected.
  Drawing(const Graph& graph, const Structure& structure, std::size_t most_units);

  std::vector<UnitIndex> units;
  std::vector<Link> links;
  /// For each of the graph's units; null outside every zone.
  std::vector<const Zone*> zone_of;
};

std::string dot_text(const Graph& graph, const Structure& structure);
std::string mermaid_text(const Graph& graph, const Structure& structure);

}  // namespace assay::tunnel
