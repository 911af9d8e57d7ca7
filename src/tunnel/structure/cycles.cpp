// Vertices are taken in turn, the best connected first, and each cycle is found from the first of
// its members. A depth-first search enters only vertices from which the start can still be reached
// in time. Johnson's blocking is not used: it is unsound under a bound on length.
//
// The distances back to the start would cost a search of the whole graph for each vertex. So the
// search meets in the middle: once a forward and a backward ball together span the bound, the
// backward search goes on within the forward ball alone.
#include "tunnel/structure/cycles.h"

#include <algorithm>

#include "base/interrupt.h"

namespace assay::tunnel {
namespace {

constexpr std::uint32_t far = 1U << 30;

/// A breadth-first search, one level at a time.
class Ball {
 public:
  explicit Ball(Vertex size) : distance_(size, far) {}

  std::uint32_t distance(Vertex vertex) const { return distance_[vertex]; }
  std::uint32_t radius() const { return radius_; }
  std::size_t rim() const { return found_.size() - rim_begin_; }

  void restart(Vertex centre) {
    for (const Vertex vertex : found_) {
      distance_[vertex] = far;
    }
    found_.assign(1, centre);
    rim_begin_ = radius_ = distance_[centre] = 0;
  }

  /// Passes over vertices below the centre. Gives the number of arcs that it tried.
  template <bool Forward, typename Admits>
  std::size_t grow(const Digraph& graph, const Admits& admits) {
    std::size_t tried = 0;
    ++radius_;
    for (const std::size_t end = found_.size(); rim_begin_ < end; ++rim_begin_) {
      const auto arcs = Forward ? graph.out(found_[rim_begin_]) : graph.in(found_[rim_begin_]);
      for (auto arc = arcs.rbegin(); arc != arcs.rend(); ++arc, ++tried) {
        const Vertex next = Forward ? arc->to : arc->from;
        if (next < found_.front()) {
          break;
        }
        if (distance_[next] == far && admits(next)) {
          distance_[next] = radius_;
          found_.push_back(next);
        }
      }
    }
    return tried;
  }

 private:
  std::vector<std::uint32_t> distance_;
  std::vector<Vertex> found_;
  std::size_t rim_begin_ = 0;
  std::uint32_t radius_ = 0;
};

class Lister {
 public:
  Lister(const Digraph& graph, std::size_t most)
      : order_(by_falling_degree(graph)),
        graph_(graph.reordered(order_)),
        most_(most),
        ahead_(graph.size()),
        behind_(graph.size()),
        is_on_path_(graph.size()) {}

  Cycles list(unsigned depth) {
    depth = std::min(depth, graph_.size());
    allow_work();
    if (add_all(1, depth)) {
      return std::move(cycles_);
    }
    cycles_ = {};
    allow_work();
    unsigned length = 1;
    while (length <= depth && add_all(length, length)) {
      ++length;
    }
    cycles_.complete_up_to = length > depth ? std::nullopt : std::optional(length - 1);
    return std::move(cycles_);
  }

 private:
  static std::vector<Vertex> by_falling_degree(const Digraph& graph) {
    std::vector<Vertex> order = first_vertices(graph.size());
    std::ranges::stable_sort(order, std::greater(), [&](Vertex vertex) {
      return graph.out(vertex).size() * graph.in(vertex).size();
    });
    return order;
  }

  void allow_work() {
    work_left_ = static_cast<std::int64_t>(20'000'000 + 200 * most_ + 200 * graph_.arcs().size());
  }

  /// False if it stopped short.
  bool add_all(unsigned shortest, unsigned longest) {
    for (Vertex start = 0; start < graph_.size() && longest > 0; ++start) {
      throw_if_interrupted();
      measure(start, longest);
      if (!search(start, shortest, longest)) {
        return false;
      }
    }
    return true;
  }

  void measure(Vertex start, unsigned longest) {
    const auto any = [](Vertex) { return true; };
    ahead_.restart(start);
    behind_.restart(start);
    std::size_t tried = 1;
    while (ahead_.radius() + behind_.radius() + 1 < longest && ahead_.rim() > 0 &&
           behind_.rim() > 0) {
      tried += ahead_.rim() < behind_.rim() ? ahead_.grow<true>(graph_, any)
                                            : behind_.grow<false>(graph_, any);
    }
    while (behind_.radius() + 1 < longest && behind_.rim() > 0) {
      tried += behind_.grow<false>(
          graph_, [&](Vertex next) { return ahead_.distance(next) + behind_.radius() <= longest; });
    }
    work_left_ -= static_cast<std::int64_t>(tried);
  }

  bool search(Vertex start, unsigned shortest, unsigned longest) {
    bool is_whole = true;
    enter(start);
    while (!path_.empty()) {
      std::span<const Arc>& rest = untried_.back();
      is_whole &= --work_left_ > 0;
      if (!is_whole || rest.empty() || rest.back().to < start) {
        is_on_path_[path_.back()] = 0;
        path_.pop_back();
        untried_.pop_back();
        continue;
      }
      const Vertex next = rest.back().to;
      rest = rest.first(rest.size() - 1);
      if (next == start) {
        is_whole = path_.size() < shortest || record();
      } else if (path_.size() + behind_.distance(next) <= longest && is_on_path_[next] == 0) {
        enter(next);
      }
    }
    return is_whole;
  }

  void enter(Vertex vertex) {
    path_.push_back(vertex);
    untried_.push_back(graph_.out(vertex));
    is_on_path_[vertex] = 1;
  }

  bool record() {
    if (cycles_.size() == most_) {
      return false;
    }
    for (const Vertex vertex : path_) {
      cycles_.members.push_back(order_[vertex]);
    }
    const std::span cycle = std::span(cycles_.members).last(path_.size());
    std::ranges::rotate(cycle, std::ranges::min_element(cycle));
    cycles_.ends.push_back(cycles_.members.size());
    work_left_ -= static_cast<std::int64_t>(cycle.size());
    return true;
  }

  std::vector<Vertex> order_;
  Digraph graph_;
  std::size_t most_;
  std::int64_t work_left_ = 0;
  Ball ahead_;
  Ball behind_;
  std::vector<Vertex> path_;
  std::vector<std::span<const Arc>> untried_;
  std::vector<char> is_on_path_;
  Cycles cycles_;
};

}  // namespace

Cycles list_cycles(const Digraph& graph, unsigned depth, std::size_t most) {
  return Lister(graph, most).list(depth);
}

}  // namespace assay::tunnel
