#include "tunnel/structure/digraph.h"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

namespace assay::tunnel {
namespace {

/// A stable counting sort, which also says where each vertex's arcs start.
std::vector<Arc> sorted_by(Vertex Arc::* end, std::size_t size, std::span<const Arc> arcs,
                           std::vector<std::uint32_t>& starts) {
  starts.assign(size + 2, 0);
  for (const Arc& arc : arcs) {
    ++starts[arc.*end + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Arc> sorted(arcs.size());
  for (const Arc& arc : arcs) {
    sorted[starts[arc.*end + 1]++] = arc;
  }
  starts.pop_back();
  return sorted;
}

}  // namespace

Digraph::Digraph(std::size_t size, std::span<const Arc> arcs) {
  std::vector<Arc> merged;
  merged.reserve(arcs.size());
  for (const Arc& arc :
       sorted_by(&Arc::from, size, sorted_by(&Arc::to, size, arcs, in_starts_), out_starts_)) {
    if (!merged.empty() && merged.back().from == arc.from && merged.back().to == arc.to) {
      merged.back().weight += arc.weight;
    } else {
      merged.push_back(arc);
    }
  }
  out_ = sorted_by(&Arc::from, size, merged, out_starts_);
  in_ = sorted_by(&Arc::to, size, merged, in_starts_);
}

std::size_t Digraph::index_of(Vertex from, Vertex to) const {
  return std::to_address(std::ranges::lower_bound(out(from), to, {}, &Arc::to)) - out_.data();
}

Digraph Digraph::reordered(std::span<const Vertex> order) const {
  std::vector<Vertex> place(size());
  for (Vertex at = 0; at < size(); ++at) {
    place[order[at]] = at;
  }
  std::vector<Arc> moved = out_;
  for (Arc& arc : moved) {
    arc = {place[arc.from], place[arc.to], arc.weight};
  }
  return {size(), moved};
}

std::vector<std::uint32_t> strong_components(std::size_t size, std::span<const Arc> arcs) {
  std::vector<std::pair<Vertex, Vertex>> pairs;
  pairs.reserve(arcs.size());
  for (const Arc& arc : arcs) {
    pairs.emplace_back(arc.from, arc.to);
  }
  using boost::no_property;
  const boost::compressed_sparse_row_graph<boost::directedS, no_property, no_property, no_property,
                                           Vertex>
      graph(boost::edges_are_unsorted_multi_pass, pairs.begin(), pairs.end(),
            static_cast<Vertex>(size));
  std::vector<std::uint32_t> component(size);
  boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
  return component;
}

std::vector<Vertex> first_vertices(std::size_t count) {
  std::vector<Vertex> vertices(count);
  std::iota(vertices.begin(), vertices.end(), 0);
  return vertices;
}

}  // namespace assay::tunnel
