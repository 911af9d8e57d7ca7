#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "base/id.h"
#include "verify/result.h"

namespace assay::verify::agda {

using NodeId = Id<struct NodeTag>;

/// What may depend on what. An edge with a doubt is a use that the text cannot rule out.
class Graph {
 public:
  /// A node without a name is left out of chains.
  NodeId add(Link link = {});
  const Link& link(NodeId node) const { return links_[node.index]; }
  void depend(NodeId user, NodeId used, std::string_view doubt = {});
  /// Makes the node something that is assumed. Its chain is filled in for each user.
  void assume(NodeId node, Assumption assumption);

  /// What each of these nodes rests on, by the chain with the fewest doubts.
  std::vector<std::vector<Assumption>> trace(std::span<const NodeId> claims) const;

 private:
  struct Edge {
    NodeId user;
    std::string_view doubt;
  };

  /// How a node reaches one assumption.
  struct Step {
    /// The next node on the way that has a name, or the assumption.
    NodeId next;
    std::string_view doubt;
  };

  std::map<NodeId, Step> find_users(NodeId assumed) const;
  std::vector<Link> chain(NodeId claim, NodeId assumed, const std::map<NodeId, Step>& steps) const;

  std::vector<Link> links_;
  std::vector<std::vector<Edge>> users_;
  std::vector<std::pair<NodeId, Assumption>> assumed_;
};

}  // namespace assay::verify::agda
