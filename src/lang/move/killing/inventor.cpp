#include "lang/move/killing/inventor.h"

#include <algorithm>

#include "lang/move/proof/prover.h"

namespace assay::move::killing {

namespace {

using Kind = Type::Kind;
using proof::Number;

constexpr int deepest_value = 4;
constexpr std::size_t most_actions = 24;
/// How often the literals of a set-up call that aborts are drawn again.
constexpr int most_repairs = 6;
constexpr int tries_of_constructor = 40;
/// These keep to small numbers and those of the tests, which read best.
constexpr std::size_t modest_inventions = 120;

template <typename T>
void add_once(std::vector<T>& all, const T& one) {
  if (std::ranges::count(all, one) == 0) {
    all.push_back(one);
  }
}

bool is_literal(const Type* type) { return is_plain(type) || type->is(Kind::Signer); }

Argument literal_argument(const Type* type, ConstantValue value, Scenario& into) {
  if (!type->is_mutable()) {
    return {type, std::nullopt, std::move(value)};
  }
  return {type, into.add({.kind = Action::Kind::Keep,
                          .arguments = {{type->element(), std::nullopt, std::move(value)}},
                          .results = {type->element()}})};
}

using Parts = std::vector<std::pair<const Type*, ConstantValue>>;

void add_parts(TypeTable& types, const Type* type, const ConstantValue& value, Parts& into) {
  const std::vector<const Type*> parts =
      value.is_vector ? proof::parts_of(types, type, value) : std::vector<const Type*>();
  for (std::size_t at = 0; at < parts.size(); ++at) {
    into.emplace_back(parts[at], value.items[at]);
    add_parts(types, parts[at], value.items[at], into);
  }
}

}  // namespace

Inventor::Inventor(const proof::Library& library, const Function& target,
                   std::span<const Function* const> tests, std::uint64_t seed, Machine& machine)
    : library_(library),
      target_(target),
      machine_(machine),
      random_(seed),
      numbers_{Integer::of(1)},
      addresses_{Integer::of(0xA), target.module->numeric_address},
      texts_{{.is_vector = true}, ConstantValue::of_bytes("a")} {
  for (const Function* test : tests) {
    learn_from(*test);
  }
  learn_from(target);
  add_once(addresses_, Integer::of(0xB));
  bool uses_storage = false;
  if (const Expr* root = library.program().body(target).root) {
    uses_storage = library.reads_storage(*root);
  }
  for (const Function& function : target.module->functions) {
    consider_for_set_up(function);
  }
  if (!uses_storage) {
    set_ups_.clear();
  }
}

void Inventor::consider_for_set_up(const Function& function) {
  proof::obstacle_to([&] {
    if (is_callable(function, *target_.module) &&
        instance_for(function, &types::unit, &types::unit) &&
        !library_.written_by(function, library_.own_parameters(function)).empty()) {
      add_once(set_ups_, &function);
    }
  });
}

void Inventor::learn_from(const Type* type, const ConstantValue& value) {
  if (type->is(Kind::Integer)) {
    add_once(numbers_, value.number);
  } else if (type->is(Kind::Address) || type->is(Kind::Signer)) {
    add_once(addresses_, value.number);
  } else if (type->is(Kind::Vector) && type->element() == types::integer(Width::U8)) {
    add_once(texts_, value);
  }
}

void Inventor::learn_from(const Function& function) {
  const Expr* root = library_.program().body(function).root;
  if (root == nullptr) {
    return;
  }
  proof::walk(*root, [&](const Expr& part) {
    if (part.kind == Expr::Kind::Bytes) {
      learn_from(part.type, ConstantValue::of_bytes(part.bytes));
    } else if (part.number != nullptr) {
      learn_from(part.type, {*part.number});
    } else if (part.constant != nullptr && part.constant->value) {
      learn_from(part.type, *part.constant->value);
    } else if (part.function != nullptr &&
               (part.function->module == target_.module || !part.function->module->is_in_root)) {
      consider_for_set_up(*part.function);
    }
  });
}

void Inventor::favour(const proof::Input& input) {
  Parts parts;
  for (std::size_t at = 0; at < input.arguments.size(); ++at) {
    const Type* type = library_.types()
                           .substitute(target_.parameters[at].type, input.type_arguments)
                           ->dereferenced();
    parts.emplace_back(type, input.arguments[at]);
    add_parts(library_.types(), type, input.arguments[at], parts);
  }
  for (const auto& [key, value] : input.storage) {
    add_parts(library_.types(), key.first, value, parts);
  }
  favoured_.clear();
  for (const auto& [type, value] : parts) {
    type->is(Kind::Integer) ? add_once(favoured_, value.number) : learn_from(type, value);
  }
}

Integer Inventor::number(Width width) {
  const smt::Range range = proof::range_of(width);
  const auto near = [&](const Number& value) {
    return below(2) == 0 ? value : value + below(2) * 2 - 1;
  };
  Number value = below(4);
  const std::size_t way = below(invented_ < modest_inventions ? 6 : 10);
  if (!favoured_.empty() && below(4) > 0) {
    value = proof::to_number(one_of(favoured_));
  } else if (way < 3) {
    value = near(proof::to_number(one_of(numbers_)));
  } else if (way == 3 && !drawn_.empty()) {
    value = near(proof::to_number(one_of(drawn_)) +
                 (below(3) == 0 ? proof::to_number(one_of(drawn_)) : 0));
  } else if (way == 5) {
    value = below(20) * 10;
  } else if (way == 6) {
    value = near(is_signed(width) && below(2) == 0 ? range.least : range.most);
  } else if (way > 6) {
    value = near(smt::power_of_two(static_cast<unsigned>(below(bits_of(width)))) * (1 + below(3)));
  }
  value = is_signed(width) && below(3) == 0 ? -value : value;
  value = value < range.least || value > range.most ? Number(below(3)) : value;
  return drawn_.emplace_back(proof::to_integer(value).value_or(Integer{}));
}

ConstantValue Inventor::literal(const Type* type) {
  if (type->is(Kind::Integer) || type->is(Kind::Bool)) {
    return {type->is(Kind::Bool) ? Integer::of(below(2)) : number(type->width)};
  }
  if (!type->is(Kind::Vector)) {
    // Most calls in one scenario must speak of one account.
    return {below(5) > 0 ? addresses_[invented_ % 2 * (invented_ / 2 % addresses_.size())]
                         : one_of(addresses_)};
  }
  if (type->element() == types::integer(Width::U8) && below(2) == 0) {
    return one_of(texts_);
  }
  ConstantValue items{.is_vector = true};
  std::generate_n(std::back_inserter(items.items), below(5),
                  [&] { return literal(type->element()); });
  return items;
}

Action Inventor::call_of(const Function& function, std::vector<const Type*> type_arguments) const {
  Action action{.function = &function, .type_arguments = std::move(type_arguments)};
  for (const Field& parameter : function.parameters) {
    action.arguments.push_back(
        {library_.types().substitute(parameter.type, action.type_arguments)});
  }
  for (const Type* result : flattened(function.result)) {
    action.results.push_back(library_.types().substitute(result, action.type_arguments));
  }
  return action;
}

std::vector<Action> Inventor::calls_for(const Type* type, bool changes) const {
  std::vector<Action> calls;
  for (const Function& function : type->structure->module->functions) {
    const bool takes_one =
        !function.parameters.empty() && function.parameters[0].type->is_mutable();
    const Type* pattern = !changes    ? function.result
                          : takes_one ? function.parameters[0].type->element()
                                      : &types::unit;
    const bool lends = std::ranges::any_of(flattened(function.result), &Type::is_reference);
    if (pattern->is(Kind::Struct) && !lends && is_callable(function, *target_.module)) {
      if (auto instance = instance_for(function, pattern, type)) {
        calls.push_back(call_of(function, *std::move(instance)));
      }
    }
  }
  return calls;
}

Action Inventor::making(const Type* type, const ConstantValue& shape) const {
  Action action{.kind = Action::Kind::Make,
                .results = {type},
                .variant = static_cast<std::uint32_t>(shape.number.limbs[0])};
  for (const Type* part : proof::parts_of(library_.types(), type, shape)) {
    action.arguments.push_back({part});
  }
  return action;
}

/// Gives each argument that has no variable a value, adds the action, and gives its first result.
std::optional<Argument> Inventor::complete(Action action, const Maker& make, Scenario& into) {
  for (Argument& argument : action.arguments) {
    auto made = argument.variable ? argument : make(argument.type);
    if (!made || into.actions.size() > most_actions) {
      return std::nullopt;
    }
    argument = {argument.type, made->variable, std::move(made->literal)};
  }
  return Argument{nullptr, into.add(std::move(action))};
}

std::optional<Argument> Inventor::any_struct(const Type* type, int depth, Scenario& into) {
  const Maker deeper = [&](const Type* part) { return any(part, depth + 1, into); };
  std::vector<Action> makers = calls_for(type, false);
  // One that needs another of the same type is seldom the only way.
  std::erase_if(makers, [&](const Action& one) {
    return std::ranges::any_of(
        one.arguments, [&](const Argument& given) { return given.type->dereferenced() == type; });
  });
  const Struct& structure = *type->structure;
  if (structure.module == target_.module && !structure.is_native &&
      (makers.empty() || (may_pack_ && below(2) == 0))) {
    return complete(making(type, {Integer::of(below(structure.variants.size()))}), deeper, into);
  }
  auto made = makers.empty() ? std::nullopt : complete(one_of(makers), deeper, into);
  const std::vector<Action> changers = depth < 2 ? calls_for(type, true) : std::vector<Action>();
  for (std::size_t left = changers.empty() ? 0 : below(4); made && left > 0; --left) {
    Action change = one_of(changers);
    change.arguments[0].variable = made->variable;
    made = complete(std::move(change), deeper, into) ? made : std::nullopt;
  }
  return made;
}

std::optional<Argument> Inventor::any(const Type* type, int depth, Scenario& into) {
  const Type* own = type->dereferenced();
  if (is_literal(own)) {
    return literal_argument(type, literal(own), into);
  }
  if (depth > deepest_value || (!own->is(Kind::Struct) && !own->is(Kind::Vector))) {
    return std::nullopt;
  }
  if (own->is(Kind::Struct)) {
    return any_struct(own, depth, into);
  }
  return complete(
      making(own, {{}, std::vector<ConstantValue>(below(4))}),
      [&](const Type* part) { return any(part, depth + 1, into); }, into);
}

std::optional<Scenario> Inventor::invent(bool may_pack) {
  may_pack_ = may_pack;
  drawn_.clear();
  ++invented_;
  Scenario scenario;
  const auto add_call = [&](const Function& function) {
    const auto instance = instance_for(function, &types::unit, &types::unit);
    return instance && complete(
                           call_of(function, *instance),
                           [&](const Type* type) { return any(type, 0, scenario); }, scenario);
  };
  for (std::size_t left = set_ups_.empty() ? 0 : below(5); left > 0; --left) {
    Scenario before = scenario;
    if (!add_call(*one_of(set_ups_)) || !repair(scenario, scenario.actions.size())) {
      scenario = std::move(before);
    }
  }
  return add_call(target_) && repair(scenario, scenario.actions.size() - 1)
             ? std::optional(scenario)
             : std::nullopt;
}

bool Inventor::repair(Scenario& scenario, std::size_t count) {
  for (int repairs = 0; repairs < most_repairs; ++repairs) {
    const Playback playback = play(scenario, machine_);
    if (!playback.effect.failure || playback.begun > count) {
      return true;
    }
    for (Argument& argument : scenario.actions[playback.begun - 1].arguments) {
      argument.literal =
          argument.variable ? argument.literal : literal(argument.type->dereferenced());
    }
  }
  return false;
}

/// Tries the value's own parts as the arguments of each function that gives one of its type.
std::optional<Argument> Inventor::by_constructor(const Type* type, const ConstantValue& value,
                                                 int depth, Scenario& into) {
  Parts parts;
  add_parts(library_.types(), type, value, parts);
  const std::vector<Action> makers =
      depth < deepest_value ? calls_for(type, false) : std::vector<Action>();
  for (std::size_t turn = 0; turn < makers.size() * (depth == 0 ? tries_of_constructor : 2);
       ++turn) {
    Scenario longer = into;
    // At first the parts are taken in order, as constructors mostly take them.
    Parts unused = parts;
    if (turn >= makers.size()) {
      std::ranges::rotate(unused,
                          unused.begin() + static_cast<std::ptrdiff_t>(below(unused.size() + 1)));
      std::ranges::reverse(std::span(unused).first(below(unused.size() + 1)));
    }
    const auto made = complete(
        makers[turn % makers.size()],
        [&](const Type* wanted) -> std::optional<Argument> {
          const auto part =
              std::ranges::find(unused, wanted->dereferenced(), &Parts::value_type::first);
          if (part == unused.end()) {
            return std::nullopt;
          }
          const ConstantValue taken = part->second;
          unused.erase(part);
          return exactly(wanted, taken, depth + 1, longer);
        },
        longer);
    if (const Playback playback = made ? play(longer, machine_) : Playback{};
        made && !playback.effect.failure && playback.variables.back() == value) {
      into = std::move(longer);
      return made;
    }
  }
  return std::nullopt;
}

std::optional<Argument> Inventor::exactly(const Type* type, const ConstantValue& value, int depth,
                                          Scenario& into) {
  const Type* own = type->dereferenced();
  if (is_literal(own)) {
    return literal_argument(type, value, into);
  }
  if (own->is(Kind::Struct)) {
    auto made = by_constructor(own, value, depth, into);
    if (made || !may_pack_ || own->structure->module != target_.module) {
      return made;
    }
  }
  auto next = value.items.begin();
  return complete(
      making(own, value), [&](const Type* part) { return exactly(part, *next++, depth, into); },
      into);
}

std::optional<Scenario> Inventor::arrange(const proof::Input& input, bool may_pack) {
  may_pack_ = may_pack;
  Scenario scenario;
  const auto add = [&](Action action, std::span<const ConstantValue> values) {
    auto next = values.begin();
    return complete(
               std::move(action),
               [&](const Type* type) { return exactly(type, *next++, 0, scenario); }, scenario)
        .has_value();
  };
  for (const auto& [key, value] : input.storage) {
    const Action publish{Action::Kind::Publish,
                         {{library_.types().reference(&types::signer, false)}, {key.first}}};
    if (!may_pack || key.first->structure->module != target_.module ||
        !add(publish, std::array{ConstantValue{key.second}, value})) {
      return std::nullopt;
    }
  }
  return add(call_of(target_, input.type_arguments), input.arguments) ? std::optional(scenario)
                                                                      : std::nullopt;
}

}  // namespace assay::move::killing
