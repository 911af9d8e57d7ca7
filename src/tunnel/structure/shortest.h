#pragma once

#include "tunnel/structure/digraph.h"

namespace assay::tunnel {

struct ShortestCycle {
  std::vector<Vertex> vertices;
  /// False if the search ran out of work, and a shorter one may exist.
  bool is_certain = true;
};

// These take a strongly connected graph.
/// A vertex with an arc to itself counts only if it is the whole graph.
ShortestCycle shortest_cycle(const Digraph& graph);
/// It starts with this arc.
std::vector<Vertex> shortest_cycle_through(const Digraph& graph, const Arc& arc);

}  // namespace assay::tunnel
