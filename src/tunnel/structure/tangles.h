#pragma once

#include <functional>

#include "tunnel/graph/graph.h"
#include "tunnel/structure/digraph.h"

namespace assay::tunnel {

using EdgeIndex = std::uint32_t;

/// Units that all reach each other.
struct Tangle {
  // Lists are in the graph's order, and a cycle starts at its earliest unit.
  std::vector<UnitIndex> units;
  std::vector<EdgeIndex> edges;
  std::vector<EdgeIndex> shortest_cycle;
  /// Without these it has no cycle. One that breaks the shortest cycle is moved to the front.
  std::vector<EdgeIndex> cuts;
  bool is_cycle_shortest = true;
  bool are_cuts_fewest = false;
  /// Against a baseline: its edges that lay on no cycle then, and a cycle through one of them.
  std::vector<EdgeIndex> new_edges;
  std::vector<EdgeIndex> new_cycle;
};

/// The edges that lie on a cycle, among those of kinds up to `loosest`.
struct CyclicPart {
  CyclicPart(const Graph& graph, EdgeKind loosest);

  std::vector<std::uint32_t> component;
  std::vector<EdgeIndex> edges;
};

std::vector<Arc> arcs_of(const Graph& graph, std::span<const EdgeIndex> edges);

/// The largest first. Where there is a choice of cycles or cuts, a unit's content and surroundings
/// decide before its name does.
std::vector<Tangle> find_tangles(const Graph& graph, const CyclicPart& part);

/// A shortest cycle of the tangle that starts with this edge.
std::vector<EdgeIndex> cycle_through(const Graph& graph, const Tangle& tangle, EdgeIndex edge);

}  // namespace assay::tunnel
