#include "tunnel/structure/tangles.h"

#include "base/interrupt.h"
#include "tunnel/structure/cuts.h"
#include "tunnel/structure/shortest.h"

namespace assay::tunnel {
namespace {

constexpr std::size_t most_thorough_tangles = 200;
constexpr int colour_rounds = 4;

/// A colour for each unit that names and order do not enter, by Weisfeiler and Leman's refinement.
std::vector<std::uint64_t> colours_of(const Graph& graph) {
  std::vector<std::uint64_t> colours;
  colours.reserve(graph.units.size());
  std::ranges::transform(graph.units, std::back_inserter(colours), &Unit::content);
  const bool has_lines = graph.origin == Origin::Source;
  for (int round = 0; round < colour_rounds; ++round) {
    std::vector<std::uint64_t> next = colours;
    for (const Edge& edge : graph.edges) {
      const std::uint64_t label = has_lines ? 4 * edge.site.line : 2 * int{edge.has_gap};
      next[edge.from] += mix(colours[edge.to] + label);
      next[edge.to] += mix(colours[edge.from] + label + 1);
    }
    colours = std::move(next);
  }
  return colours;
}

/// A tangle as a graph of its own. `local` gives each of its units' vertex.
class LocalView {
 public:
  template <typename Local>
  LocalView(const Graph& graph, const Tangle& tangle, const Local& local)
      : digraph_(tangle.units.size(), localised(graph, tangle, local)),
        first_edges_(digraph_.arcs().size()) {
    std::ranges::transform(tangle.edges, std::back_inserter(arcs_), [&](EdgeIndex edge) {
      return digraph_.index_of(local(graph.edges[edge].from), local(graph.edges[edge].to));
    });
    for (std::size_t at = arcs_.size(); at-- > 0;) {
      first_edges_[arcs_[at]] = tangle.edges[at];
    }
  }

  const Digraph& digraph() const { return digraph_; }
  /// For each of the tangle's edges.
  std::span<const std::size_t> arcs() const { return arcs_; }

  std::vector<EdgeIndex> edges_round(std::span<const Vertex> cycle) const {
    std::vector<EdgeIndex> edges;
    edges.reserve(cycle.size());
    for (std::size_t at = 0; at < cycle.size(); ++at) {
      edges.push_back(first_edges_[digraph_.index_of(cycle[at], cycle[(at + 1) % cycle.size()])]);
    }
    return edges;
  }

 private:
  template <typename Local>
  static std::vector<Arc> localised(const Graph& graph, const Tangle& tangle, const Local& local) {
    std::vector<Arc> arcs = arcs_of(graph, tangle.edges);
    for (Arc& arc : arcs) {
      arc = {local(arc.from), local(arc.to)};
    }
    return arcs;
  }

  Digraph digraph_;
  std::vector<EdgeIndex> first_edges_;
  std::vector<std::size_t> arcs_;
};

void untangle(const Graph& graph, const LocalView& view, bool is_thorough, Tangle& tangle) {
  const ShortestCycle shortest = shortest_cycle(view.digraph());
  tangle.is_cycle_shortest = shortest.is_certain;
  tangle.shortest_cycle = view.edges_round(shortest.vertices);

  const Cuts cuts = find_cuts(view.digraph(), is_thorough);
  tangle.are_cuts_fewest = cuts.is_least;
  std::vector<char> is_cut(view.digraph().arcs().size());
  std::ranges::for_each(cuts.arcs, [&](std::size_t arc) { is_cut[arc] = 1; });
  for (std::size_t at = 0; at < tangle.edges.size(); ++at) {
    if (is_cut[view.arcs()[at]] != 0) {
      tangle.cuts.push_back(tangle.edges[at]);
    }
  }
  std::vector<EdgeIndex>& cycle = tangle.shortest_cycle;
  const auto leading =
      std::ranges::lower_bound(tangle.cuts, *std::ranges::find_if(cycle, [&](EdgeIndex edge) {
                                 return std::ranges::binary_search(tangle.cuts, edge);
                               }));
  std::rotate(tangle.cuts.begin(), leading, leading + 1);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle, {}, [&](EdgeIndex edge) {
                        return graph.edges[edge].from;
                      }));
}

}  // namespace

std::vector<Arc> arcs_of(const Graph& graph, std::span<const EdgeIndex> edges) {
  std::vector<Arc> arcs;
  arcs.reserve(edges.size());
  for (const EdgeIndex edge : edges) {
    arcs.push_back({graph.edges[edge].from, graph.edges[edge].to});
  }
  return arcs;
}

CyclicPart::CyclicPart(const Graph& graph, EdgeKind loosest)
    : edges(first_vertices(graph.edges.size())) {
  std::erase_if(edges, [&](EdgeIndex edge) { return graph.edges[edge].kind > loosest; });
  component = strong_components(graph.units.size(), arcs_of(graph, edges));
  std::erase_if(edges, [&](EdgeIndex edge) {
    return component[graph.edges[edge].from] != component[graph.edges[edge].to];
  });
}

std::vector<Tangle> find_tangles(const Graph& graph, const CyclicPart& part) {
  std::vector<Tangle> tangles;
  if (part.edges.empty()) {
    return tangles;
  }
  constexpr std::uint32_t none = UINT32_MAX;
  std::vector<std::uint32_t> tangle_of(graph.units.size(), none);
  for (const EdgeIndex edge : part.edges) {
    std::uint32_t& tangle = tangle_of[part.component[graph.edges[edge].from]];
    if (tangle == none) {
      tangle = static_cast<std::uint32_t>(tangles.size());
      tangles.emplace_back();
    }
    tangles[tangle].edges.push_back(edge);
  }
  for (UnitIndex unit = 0; unit < graph.units.size(); ++unit) {
    if (const std::uint32_t tangle = tangle_of[part.component[unit]]; tangle != none) {
      tangles[tangle].units.push_back(unit);
    }
  }
  const std::vector<std::uint64_t> colours = colours_of(graph);
  std::vector<Vertex> local(graph.units.size());
  for (Tangle& tangle : tangles) {
    throw_if_interrupted();
    std::vector<UnitIndex> order = tangle.units;
    std::ranges::sort(
        order, {}, [&](UnitIndex unit) { return std::tie(colours[unit], graph.units[unit].id); });
    for (Vertex at = 0; at < order.size(); ++at) {
      local[order[at]] = at;
    }
    untangle(graph, LocalView(graph, tangle, [&](UnitIndex unit) { return local[unit]; }),
             tangles.size() <= most_thorough_tangles, tangle);
  }
  std::ranges::sort(tangles, {}, [](const Tangle& tangle) {
    return std::pair(~tangle.units.size(), tangle.units.front());
  });
  return tangles;
}

std::vector<EdgeIndex> cycle_through(const Graph& graph, const Tangle& tangle, EdgeIndex edge) {
  const auto local = [&](UnitIndex unit) {
    return static_cast<Vertex>(std::ranges::lower_bound(tangle.units, unit) - tangle.units.begin());
  };
  const LocalView view(graph, tangle, local);
  return view.edges_round(shortest_cycle_through(
      view.digraph(), {local(graph.edges[edge].from), local(graph.edges[edge].to)}));
}

}  // namespace assay::tunnel
