#include "lang/p/syntax/walk.h"

#include <set>

namespace assay::p {

void walk(const Node& node, const std::function<void(const Node&)>& visit) {
  visit(node);
  for (const Node& item : node.items) {
    walk(item, visit);
  }
}

std::vector<const Node*> bodies_of(const MachineSyntax& machine, const Syntax& syntax) {
  std::vector<const Node*> bodies;
  std::set<std::string_view> seen;
  const auto add_function = [&](std::string_view name) {
    for (const auto* functions : {&machine.functions, &syntax.functions}) {
      const auto found = std::ranges::find(
          *functions, name, [](const FunctionSyntax& one) { return one.name.text(); });
      if (found != functions->end() && seen.insert(name).second) {
        bodies.push_back(&found->body);
      }
    }
  };
  for (const StateSyntax& state : machine.states) {
    for (const ClauseSyntax& clause : state.clauses) {
      if (clause.code.kind == Node::Kind::Body) {
        bodies.push_back(&clause.code);
      } else if (clause.code) {
        add_function(clause.code.name.text());
      }
    }
  }
  for (std::size_t done = 0; done < bodies.size();) {
    walk(*bodies[done++], [&](const Node& node) {
      if (node.kind == Node::Kind::Call) {
        add_function(node.name.text());
      }
    });
  }
  return bodies;
}

}  // namespace assay::p
