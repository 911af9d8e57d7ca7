#include "lang/move/compile/program.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace assay::move {
namespace {

void collect_uses(const Flow& flow, bool is_deferred, Uses& uses) {
  for (const Step& step : flow.blocks | std::views::transform(&Block::steps) | std::views::join) {
    if (step.function != nullptr) {
      uses.calls.push_back({step.function,
                            {step.types.begin(), step.types.end()},
                            step.span,
                            is_deferred || step.kind == Step::Kind::Closure});
    } else if (!is_deferred &&
               (step.kind == Step::Kind::BorrowGlobal || step.kind == Step::Kind::MoveFrom)) {
      uses.resources.emplace_back(step.types[0]->structure, step.span);
    }
  }
  for (const auto& lambda : flow.lambdas) {
    collect_uses(*lambda, true, uses);
  }
}

}  // namespace

Program::Program(std::vector<Package> packages, Dialect dialect, Diagnostics& diagnostics)
    : packages_(std::move(packages)),
      model_(packages_, dialect, diagnostics),
      stages_(model_.function_count()) {
  if (!diagnostics.empty()) {
    return;
  }
  check_nesting(model_, diagnostics);
  check_constants(model_, diagnostics);
  // Later stages, and the VM's safety, rest on every signature being well formed.
  for (const Module& module : model_.modules()) {
    check_declarations(model_, module, diagnostics);
  }
}

const Body& Program::body(const Function& function) const {
  return *stages_[function.index].body.get(
      [&] { return check_body(model_, function, function.body); });
}

Program::Lowered& Program::lowered(const Function& function) const {
  return stages_[function.index].lowered.get([&] {
    Lowered result;
    result.flow = lower(
        model_, function, [this](const Function& one) -> const Body& { return body(one); },
        result.diagnostics);
    if (result.flow) {
      collect_uses(*result.flow, false, result.uses);
    }
    return result;
  });
}

const Uses& Program::uses(const Function& function) const { return lowered(function).uses; }

const Compiled& Program::compiled(const Function& function) const {
  return stages_[function.index].compiled.get([&] {
    Lowered& stage = lowered(function);
    return finish(std::move(stage.flow), stage.diagnostics);
  });
}

Compiled Program::recompile(const Function& function, const BodyOf& body_of, Uses& uses) const {
  Diagnostics diagnostics;
  std::unique_ptr<Flow> flow = lower(model_, function, body_of, diagnostics);
  if (flow) {
    collect_uses(*flow, false, uses);
  }
  return finish(std::move(flow), std::move(diagnostics));
}

Compiled Program::finish(std::unique_ptr<Flow> flow, Diagnostics diagnostics) const {
  std::unique_ptr<Code> code = flow ? compile(*flow, diagnostics) : nullptr;
  return {std::move(code), std::move(diagnostics)};
}

std::unique_ptr<Code> Program::compile(Flow& flow, Diagnostics& diagnostics) const {
  std::vector<std::unique_ptr<Code>> lambdas;
  lambdas.reserve(flow.lambdas.size());
  for (const auto& lambda : flow.lambdas) {
    lambdas.push_back(compile(*lambda, diagnostics));
  }
  find_liveness(flow, diagnostics);
  if (diagnostics.empty()) {
    check_ownership(
        flow,
        [this](const Function& callee, const Struct& resource) {
          return std::ranges::count(acquired_by(callee) | std::views::keys, &resource) > 0;
        },
        diagnostics);
  }
  if (!diagnostics.empty()) {
    return nullptr;
  }
  optimise(flow);
  return emit(flow, std::move(lambdas));
}

const Acquired& Program::acquired_by(const Function& function) const {
  return stages_[function.index].acquired.get([&] {
    return find_acquired(function,
                         [this](const Function& one) -> const Uses& { return uses(one); });
  });
}

Acquired find_acquired(const Function& function, const UsesOf& uses_of) {
  Acquired found;
  std::set<const Function*> seen{&function};
  // Each function to visit comes with the call in `function` that leads to it.
  std::vector<std::pair<const Function*, Span>> waiting{{&function, {}}};
  while (!waiting.empty()) {
    const auto [next, through] = waiting.back();
    waiting.pop_back();
    if (next->is_native) {
      continue;
    }
    for (const auto& [resource, span] : uses_of(*next).resources) {
      if (std::ranges::count(found | std::views::keys, resource) == 0) {
        found.emplace_back(resource, through ? through : span);
      }
    }
    for (const Uses::Call& call : uses_of(*next).calls) {
      if (!call.is_deferred && call.function->module == function.module &&
          seen.insert(call.function).second) {
        waiting.emplace_back(call.function, through ? through : call.span);
      }
    }
  }
  return found;
}

}  // namespace assay::move
