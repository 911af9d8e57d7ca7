#include "lang/move/proof/trial.h"

#include <algorithm>

#include "lang/move/natives/natives.h"

namespace assay::move::proof {

namespace {

using Kind = Type::Kind;

constexpr std::uint64_t trial_steps = 300'000;

/// A signer is its address. Throws for a function value.
ConstantValue whole(TypeTable& types, const Type* type, const Value& value) {
  if (type->is_reference()) {
    return whole(types, type->element(), value.target());
  }
  if (type->is(Kind::Function)) {
    throw Failure(Status::Unsupported, "it holds a function value");
  }
  if (!value.has_items() || type->is(Kind::Signer)) {
    return {value.has_items() ? value[0].number() : value.number()};
  }
  ConstantValue made{Integer::of(value.variant), std::vector<ConstantValue>(value.size), true};
  const std::vector<const Type*> parts = parts_of(types, type, made);
  for (std::size_t at = 0; at < std::min(parts.size(), made.items.size()); ++at) {
    made.items[at] = whole(types, parts[at], value[at]);
  }
  return made;
}

/// A signer within a value is a list to the VM.
ConstantValue for_machine(TypeTable& types, const Type* type, ConstantValue value) {
  const std::vector<const Type*> parts =
      value.is_vector ? parts_of(types, type, value) : std::vector<const Type*>();
  for (std::size_t at = 0; at < parts.size(); ++at) {
    ConstantValue& item = value.items[at];
    item = parts[at]->is(Kind::Signer) ? ConstantValue{{}, {item}, true}
           : item.is_vector            ? for_machine(types, parts[at], std::move(item))
                                       : std::move(item);
  }
  return value;
}

std::string bytes_of(const ConstantValue& value) {
  std::string text;
  std::string hex;
  for (const ConstantValue& item : value.items) {
    text += static_cast<char>(item.number.limbs[0]);
    hex += fmt::format("{:02x}", item.number.limbs[0]);
  }
  const bool is_plain = std::ranges::all_of(
      text, [](char one) { return one >= ' ' && one <= '~' && one != '"' && one != '\\'; });
  return is_plain ? fmt::format("b\"{}\"", text) : fmt::format("x\"{}\"", hex);
}

std::string describe(const Failure& failure) {
  return failure.status == Status::Aborted
             ? fmt::format("aborts with code {}", failure.code.value_or(0))
         : failure.status == Status::OutOfGas
             ? fmt::format("has not ended after {} steps", trial_steps)
             : fmt::format("fails ({})", failure.detail);
}

}  // namespace

bool Effect::is_telling() const { return !failure || failure->status > Status::OutOfTime; }

bool Effect::is_endless() const {
  return failure &&
         (failure->status == Status::OutOfGas || failure->status == Status::MemoryLimitExceeded ||
          failure->status == Status::CallStackOverflow);
}

Machine::Options trial_options() {
  return {.limits = {.steps = trial_steps, .memory = std::size_t{32} << 20},
          .find_native = find_native};
}

const Type* runnable(TypeTable& types, const Type* type) {
  std::vector<const Type*> arguments;
  std::ranges::transform(type->arguments, std::back_inserter(arguments),
                         [&](const Type* one) { return runnable(types, one); });
  return type->is(Kind::Parameter) ? types::integer(Width::U64)
         : arguments.empty()       ? type
                                   : types.intern({.kind = type->kind,
                                                   .abilities = type->abilities,
                                                   .structure = type->structure,
                                                   .arguments = arguments});
}

std::vector<const Type*> parts_of(TypeTable& types, const Type* type, const ConstantValue& value) {
  std::vector<const Type*> parts;
  if (type->is(Kind::Vector)) {
    parts.assign(value.items.size(), type->element());
  } else if (type->is(Kind::Struct) && !type->structure->is_native) {
    for (const Field& field : type->structure->variants[value.number.limbs[0]].fields) {
      parts.push_back(types.substitute(field.type, type->arguments));
    }
  }
  return parts;
}

Effect call_in(Machine& machine, const Function& function, Types type_arguments,
               std::span<const ConstantValue> arguments) {
  TypeTable& types = machine.program().model().types();
  const auto type_of = [&](std::size_t at) {
    return types.substitute(function.parameters[at].type, type_arguments)->dereferenced();
  };
  std::vector<ConstantValue> given;
  for (const ConstantValue& argument : arguments) {
    given.push_back(for_machine(types, type_of(given.size()), argument));
  }
  try {
    Outcome outcome = machine.run(function, type_arguments, given);
    Effect effect{std::move(outcome.failure)};
    for (std::size_t at = 0; !effect.failure && at < outcome.results.size(); ++at) {
      effect.outputs.push_back(
          whole(types, types.substitute(flattened(function.result)[at], type_arguments),
                outcome.results[at]));
    }
    for (std::size_t at = 0; !effect.failure && at < arguments.size(); ++at) {
      if (function.parameters[at].type->is_mutable()) {
        effect.outputs.push_back(whole(types, type_of(at), *outcome.targets[at]));
      }
    }
    return effect;
  } catch (const Failure& failure) {
    return {failure};
  } catch (const BadDependency&) {
    return {Failure(Status::Unsupported, "a dependency does not compile")};
  }
}

Resources storage_of(Machine& machine) {
  Resources all;
  for (const auto& [key, cell] : machine.world().resources) {
    try {
      all[{key.first, {key.second}}] = whole(machine.program().model().types(), key.first, *cell);
    } catch (const Failure&) {
      all[{key.first, {key.second}}] = {};
    }
  }
  return all;
}

bool publish(Machine& machine, const Type* type, const Integer& address,
             const ConstantValue& value) {
  Heap& heap = machine.heap();
  Value* cell =
      heap.box(heap.constant(for_machine(machine.program().model().types(), type, value)));
  return machine.world().resources.try_emplace({type, address.limbs}, cell).second;
}

Effect try_on(Machine& machine, const Function& function, const Input& input) {
  machine.reset();
  for (const auto& [key, value] : input.storage) {
    publish(machine, key.first, key.second, value);
  }
  Effect effect = call_in(machine, function, input.type_arguments, input.arguments);
  effect.storage = effect.failure ? Resources() : storage_of(machine);
  return effect;
}

bool are_alike(const Effect& left, const Effect& right) {
  const auto ending = [](const Failure& one) {
    return std::tuple(one.status, one.code, one.location);
  };
  if (left.failure && right.failure) {
    return ending(*left.failure) == ending(*right.failure);
  }
  return !left.failure && !right.failure && left.outputs == right.outputs &&
         left.storage == right.storage;
}

std::string literal_of(TypeTable& types, const Type* type, const ConstantValue& value) {
  type = type->dereferenced();
  if (!value.is_vector) {
    return type->is(Kind::Bool) ? (value.number == Integer{} ? "false" : "true")
           : type->is(Kind::Address) || type->is(Kind::Signer) ? '@' + to_hexadecimal(value.number)
                                                               : to_decimal(value.number);
  }
  if (type->is(Kind::Vector) && type->element() == types::integer(Width::U8)) {
    return bytes_of(value);
  }
  std::vector<std::string> items;
  for (const Type* part : parts_of(types, type, value)) {
    items.push_back(literal_of(types, part, value.items[items.size()]));
  }
  return literal_from(type, value.number.limbs[0], std::move(items));
}

std::string literal_from(const Type* type, std::size_t variant, std::vector<std::string> parts) {
  if (!type->is(Kind::Struct) || type->structure->is_native) {
    return fmt::format("vector[{}]", fmt::join(parts, ", "));
  }
  const Struct& structure = *type->structure;
  const Variant& form = structure.variants[variant];
  for (std::size_t at = 0; !form.is_positional && at < parts.size(); ++at) {
    parts[at].insert(0, fmt::format("{}: ", form.fields[at].name));
  }
  const std::string name = structure.is_enum ? fmt::format("{}::{}", structure.name, form.name)
                                             : std::string(structure.name.text());
  return form.is_positional ? fmt::format("{}({})", name, fmt::join(parts, ", "))
         : parts.empty()    ? name + (structure.is_enum ? "" : " {}")
                            : fmt::format("{} {{ {} }}", name, fmt::join(parts, ", "));
}

std::string describe(TypeTable& types, const Function& function, const Input& input,
                     const Effect& effect) {
  if (effect.failure) {
    return describe(*effect.failure);
  }
  auto output = effect.outputs.begin();
  const auto next = [&](const Type* type) {
    return literal_of(types, types.substitute(type, input.type_arguments), *output++);
  };
  std::vector<std::string> results;
  std::ranges::transform(flattened(function.result), std::back_inserter(results), next);
  std::vector<std::string> changes;
  for (const Field& parameter : function.parameters) {
    if (parameter.type->is_mutable()) {
      changes.push_back(fmt::format("{} = {}", parameter.name, next(parameter.type)));
    }
  }
  Resources both = input.storage;
  both.insert(effect.storage.begin(), effect.storage.end());
  std::set<std::string> stored;
  for (const auto& key : both | std::views::keys) {
    const std::string place =
        fmt::format("<{}>(@{})", move::describe(key.first), to_hexadecimal(key.second));
    if (!effect.storage.contains(key)) {
      stored.insert("!exists" + place);
    } else if (!input.storage.contains(key) || input.storage.at(key) != effect.storage.at(key)) {
      stored.insert(fmt::format("global{} = {}", place,
                                literal_of(types, key.first, effect.storage.at(key))));
    }
  }
  changes.insert(changes.end(), stored.begin(), stored.end());
  return fmt::format("returns{}{}{}{}", results.empty() ? "" : " ", fmt::join(results, ", "),
                     changes.empty() ? "" : " and leaves ", fmt::join(changes, ", "));
}

}  // namespace assay::move::proof
