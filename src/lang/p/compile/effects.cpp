// What a function may not do, even through its calls, and what each machine creates.
#include "lang/p/compile/context.h"

namespace assay::p {
namespace {

void spread(Effect effect, std::deque<FunctionScope>& scopes) {
  std::vector<std::vector<std::pair<std::uint32_t, Span>>> callers(scopes.size());
  std::vector<std::uint32_t> waiting;
  for (const FunctionScope& scope : scopes) {
    for (const auto& [callee, where] : scope.callees) {
      callers[callee].emplace_back(scope.index, where);
    }
    if (scope.effects.contains(effect)) {
      waiting.push_back(scope.index);
    }
  }
  for (std::size_t at = 0; at < waiting.size(); ++at) {
    for (const auto& [caller, where] : callers[waiting[at]]) {
      if (scopes[caller].effects.emplace(effect, where).second) {
        waiting.push_back(caller);
      }
    }
  }
}

void find_creations(MachineScope& machine, std::vector<std::uint32_t> waiting,
                    const std::deque<FunctionScope>& scopes) {
  std::set<std::uint32_t> seen(waiting.begin(), waiting.end());
  for (std::size_t at = 0; at < waiting.size(); ++at) {
    const FunctionScope& scope = scopes[waiting[at]];
    machine.creates.insert(scope.creates.begin(), scope.creates.end());
    std::ranges::copy_if(scope.callees | std::views::keys, std::back_inserter(waiting),
                         [&](std::uint32_t callee) { return seen.insert(callee).second; });
  }
}

}  // namespace

void check_effects(Context& context) {
  spread(Leaves, context.function_scopes);
  spread(Acts, context.function_scopes);
  std::map<const MachineScope*, std::vector<std::uint32_t>> members;
  for (const FunctionScope& scope : context.function_scopes) {
    members[scope.owner].push_back(scope.index);
    if (scope.owner != nullptr && scope.owner->machine->is_monitor &&
        scope.effects.contains(Acts)) {
      context.diagnostics.error(
          scope.effects.at(Acts),
          "a monitor cannot send, announce, create, receive or choose, even through a call");
    }
    if (scope.in_transition && scope.effects.contains(Leaves)) {
      context.diagnostics
          .error(scope.effects.at(Leaves),
                 "an exit or `with` handler cannot use `raise` or `goto`, even through a call")
          .note(scope.in_transition, "the handler is here");
    }
  }
  for (MachineScope& machine : context.machine_scopes) {
    find_creations(machine, members[&machine], context.function_scopes);
  }
}

}  // namespace assay::p
