#include "tunnel/structure/structure.h"

#include <cmath>

#include "tunnel/structure/baseline.h"

namespace assay::tunnel {
namespace {

/// One tangle of real code has millions of cycles, and its cuts say more than a list of them.
std::size_t cap_for(const Graph& graph, const Options& options) {
  return options.most_cycles.value_or(graph.origin == Origin::Supplied ? 200'000 : 10'000);
}

CyclicPart counted_part(const Graph& graph, const Options& options) {
  return {graph, options.counts_all_imports ? EdgeKind::TypeOnly : EdgeKind::Eager};
}

std::vector<RankedCycle> candidates_among(const Cycles& cycles, const Graph& graph,
                                          const CyclicPart& part, const Digraph& digraph,
                                          double threshold) {
  std::vector<double> tensions(digraph.arcs().size());
  for (const EdgeIndex index : part.edges) {
    const Edge& edge = graph.edges[index];
    double& tension = tensions[digraph.index_of(edge.from, edge.to)];
    tension = edge.from == edge.to ? 0 : std::max(tension, graph.tension(edge));
  }
  std::vector<RankedCycle> candidates;
  for (std::size_t at = 0; at < cycles.size(); ++at) {
    const std::span<const Vertex> cycle = cycles[at];
    double residual = 0;
    for (std::size_t step = 0; step < cycle.size(); ++step) {
      residual +=
          tensions[digraph.index_of(cycle[step], cycle[step + 1 < cycle.size() ? step + 1 : 0])];
    }
    if (residual > threshold) {
      candidates.push_back({at, residual});
    }
  }
  rank(candidates, cycles);
  return candidates;
}

/// The tangles of all imports that hold no cycle of eager ones.
std::vector<Tangle> loose_tangles_of(const Graph& graph, const CyclicPart& eager) {
  if (std::ranges::all_of(graph.edges,
                          [](const Edge& edge) { return edge.kind == EdgeKind::Eager; })) {
    return {};
  }
  CyclicPart all(graph, EdgeKind::TypeOnly);
  std::vector<char> has_eager_cycle(graph.units.size());
  for (const EdgeIndex edge : eager.edges) {
    has_eager_cycle[all.component[graph.edges[edge].from]] = 1;
  }
  std::erase_if(all.edges, [&](EdgeIndex edge) {
    return has_eager_cycle[all.component[graph.edges[edge].from]] != 0;
  });
  return find_tangles(graph, all);
}

}  // namespace

void rank(std::vector<RankedCycle>& chosen, const Cycles& cycles) {
  // Sums that are equal but for rounding count as a tie.
  std::vector<std::pair<double, RankedCycle>> keyed;
  keyed.reserve(chosen.size());
  for (const RankedCycle& one : chosen) {
    keyed.emplace_back(std::round(one.figure * 1e11), one);
  }
  std::ranges::sort(keyed, [&](const auto& one, const auto& other) {
    return one.first != other.first ? one.first > other.first
                                    : std::ranges::lexicographical_compare(
                                          cycles[one.second.cycle], cycles[other.second.cycle]);
  });
  std::ranges::copy(std::views::values(keyed), chosen.begin());
}

Cycles cycles_of(const Graph& graph, const Options& options) {
  return list_cycles({graph.units.size(), arcs_of(graph, counted_part(graph, options).edges)},
                     options.cycle_depth, cap_for(graph, options));
}

Structure analyse_structure(const Graph& graph, const Options& options) {
  const CyclicPart part = counted_part(graph, options);
  const Digraph digraph(graph.units.size(), arcs_of(graph, part.edges));
  Structure structure{.tension = measure_tension(graph),
                      .cycles = list_cycles(digraph, options.cycle_depth, cap_for(graph, options)),
                      .tangles = find_tangles(graph, part),
                      .loose_tangles = loose_tangles_of(graph, part)};
  structure.candidates =
      candidates_among(structure.cycles, graph, part, digraph, options.threshold);
  if (!options.baseline.empty()) {
    structure.mended_edges = compare_with_baseline(options.baseline, graph, structure.tangles);
  }
  return structure;
}

}  // namespace assay::tunnel
