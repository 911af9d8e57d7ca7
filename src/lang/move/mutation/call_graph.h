#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lang/move/compile/program.h"

namespace assay::move {

/// Who calls and inlines whom, within a root package that compiles.
class CallGraph {
 public:
  explicit CallGraph(const Program& program);

  const Program& program() const { return program_; }
  /// Those with bodies.
  std::span<const Function* const> functions() const { return functions_; }

  /// The functions whose code holds this one's: itself, or all that inline it.
  std::span<const Function* const> hosts_of(const Function& function) const {
    return nodes_[function.index].hosts;
  }
  /// Visits the code of those, and of their lambdas.
  void for_each_code(const Function& function, const std::function<void(const Code&)>& visit) const;

  /// `start` and all that it may come to call, other than by a name made at run time.
  std::vector<const Function*> reach_of(const Function& start) const;
  /// Whether it turns names into functions, through the framework's `function_info` or `reflect`.
  bool calls_by_name(const Function& function) const {
    return nodes_[function.index].calls_by_name;
  }

 private:
  struct Node {
    std::vector<const Function*> callees;
    std::vector<const Function*> hosts;
    bool calls_by_name = false;
  };

  void add_edges(const Function& function);

  const Program& program_;
  std::vector<const Function*> functions_;
  std::vector<Node> nodes_;
};

}  // namespace assay::move
