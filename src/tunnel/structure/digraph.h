#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace assay::tunnel {

using Vertex = std::uint32_t;

struct Arc {
  Vertex from = 0;
  Vertex to = 0;
  /// How many edges it stands for.
  std::uint32_t weight = 1;
};

/// A graph laid out for searching, with one arc at most from one vertex to another.
class Digraph {
 public:
  /// Merges parallel arcs, and adds up their weights.
  Digraph(std::size_t size, std::span<const Arc> arcs);

  Vertex size() const { return static_cast<Vertex>(out_starts_.size() - 1); }
  /// By `from`, then `to`.
  std::span<const Arc> arcs() const { return out_; }
  std::span<const Arc> out(Vertex vertex) const { return slice(out_, out_starts_, vertex); }
  /// By `from`.
  std::span<const Arc> in(Vertex vertex) const { return slice(in_, in_starts_, vertex); }
  /// Where among `arcs` this one is. It must exist.
  std::size_t index_of(Vertex from, Vertex to) const;

  /// With each vertex at the place that it has in `order`.
  Digraph reordered(std::span<const Vertex> order) const;

 private:
  static std::span<const Arc> slice(const std::vector<Arc>& all,
                                    const std::vector<std::uint32_t>& starts, Vertex vertex) {
    return {all.data() + starts[vertex], all.data() + starts[vertex + 1]};
  }

  std::vector<Arc> out_;
  std::vector<Arc> in_;
  std::vector<std::uint32_t> out_starts_;
  std::vector<std::uint32_t> in_starts_;
};

/// For each vertex, the number of its strongly connected component. No arc leads to a higher one.
std::vector<std::uint32_t> strong_components(std::size_t size, std::span<const Arc> arcs);

/// 0, 1, 2 and so on.
std::vector<Vertex> first_vertices(std::size_t count);

}  // namespace assay::tunnel
