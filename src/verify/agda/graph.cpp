#include "verify/agda/graph.h"

#include <fmt/format.h>

#include <deque>
#include <utility>

namespace assay::verify::agda {
namespace {

constexpr std::size_t longest_chain = 16;

}  // namespace

NodeId Graph::add(Link link) {
  links_.push_back(std::move(link));
  users_.emplace_back();
  return {links_.size() - 1};
}

void Graph::depend(NodeId user, NodeId used, std::string_view doubt) {
  std::vector<Edge>& users = users_[used.index];
  if (users.empty() || users.back().user != user || users.back().doubt != doubt) {
    users.push_back({user, doubt});
  }
}

void Graph::assume(NodeId node, Assumption assumption) {
  assumed_.emplace_back(node, std::move(assumption));
}

/// Breadth first, taking a doubtful edge only when no certain one is left.
std::map<NodeId, Graph::Step> Graph::find_users(NodeId assumed) const {
  std::map<NodeId, Step> steps;
  std::deque<std::pair<NodeId, Step>> certain{{assumed, {assumed, {}}}};
  std::deque<std::pair<NodeId, Step>> doubtful;
  while (!certain.empty() || !doubtful.empty()) {
    auto& queue = certain.empty() ? doubtful : certain;
    const auto [node, step] = queue.front();
    queue.pop_front();
    if (!steps.emplace(node, step).second) {
      continue;
    }
    const NodeId next = links_[node.index].name.empty() ? step.next : node;
    for (const Edge& edge : users_[node.index]) {
      const Step onward{next, step.doubt.empty() ? edge.doubt : step.doubt};
      (edge.doubt.empty() ? certain : doubtful).emplace_back(edge.user, onward);
    }
  }
  return steps;
}

std::vector<Link> Graph::chain(NodeId claim, NodeId assumed,
                               const std::map<NodeId, Step>& steps) const {
  std::vector<Link> links;
  for (NodeId node = steps.at(claim).next; node != assumed; node = steps.at(node).next) {
    if (links.size() == longest_chain) {
      links.push_back({"...", {}});
      break;
    }
    links.push_back(links_[node.index]);
  }
  links.push_back(links_[assumed.index]);
  return links;
}

std::vector<std::vector<Assumption>> Graph::trace(std::span<const NodeId> claims) const {
  std::map<NodeId, std::size_t> positions;
  for (std::size_t position = 0; position < claims.size(); ++position) {
    positions.emplace(claims[position], position);
  }
  std::vector<std::vector<Assumption>> beneath(claims.size());
  for (const auto& [assumed, assumption] : assumed_) {
    const std::map<NodeId, Step> steps = find_users(assumed);
    for (const auto& [node, step] : steps) {
      if (const auto claim = positions.find(node); claim != positions.end()) {
        Assumption& found = beneath[claim->second].emplace_back(assumption);
        found.chain = chain(node, assumed, steps);
        if (!step.doubt.empty()) {
          found.detail += fmt::format("; it may be used unnamed, {}", step.doubt);
        }
      }
    }
  }
  return beneath;
}

}  // namespace assay::verify::agda
