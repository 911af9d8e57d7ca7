// The static phase.
#pragma once

#include "report/finding.h"
#include "tunnel/structure/cycles.h"
#include "tunnel/structure/tangles.h"
#include "tunnel/structure/tension.h"

namespace assay::tunnel {

/// One of the listed cycles, with a figure.
struct RankedCycle {
  std::size_t cycle = 0;
  double figure = 0;
};

struct Structure {
  Tension tension;
  Cycles cycles;
  /// With their residuals.
  std::vector<RankedCycle> candidates;
  std::vector<Tangle> tangles;
  /// Those that only lazy or type-only imports close.
  std::vector<Tangle> loose_tangles;
  /// Given a baseline: how many of its edges no longer lie on a cycle.
  std::optional<std::size_t> mended_edges;
};

/// Only the cycles, for the dynamic phase by itself.
Cycles cycles_of(const Graph& graph, const Options& options);
Structure analyse_structure(const Graph& graph, const Options& options);

/// By falling figure, then in the order of the units.
void rank(std::vector<RankedCycle>& chosen, const Cycles& cycles);

void add_findings(const Graph& graph, const Structure& structure, const Options& options,
                  std::vector<report::Finding>& findings);
/// What is wrong with the graph itself, or missing from it.
void add_graph_findings(const Graph& graph, const Cycles& cycles, const Options& options,
                        std::vector<report::Finding>& findings);

}  // namespace assay::tunnel
