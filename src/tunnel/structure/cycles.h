#pragma once

#include <optional>

#include "tunnel/structure/digraph.h"

namespace assay::tunnel {

/// Simple cycles, each once, starting at its lowest vertex.
struct Cycles {
  std::vector<Vertex> members;
  std::vector<std::size_t> ends;
  /// If there were too many to list: all with this many vertices or fewer are still here.
  std::optional<unsigned> complete_up_to;

  std::size_t size() const { return ends.size(); }
  std::span<const Vertex> operator[](std::size_t at) const {
    return std::span(members).first(ends[at]).subspan(at == 0 ? 0 : ends[at - 1]);
  }
};

/// Those of at most `depth` vertices. Past `most` cycles, or work in proportion to that and to the
/// graph, it keeps the shortest.
Cycles list_cycles(const Digraph& graph, unsigned depth, std::size_t most);

}  // namespace assay::tunnel
