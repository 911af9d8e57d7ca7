#include "lang/move/compile/borrow_graph.h"

#include <algorithm>

namespace assay::move {
namespace {

using Edge = BorrowGraph::Edge;

/// Whether `wide` says all that `narrow` does.
bool covers(const Edge& wide, const Edge& narrow) {
  const bool is_prefix = std::ranges::mismatch(wide.path, narrow.path).in1 == wide.path.end();
  return wide.parent == narrow.parent && wide.child.node == narrow.child.node && is_prefix &&
         (!wide.is_strong || (narrow.is_strong && wide.path.size() == narrow.path.size()));
}

Edge spliced(const Edge& upper, const Edge& lower) {
  Edge edge{upper.parent, lower.child, upper.is_strong && lower.is_strong, upper.path,
            lower.made_at};
  for (const BorrowGraph::Label label : upper.is_strong ? lower.path : BorrowGraph::Labels()) {
    if (edge.path.size() == BorrowGraph::Labels::static_capacity) {
      edge.is_strong = false;
      break;
    }
    edge.path.push_back(label);
  }
  return edge;
}

BorrowGraph::Labels path_of(std::optional<BorrowGraph::Label> label) {
  return label ? BorrowGraph::Labels{*label} : BorrowGraph::Labels{};
}

}  // namespace

const Edge* BorrowGraph::borrower(Node parent, std::optional<Label> label,
                                  bool only_mutable) const {
  const auto found = std::ranges::find_if(edges_, [&](const Edge& edge) {
    return edge.parent == parent && (edge.child.is_mutable || !only_mutable) &&
           (!label || edge.path.empty() || edge.path[0] == *label);
  });
  return found == edges_.end() ? nullptr : &*found;
}

const Edge* BorrowGraph::borrower_of_whole(Node parent) const {
  const auto found = std::ranges::find_if(
      edges_, [&](const Edge& edge) { return edge.parent == parent && edge.path.empty(); });
  return found == edges_.end() ? nullptr : &*found;
}

bool BorrowGraph::add(const Edge& edge) {
  const bool is_new =
      std::ranges::none_of(edges_, [&](const Edge& known) { return covers(known, edge); });
  if (is_new) {
    edges_.push_back(edge);
  }
  return is_new;
}

void BorrowGraph::add_strong(Node parent, std::optional<Label> label, Reference child, Span at) {
  for (Edge& edge : edges_) {
    if (edge.parent == parent && (!label || (!edge.path.empty() && edge.path[0] == *label))) {
      edge.parent = child.node;
      edge.path.erase(edge.path.begin(), edge.path.begin() + (label ? 1 : 0));
    }
  }
  edges_.push_back({parent, child, true, path_of(label), at});
}

void BorrowGraph::add_weak(Node parent, std::optional<Label> label, Reference child, Span at) {
  add({parent, child, false, path_of(label), at});
}

void BorrowGraph::release(Node node) {
  const auto touching = std::ranges::partition(
      edges_, [&](const Edge& edge) { return edge.parent != node && edge.child.node != node; });
  if (touching.size() < 2) {
    edges_.erase(touching.begin(), touching.end());
    return;
  }
  const std::vector<Edge> removed(touching.begin(), touching.end());
  edges_.erase(touching.begin(), touching.end());
  for (const Edge& upper : removed) {
    for (const Edge& lower : removed) {
      if (upper.child.node == node && lower.parent == node && upper.parent != lower.child.node) {
        add(spliced(upper, lower));
      }
    }
  }
}

void BorrowGraph::rename(Node from, Node to) {
  for (Edge& edge : edges_) {
    edge.parent = edge.parent == from ? to : edge.parent;
    edge.child.node = edge.child.node == from ? to : edge.child.node;
  }
}

void BorrowGraph::keep_only(std::span<const Node> live) {
  std::vector<Node> dead;
  for (const Edge& edge : edges_) {
    for (const Node node : {edge.parent, edge.child.node}) {
      if (node != frame && !std::ranges::binary_search(live, node)) {
        dead.push_back(node);
      }
    }
  }
  for (const Node node : dead) {
    release(node);
  }
}

bool BorrowGraph::join(const BorrowGraph& other) {
  return std::ranges::count_if(other.edges_, [&](const Edge& edge) { return add(edge); }) > 0;
}

}  // namespace assay::move
