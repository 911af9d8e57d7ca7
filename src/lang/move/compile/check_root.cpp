// The checks that look at more than one function.
#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/interrupt.h"
#include "lang/move/compile/program.h"
#include "lang/move/model/scope.h"

namespace assay::move {
namespace {

bool has_code(const Function& function) { return !function.is_native && !function.is_inline; }

template <typename Node>
class Graph {
 public:
  void add(Node from, Node to) { edges_[from].insert(to); }

  bool leads(Node from, Node to) const {
    std::set<Node> seen{from};
    for (std::vector<Node> waiting{from}; !waiting.empty() && !seen.contains(to);) {
      const auto found = edges_.find(waiting.back());
      waiting.pop_back();
      if (found != edges_.end()) {
        std::ranges::copy_if(found->second, std::back_inserter(waiting),
                             [&](Node next) { return seen.insert(next).second; });
      }
    }
    return seen.contains(to);
  }

 private:
  std::map<Node, std::set<Node>> edges_;
};

void for_each_part(const Type* type, const std::function<void(const Type*)>& visit) {
  visit(type);
  for (const Type* part : type->arguments) {
    for_each_part(part, visit);
  }
}

/// Recursion must not call for ever larger types.
void check_instantiations(const Program& program, const Module& module, Diagnostics& diagnostics) {
  using Parameter = std::pair<const Function*, std::size_t>;
  Graph<Parameter> graph;
  std::vector<std::tuple<Parameter, Parameter, Span>> growing;
  for (const Function& function : module.functions | std::views::filter(has_code)) {
    for (const Uses::Call& call : program.uses(function).calls) {
      for (std::size_t at = 0; call.function->module == &module && at < call.type_arguments.size();
           ++at) {
        for_each_part(call.type_arguments[at], [&](const Type* part) {
          if (part->is(Type::Kind::Parameter)) {
            graph.add({&function, part->index}, {call.function, at});
          }
          if (part->is(Type::Kind::Parameter) && part != call.type_arguments[at]) {
            growing.push_back({{&function, part->index}, {call.function, at}, call.span});
          }
        });
      }
    }
  }
  for (const auto& [from, to, span] : growing) {
    if (graph.leads(to, from)) {
      diagnostics.error(span, "through this recursive call, a type grows without end");
    }
  }
}

using Dependencies = std::map<std::pair<const Module*, const Module*>, Span>;

void add_dependencies(const Program& program, const Module& module, Dependencies& all) {
  const auto add_type = [&](const Type* type, Span where) {
    for_each_part(type, [&](const Type* part) {
      if (part->structure != nullptr) {
        all.try_emplace({&module, part->structure->module}, where);
      }
    });
  };
  for (const Struct& structure : module.structs) {
    for (const Field& field :
         structure.variants | std::views::transform(&Variant::fields) | std::views::join) {
      add_type(field.type, field.span);
    }
  }
  for (const Function& function : module.functions | std::views::filter(has_code)) {
    for (const Field& parameter : function.parameters) {
      add_type(parameter.type, parameter.span);
    }
    add_type(function.result, function.name);
    for (const Uses::Call& call : program.uses(function).calls) {
      all.try_emplace({&module, call.function->module}, call.span);
    }
  }
  for (std::size_t at = 0; at < module.friend_modules.size(); ++at) {
    all.try_emplace({module.friend_modules[at], &module}, module.friends[at].span);
  }
}

void check_cycles(const Dependencies& all, Diagnostics& diagnostics) {
  // Modules that are not in a cycle fall away, which leaves nothing to search in a sound package.
  std::map<const Module*, std::size_t> users;
  std::multimap<const Module*, const Module*> uses;
  for (const auto& [from, to] : all | std::views::keys) {
    users[from] += 0;
    if (from != to) {
      ++users[to];
      uses.emplace(from, to);
    }
  }
  std::vector<const Module*> unused;
  std::ranges::copy_if(users | std::views::keys, std::back_inserter(unused),
                       [&](const Module* module) { return users[module] == 0; });
  while (!unused.empty()) {
    const auto [first, last] = uses.equal_range(unused.back());
    unused.pop_back();
    for (auto at = first; at != last; ++at) {
      if (--users[at->second] == 0) {
        unused.push_back(at->second);
      }
    }
    uses.erase(first, last);
  }
  Graph<const Module*> graph;
  for (const auto& [from, to] : uses) {
    graph.add(from, to);
  }
  for (const auto& [from, to] : uses) {
    if (graph.leads(to, from)) {
      diagnostics.error(all.at({from, to}), "`{}` depends on `{}`, which depends on it in turn",
                        from->name, to->name);
    }
  }
}

}  // namespace

void check_acquires(const Model& model, const Function& function, const Acquired& acquired,
                    Diagnostics& diagnostics) {
  Scope scope(model, *function.module, diagnostics);
  std::map<const Struct*, Span> declared;
  for (const Path& path : function.acquires) {
    const Scope::Found found = scope.find(path);
    if (found.member.structure == nullptr) {
      scope.report_missing(path, found, "resource");
    } else {
      declared.emplace(found.member.structure, path.span);
    }
  }
  if (!has_code(function) || (declared.empty() && model.has(Version::V2_2))) {
    return;
  }
  for (const auto& [resource, where] : acquired) {
    if (declared.erase(resource) == 0) {
      diagnostics.error(function.name, "`{}` must say `acquires {}`", function.name, resource->name)
          .note(where, "it is acquired here");
    }
  }
  for (const auto& [resource, where] : declared) {
    diagnostics.error(where, "`{}` does not acquire `{}`", function.name, resource->name);
  }
}

void check_root(const Program& program, Workers& workers, Diagnostics& diagnostics) {
  auto modules = program.model().modules() | std::views::filter(&Module::is_in_root);
  std::vector<const Function*> functions;
  for (const Module& module : modules) {
    for (const Function& function : module.functions) {
      functions.push_back(&function);
    }
  }
  // Where a declaration has an error, bodies can be typed but not compiled.
  const bool compiles = diagnostics.empty();
  const auto faults_of = [&](const Function& function) -> const Diagnostics& {
    static const Diagnostics none;
    return function.is_native                ? none
           : function.is_inline || !compiles ? program.body(function).diagnostics
                                             : program.compiled(function).diagnostics;
  };
  std::vector<std::function<void()>> jobs;
  std::deque<Diagnostics> of_specs;
  for (const Module& module : modules) {
    jobs.emplace_back(
        [&, &faults = of_specs.emplace_back()] { check_specs(program.model(), module, faults); });
  }
  for (const Function* function : functions) {
    jobs.emplace_back([&, function] { faults_of(*function); });
  }
  workers.for_each(jobs.size(), [&](std::size_t at) {
    throw_if_interrupted();
    jobs[at]();
  });
  for (const Diagnostics& faults : of_specs) {
    diagnostics.add(faults);
  }
  for (const Function* function : functions) {
    diagnostics.add(faults_of(*function));
  }
  // What a function with an error uses is not known.
  if (!diagnostics.empty()) {
    return;
  }
  for (const Function* function : functions) {
    const bool may_differ =
        has_code(*function) && (!function->acquires.empty() || !program.model().has(Version::V2_2));
    check_acquires(program.model(), *function,
                   may_differ ? program.acquired_by(*function) : Acquired(), diagnostics);
  }
  Dependencies dependencies;
  for (const Module& module : modules) {
    check_instantiations(program, module, diagnostics);
    add_dependencies(program, module, dependencies);
  }
  check_cycles(dependencies, diagnostics);
}

}  // namespace assay::move
