#include "lang/move/mutation/call_graph.h"

#include <set>

namespace assay::move {
namespace {

void visit_with_lambdas(const Code& code, const std::function<void(const Code&)>& visit) {
  visit(code);
  for (const auto& lambda : code.lambdas) {
    visit_with_lambdas(*lambda, visit);
  }
}

}  // namespace

CallGraph::CallGraph(const Program& program)
    : program_(program), nodes_(program.model().function_count()) {
  for (const Module& module : program.model().modules() | std::views::filter(&Module::is_in_root)) {
    for (const Function& function : module.functions) {
      if (!function.is_native) {
        functions_.push_back(&function);
      }
      if (!function.is_native && !function.is_inline) {
        add_edges(function);
      }
    }
  }
}

void CallGraph::add_edges(const Function& function) {
  Node& node = nodes_[function.index];
  node.hosts = {&function};
  std::set<const Function*> callees;
  for (const Uses::Call& call : program_.uses(function).calls) {
    const Module& home = *call.function->module;
    node.calls_by_name |= home.is_standard("function_info") || home.is_standard("reflect");
    callees.insert(call.function);
  }
  for_each_code(function, [&](const Code& code) {
    for (const Expansion& expansion : code.expansions) {
      if (expansion.function != nullptr && callees.insert(expansion.function).second) {
        nodes_[expansion.function->index].hosts.push_back(&function);
      }
    }
  });
  std::ranges::copy_if(callees, std::back_inserter(node.callees), [](const Function* callee) {
    return callee->module->is_in_root && !callee->is_native;
  });
}

void CallGraph::for_each_code(const Function& function,
                              const std::function<void(const Code&)>& visit) const {
  for (const Function* host : hosts_of(function)) {
    visit_with_lambdas(*program_.compiled(*host).code, visit);
  }
}

std::vector<const Function*> CallGraph::reach_of(const Function& start) const {
  std::vector<bool> seen(nodes_.size());
  seen[start.index] = true;
  std::vector<const Function*> found{&start};
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (const Function* callee : nodes_[found[at]->index].callees) {
      if (!seen[callee->index]) {
        seen[callee->index] = true;
        found.push_back(callee);
      }
    }
  }
  return found;
}

}  // namespace assay::move
