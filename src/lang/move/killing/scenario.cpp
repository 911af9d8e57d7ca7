#include "lang/move/killing/scenario.h"

#include <algorithm>

#include "lang/move/proof/compare.h"

namespace assay::move::killing {

namespace {

bool match(const Type* pattern, const Type* type, std::vector<const Type*>& arguments) {
  if (pattern->is(Type::Kind::Parameter)) {
    const Type*& bound = arguments[pattern->index];
    return std::exchange(bound, bound != nullptr ? bound : type) == nullptr || bound == type;
  }
  return pattern == type || (pattern->has_parameter && pattern->kind == type->kind &&
                             pattern->structure == type->structure &&
                             std::ranges::equal(pattern->arguments, type->arguments,
                                                [&](const Type* one, const Type* other) {
                                                  return match(one, other, arguments);
                                                }));
}

proof::Effect perform(const Action& action, const std::vector<ConstantValue>& given,
                      Machine& machine) {
  if (action.kind == Action::Kind::Call) {
    return proof::call_in(machine, *action.function, action.type_arguments, given);
  }
  if (action.kind != Action::Kind::Publish) {
    return {.outputs = {action.kind == Action::Kind::Keep
                            ? given[0]
                            : ConstantValue{Integer::of(action.variant), given, true}}};
  }
  const bool is_new = proof::publish(machine, action.arguments[1].type, given[0].number, given[1]);
  return {is_new ? std::nullopt : std::optional(Failure(Status::Unsupported))};
}

}  // namespace

std::size_t Scenario::variable_count() const {
  std::size_t count = 0;
  for (const Action& action : actions) {
    count += action.results.size();
  }
  return count;
}

std::size_t Scenario::add(Action action) {
  const std::size_t first = variable_count();
  actions.push_back(std::move(action));
  return first;
}

std::optional<Scenario> Scenario::without(std::size_t action) const {
  const auto gone = actions.begin() + static_cast<std::ptrdiff_t>(action);
  Scenario rest{{actions.begin(), gone}};
  const std::size_t first = rest.variable_count();
  for (Action later : std::span(gone + 1, actions.end())) {
    for (Argument& argument : later.arguments) {
      if (argument.variable >= first && argument.variable < first + gone->results.size()) {
        return std::nullopt;
      }
      argument.variable = argument.variable >= first
                              ? argument.variable.value_or(0) - gone->results.size()
                              : argument.variable;
    }
    rest.add(std::move(later));
  }
  return rest;
}

Playback play(const Scenario& scenario, Machine& machine) {
  machine.reset();
  Playback playback;
  for (const Action& action : scenario.actions) {
    std::vector<ConstantValue> given;
    given.reserve(action.arguments.size());
    for (const Argument& argument : action.arguments) {
      given.push_back(argument.variable ? playback.variables[*argument.variable]
                                        : argument.literal);
    }
    if (++playback.begun == scenario.actions.size()) {
      playback.input = {action.type_arguments, given, proof::storage_of(machine)};
    }
    playback.effect = perform(action, given, machine);
    if (playback.effect.failure) {
      return playback;
    }
    const std::span<const ConstantValue> outputs = playback.effect.outputs;
    std::ranges::copy(outputs.first(action.results.size()), std::back_inserter(playback.variables));
    std::size_t next = action.results.size();
    for (const Argument& argument : action.arguments) {
      if (argument.type->is_mutable()) {
        playback.variables[argument.variable.value_or(0)] = outputs[next++];
      }
    }
  }
  playback.effect.storage = proof::storage_of(machine);
  return playback;
}

bool is_plain(const Type* type) {
  return type->is(Type::Kind::Vector) ? is_plain(type->element())
                                      : type->kind <= Type::Kind::Address;
}

std::optional<std::vector<const Type*>> instance_for(const Function& function, const Type* pattern,
                                                     const Type* type) {
  std::vector<const Type*> arguments(function.type_parameters.size());
  if (!match(pattern, type, arguments)) {
    return std::nullopt;
  }
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    arguments[at] = arguments[at] != nullptr ? arguments[at] : types::integer(Width::U64);
    if ((function.type_parameters[at].constraints & ~abilities_of(arguments[at], {})) != 0) {
      return std::nullopt;
    }
  }
  return arguments;
}

bool is_callable(const Function& function, const Module& from) {
  return is_visible(function, from) && !function.is_native && !function.has("test") &&
         proof::stands_alone(function) && function.module->kind == Module::Kind::Module;
}

std::vector<std::size_t> fewest_that_kill(const std::vector<std::set<std::size_t>>& kills) {
  std::map<std::size_t, std::size_t> killers;
  std::vector<std::size_t> chosen;
  const auto gain = [&](const std::set<std::size_t>& test) {
    return std::ranges::count_if(test,
                                 [&](std::size_t mutant) { return !killers.contains(mutant); });
  };
  for (auto best = std::ranges::max_element(kills, {}, gain);
       best != kills.end() && gain(*best) > 0; best = std::ranges::max_element(kills, {}, gain)) {
    chosen.push_back(best - kills.begin());
    std::ranges::for_each(*best, [&](std::size_t mutant) { ++killers[mutant]; });
  }
  // An early choice may have been made needless by later ones.
  std::erase_if(chosen, [&](std::size_t test) {
    const bool is_needless =
        std::ranges::all_of(kills[test], [&](std::size_t mutant) { return killers[mutant] > 1; });
    std::ranges::for_each(kills[test],
                          [&](std::size_t mutant) { killers[mutant] -= is_needless ? 1 : 0; });
    return is_needless;
  });
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace assay::move::killing
