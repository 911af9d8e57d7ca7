#include "tunnel/structure/shortest.h"

#include <algorithm>

namespace assay::tunnel {
namespace {

constexpr Vertex none = UINT32_MAX;

class Search {
 public:
  explicit Search(const Digraph& graph)
      : graph_(graph), before_(graph.size(), none), in_(graph.size()), out_(graph.size()) {
    for (const Arc& arc : graph.arcs()) {
      out_[arc.from] += arc.from == arc.to ? 0 : 1;
      in_[arc.to] += arc.from == arc.to ? 0 : 1;
    }
  }

  std::size_t work() const { return work_; }
  bool is_gone(Vertex vertex) const { return in_[vertex] <= 0 || out_[vertex] <= 0; }

  /// The vertices of a shortest path from `start` to just before `goal`, if `most` are enough.
  std::vector<Vertex> path(Vertex start, Vertex goal, std::size_t most) {
    std::vector<Vertex> found{start};
    before_[start] = start;
    Vertex last = none;
    for (std::size_t at = 0, level_end = 1; at < found.size() && last == none && most > 0;) {
      for (const Arc& arc : graph_.out(found[at])) {
        ++work_;
        if (arc.to == goal && arc.from != goal) {
          last = arc.from;
        } else if (before_[arc.to] == none && !is_gone(arc.to)) {
          before_[arc.to] = arc.from;
          found.push_back(arc.to);
        }
      }
      if (++at == level_end) {
        level_end = found.size();
        --most;
      }
    }
    std::vector<Vertex> vertices;
    for (; last != none; last = last == start ? none : before_[last]) {
      vertices.push_back(last);
    }
    std::ranges::reverse(vertices);
    std::ranges::for_each(found, [&](Vertex vertex) { before_[vertex] = none; });
    return vertices;
  }

  /// And whatever is then on no cycle, so that a long ring is searched only once.
  void remove(Vertex first) {
    in_[first] = 0;
    for (std::vector<Vertex> gone{first}; !gone.empty();) {
      const Vertex vertex = gone.back();
      gone.pop_back();
      for (const Arc& arc : graph_.out(vertex)) {
        if (!is_gone(arc.to) && --in_[arc.to] == 0) {
          gone.push_back(arc.to);
        }
      }
      for (const Arc& arc : graph_.in(vertex)) {
        if (!is_gone(arc.from) && --out_[arc.from] == 0) {
          gone.push_back(arc.from);
        }
      }
    }
  }

 private:
  const Digraph& graph_;
  std::vector<Vertex> before_;
  std::vector<int> in_;
  std::vector<int> out_;
  std::size_t work_ = 0;
};

}  // namespace

ShortestCycle shortest_cycle(const Digraph& graph) {
  if (graph.size() == 1) {
    return {{0}};
  }
  const std::size_t most_work = 10'000'000 + 50 * graph.arcs().size();
  Search search(graph);
  ShortestCycle best;
  for (Vertex start = 0; start < graph.size() && best.vertices.size() != 2; ++start) {
    if (search.work() > most_work) {
      best.is_certain = false;
      break;
    }
    if (!search.is_gone(start)) {
      const std::size_t most = best.vertices.empty() ? graph.size() : best.vertices.size() - 1;
      if (std::vector<Vertex> cycle = search.path(start, start, most); !cycle.empty()) {
        best.vertices = std::move(cycle);
      }
      search.remove(start);
    }
  }
  return best;
}

std::vector<Vertex> shortest_cycle_through(const Digraph& graph, const Arc& arc) {
  std::vector<Vertex> cycle = arc.from == arc.to
                                  ? std::vector<Vertex>()
                                  : Search(graph).path(arc.to, arc.from, graph.size());
  cycle.insert(cycle.begin(), arc.from);
  return cycle;
}

}  // namespace assay::tunnel
