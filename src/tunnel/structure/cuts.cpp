// The least feedback arc set is NP-hard. Every method here puts the vertices in a row, and cuts the
// arcs that point backwards. A small graph gets the best row, by dynamic programming over subsets.
// Others get the greedy row of Eades, Lin and Smyth (1993), improved by moving one vertex at a
// time.
#include "tunnel/structure/cuts.h"

#include <algorithm>
#include <queue>

namespace assay::tunnel {
namespace {

using Row = std::vector<Vertex>;

Row best_row(const Digraph& graph) {
  const std::uint32_t all = (1U << graph.size()) - 1;
  std::vector<std::uint32_t> cost(all + 1, UINT32_MAX);
  std::vector<Vertex> last(all + 1);
  cost[0] = 0;
  for (std::uint32_t placed = 0; placed < all; ++placed) {
    for (Vertex next = 0; next < graph.size(); ++next) {
      const std::uint32_t after = placed | 1U << next;
      if (after == placed) {
        continue;
      }
      std::uint32_t total = cost[placed];
      for (const Arc& arc : graph.out(next)) {
        total += (placed >> arc.to & 1) * arc.weight;
      }
      if (total < cost[after]) {
        cost[after] = total;
        last[after] = next;
      }
    }
  }
  Row row;
  for (std::uint32_t placed = all; placed != 0; placed ^= 1U << row.back()) {
    row.push_back(last[placed]);
  }
  std::ranges::reverse(row);
  return row;
}

class Greedy {
 public:
  explicit Greedy(const Digraph& graph)
      : graph_(graph), in_(graph.size()), out_(graph.size()), is_placed_(graph.size()) {
    for (const Arc& arc : graph.arcs()) {
      out_[arc.from] += arc.from == arc.to ? 0 : arc.weight;
      in_[arc.to] += arc.from == arc.to ? 0 : arc.weight;
    }
    for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
      offer(vertex);
    }
  }

  Row row() {
    Row front;
    Row back;
    while (front.size() + back.size() < graph_.size()) {
      const Vertex vertex = take();
      (out_[vertex] == 0 ? back : front).push_back(vertex);
      is_placed_[vertex] = 1;
      for (const Arc& arc : graph_.out(vertex)) {
        in_[arc.to] -= arc.weight;
        offer(arc.to);
      }
      for (const Arc& arc : graph_.in(vertex)) {
        out_[arc.from] -= arc.weight;
        if (out_[arc.from] == 0) {
          offer(arc.from);
        }
      }
    }
    front.insert(front.end(), back.rbegin(), back.rend());
    return front;
  }

 private:
  std::int64_t surplus(Vertex vertex) const { return out_[vertex] - in_[vertex]; }

  void offer(Vertex vertex) {
    if (is_placed_[vertex] == 0 && (in_[vertex] == 0 || out_[vertex] == 0)) {
      ends_.push_back(vertex);
    } else if (is_placed_[vertex] == 0) {
      queue_.emplace(surplus(vertex), ~vertex);
    }
  }

  /// A source or a sink if there is one. A surplus that has fallen is put right when it comes up.
  Vertex take() {
    for (; !ends_.empty(); ends_.pop_back()) {
      if (is_placed_[ends_.back()] == 0) {
        return ends_.back();
      }
    }
    while (true) {
      const auto [offered, inverse] = queue_.top();
      queue_.pop();
      const Vertex vertex = ~inverse;
      if (is_placed_[vertex] == 0 && offered == surplus(vertex)) {
        return vertex;
      }
      offer(vertex);
    }
  }

  const Digraph& graph_;
  std::vector<std::int64_t> in_;
  std::vector<std::int64_t> out_;
  std::vector<char> is_placed_;
  Row ends_;
  std::priority_queue<std::pair<std::int64_t, Vertex>> queue_;
};

std::vector<double> places_in(const Row& row) {
  std::vector<double> place(row.size());
  for (std::size_t at = 0; at < row.size(); ++at) {
    place[row[at]] = static_cast<double>(at);
  }
  return place;
}

/// Moves each vertex to its best place among its neighbours. Says whether any moved.
bool sift(const Digraph& graph, Row& row) {
  std::vector<double> place = places_in(row);
  // For each neighbour: its place, and what passing it adds to the cost.
  std::vector<std::pair<double, std::int64_t>> changes;
  bool has_moved = false;
  for (const Vertex vertex : row) {
    changes.clear();
    for (const Arc& arc : graph.out(vertex)) {
      changes.emplace_back(place[arc.to], arc.weight);
    }
    for (const Arc& arc : graph.in(vertex)) {
      changes.emplace_back(place[arc.from], -std::int64_t{arc.weight});
    }
    std::ranges::sort(changes);
    std::int64_t cost = 0;
    std::int64_t present = 0;
    std::pair<std::int64_t, double> best{0, changes.front().first - 0.5};
    for (std::size_t at = 0; at < changes.size(); ++at) {
      cost += changes[at].second;
      present = changes[at].first < place[vertex] ? cost : present;
      const double next = at + 1 < changes.size() ? changes[at + 1].first : changes[at].first + 1;
      if (cost < best.first && next > changes[at].first) {
        best = {cost, (changes[at].first + next) / 2};
      }
    }
    if (best.first < present) {
      place[vertex] = best.second;
      has_moved = true;
    }
  }
  std::ranges::stable_sort(row, {}, [&](Vertex vertex) { return place[vertex]; });
  return has_moved;
}

/// Gives back, heaviest first, each cut that closes no cycle.
void drop_needless(const Digraph& graph, std::vector<std::size_t>& cuts) {
  const std::span<const Arc> arcs = graph.arcs();
  std::vector<char> is_cut(arcs.size());
  std::ranges::for_each(cuts, [&](std::size_t cut) { is_cut[cut] = 1; });
  std::ranges::stable_sort(cuts, std::greater(), [&](std::size_t cut) { return arcs[cut].weight; });
  std::vector<std::size_t> seen_for(graph.size(), SIZE_MAX);
  for (const std::size_t cut : cuts) {
    Row waiting{arcs[cut].to};
    seen_for[arcs[cut].to] = cut;
    for (std::size_t at = 0; at < waiting.size() && seen_for[arcs[cut].from] != cut; ++at) {
      for (const Arc& arc : graph.out(waiting[at])) {
        if (is_cut[&arc - arcs.data()] == 0 && std::exchange(seen_for[arc.to], cut) != cut) {
          waiting.push_back(arc.to);
        }
      }
    }
    is_cut[cut] = seen_for[arcs[cut].from] == cut ? 1 : 0;
  }
  std::erase_if(cuts, [&](std::size_t cut) { return is_cut[cut] == 0; });
  std::ranges::sort(cuts);
}

}  // namespace

Cuts find_cuts(const Digraph& graph, bool is_thorough) {
  const std::span<const Arc> arcs = graph.arcs();
  Cuts cuts{.is_least = graph.size() <= (is_thorough ? 14U : 7U)};
  Row row = cuts.is_least ? best_row(graph) : Greedy(graph).row();
  int rounds = cuts.is_least ? 0 : is_thorough && arcs.size() < 20'000 ? 20 : 1;
  while (rounds > 0 && sift(graph, row)) {
    --rounds;
  }
  const std::vector<double> place = places_in(row);
  for (std::size_t at = 0; at < arcs.size(); ++at) {
    if (place[arcs[at].to] <= place[arcs[at].from]) {
      cuts.arcs.push_back(at);
    }
  }
  if (!cuts.is_least &&
      cuts.arcs.size() * arcs.size() <= (is_thorough ? 20'000'000 : 20 * arcs.size())) {
    drop_needless(graph, cuts.arcs);
  }
  cuts.is_least |= cuts.arcs.size() == 1 && arcs[cuts.arcs[0]].weight == 1;
  return cuts;
}

}  // namespace assay::tunnel
