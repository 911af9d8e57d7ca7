// Finds what claims rest on where `--safe` gives no answer. Agda resolves every written name for
// us. A term can also gain a name that nobody wrote: by instance search, a module's arguments,
// a rewrite rule, notation, or unification within a mutual block. Each of those is a doubtful
// edge, so the graph may hold too much but never too little. Safe modules are left out: they
// import only safe ones, so nothing in them reaches an assumption.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "verify/agda/graph.h"
#include "verify/agda/page.h"

namespace assay::verify::agda {

struct Findings {
  /// What each name that was asked about rests on.
  std::vector<std::vector<Assumption>> beneath;
  /// The first hole in their module, whether or not one of them reaches it.
  std::optional<Assumption> own_hole;
};

class Dependencies {
 public:
  /// Modules are added after all that they import.
  void add_safe(const std::string& module) { shared_.safe_modules.insert(module); }
  void add(const Page& page);

  /// Names are given by their module and the positions that bind them.
  Findings trace(const std::string& module, std::span<const std::size_t> positions) const;

  /// The nodes of one page.
  struct Nodes {
    /// By the position at which each statement ends.
    std::map<std::size_t, NodeId> statements;
    /// By the position that binds each.
    std::map<std::size_t, NodeId> names;
    /// All in it that can act on an importer without being named.
    NodeId exported;
    std::optional<Assumption> first_hole;

    std::optional<NodeId> at(std::size_t position) const;
  };

  /// What all pages have in common.
  struct Shared {
    Graph graph;
    std::map<std::string, Nodes> pages;
    std::set<std::string> safe_modules{"Agda.Primitive"};
    /// For each word, a node that depends on every name that it is, or is a part of.
    std::map<std::string, NodeId, std::less<>> words;
    NodeId every_assumption = graph.add();
  };

 private:
  Shared shared_;
};

}  // namespace assay::verify::agda
