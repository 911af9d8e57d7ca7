#include "lang/move/proof/witness.h"

#include <algorithm>

namespace assay::move::proof {

namespace {

using Form = Datum::Form;

/// How much longer than the inputs the outputs are read.
constexpr std::size_t spare_length = 3;

}  // namespace

Witness::Witness(Encoder& encoder, const Ending& ending) : encoder_(encoder), ending_(ending) {
  const std::size_t length = encoder.theory().bound().value_or(0);
  const Function& function = encoder.function();
  wanted_ = {ending.returns, ending.aborts, ending.code};
  const bool returns = !ending.returns.is_false();
  for (const Symbolic& result : returns ? ending.results : std::vector<Symbolic>()) {
    outputs_.push_back(gather(encoder.value_of(result, ending.state), length + spare_length));
  }
  for (std::size_t at = 0; at < function.parameters.size(); ++at) {
    arguments_.push_back(gather(encoder.argument(at, encoder.entry()), length));
    if (returns && function.parameters[at].type->is_mutable()) {
      outputs_.push_back(gather(encoder.argument(at, ending.state), length + spare_length));
    }
  }
  for (const Encoder::Found& found : std::vector(encoder.record().found)) {
    const Symbolic address = Theory::scalar(&types::address, found.address);
    stored_.push_back(gather(address, found.entry, length));
    if (returns) {
      left_.push_back(gather(address, encoder.resource(found.type, found.address, ending.state),
                             length + spare_length));
    }
  }
}

Witness::Tree Witness::gather(const Symbolic& key, const Entry& entry, std::size_t length) {
  wanted_.push_back(entry.is_present);
  return {entry.value, {gather(key, length), gather(entry.value, length)}, entry.is_present};
}

Witness::Tree Witness::gather(const Symbolic& value, std::size_t length) {
  constexpr std::size_t most_wanted = 3000;
  Tree tree{value};
  wanted_.push_back(value->term);
  for (const Symbolic& field : value->fields) {
    tree.parts.push_back(gather(field, length));
  }
  Theory& theory = encoder_.theory();
  for (std::size_t at = 0;
       value->form == Form::Vector && at < length && wanted_.size() < most_wanted &&
       !(theory.number(at) < value->term).is_false();
       ++at) {
    tree.parts.push_back(gather(theory.at(value, theory.number(at)), length));
  }
  if (value->form == Form::Map) {
    for (const auto& [key, entry] : std::map(value->collection->read) | std::views::values) {
      if (std::ranges::all_of(theory.leaves({&key, 1}),
                              [](Term leaf) { return leaf->open.empty(); })) {
        tree.parts.push_back(gather(key, entry, length));
      }
    }
  }
  return tree;
}

std::optional<ConstantValue> Witness::read(const Tree& tree) const {
  const Datum& value = *tree.value;
  const Type* type = value.type;
  const Number& number = of(value.term);
  const auto integer = to_integer(number);
  const Width width = type->is(Type::Kind::Integer)     ? type->width
                      : type->is(Type::Kind::Parameter) ? Width::U64
                                                        : Width::U256;
  if (!integer || !fits(*integer, width) || value.form == Form::Map ||
      (value.form == Form::Scalar && type->is(Type::Kind::Struct)) ||
      (value.form == Form::Vector && number > tree.parts.size()) ||
      (value.form == Form::Record && number >= type->structure->variants.size())) {
    return std::nullopt;
  }
  ConstantValue made{
      value.form == Form::Vector ? Integer{} : *integer, {}, value.form != Form::Scalar};
  const std::vector<Slot> slots =
      value.form == Form::Record ? encoder_.theory().slots_of(type) : std::vector<Slot>();
  for (std::size_t at = 0; at < tree.parts.size(); ++at) {
    if (value.form == Form::Record ? number == slots[at].variant : at < number) {
      auto part = read(tree.parts[at]);
      if (!part) {
        return std::nullopt;
      }
      made.items.push_back(*std::move(part));
    }
  }
  return made;
}

std::string Witness::show(const Tree& tree) const {
  const Datum& value = *tree.value;
  if (const auto whole = read(tree)) {
    return literal_of(encoder_.theory().types(), value.type, *whole);
  }
  const Number& number = of(value.term);
  const std::vector<Slot> slots =
      value.form == Form::Record ? encoder_.theory().slots_of(value.type) : std::vector<Slot>();
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < tree.parts.size(); ++at) {
    const Tree& part = tree.parts[at];
    std::string text;
    if (value.form == Form::Map) {
      text = of(part.is_present) == 0
                 ? ""
                 : fmt::format("{}: {}", show(part.parts[0]), show(part.parts[1]));
    } else if (value.form == Form::Record ? number == slots[at].variant : at < number) {
      text = value.form == Form::Record ? fmt::format("{}: {}", slots[at].name, show(part))
                                        : show(part);
    }
    if (!text.empty() && (value.form != Form::Map || std::ranges::count(parts, text) == 0)) {
      parts.push_back(std::move(text));
    }
  }
  if (value.collection && number > parts.size()) {
    parts.push_back(fmt::format("... {} in all", number.str()));
  }
  return value.form == Form::Scalar ? number.str()
         : value.form == Form::Vector
             ? fmt::format("vector[{}]", fmt::join(parts, ", "))
             : fmt::format("{} {{ {} }}", value.type->structure->name, fmt::join(parts, ", "));
}

std::string Witness::describe() const {
  const Function& function = encoder_.function();
  std::vector<std::string> parts;
  parts.reserve(arguments_.size() + stored_.size());
  for (std::size_t at = 0; at < arguments_.size(); ++at) {
    parts.push_back(fmt::format("{} = {}", function.parameters[at].name, show(arguments_[at])));
  }
  for (const Tree& entry : stored_) {
    const std::string place =
        fmt::format("<{}>({})", move::describe(entry.value->type, function.type_parameters),
                    show(entry.parts[0]));
    const std::string text = of(entry.is_present) == 0
                                 ? "!exists" + place
                                 : fmt::format("global{} = {}", place, show(entry.parts[1]));
    if (std::ranges::count(parts, text) == 0) {
      parts.push_back(text);
    }
  }
  return parts.empty() ? "no arguments" : fmt::format("{}", fmt::join(parts, ", "));
}

std::optional<Input> Witness::input() const {
  TypeTable& types = encoder_.theory().types();
  Input input;
  std::ranges::transform(encoder_.type_arguments(), std::back_inserter(input.type_arguments),
                         [&](const Type* type) { return runnable(types, type); });
  for (const Tree& tree : arguments_) {
    auto value = read(tree);
    if (!value) {
      return std::nullopt;
    }
    input.arguments.push_back(*std::move(value));
  }
  std::map<const Type*, const Type*> meanings;
  for (const Tree& entry : stored_) {
    const Type* type = entry.value->type;
    if (meanings.try_emplace(runnable(types, type), type).first->second != type) {
      return std::nullopt;
    }
    const auto address = read(entry.parts[0]);
    const auto value = of(entry.is_present) != 0 ? read(entry.parts[1]) : ConstantValue{};
    if (!address || !value) {
      return std::nullopt;
    }
    if (of(entry.is_present) != 0) {
      input.storage[{runnable(types, entry.value->type), address->number}] = *value;
    }
  }
  return input;
}

std::optional<bool> Witness::foretold(const Effect& effect) const {
  if (effect.failure) {
    const bool is_abort = effect.failure->status == Status::Aborted;
    return of(ending_.aborts) != 0 &&
           (of(ending_.code) < 0 ||
            (is_abort && of(ending_.code) == effect.failure->code.value_or(0)));
  }
  bool agrees = of(ending_.returns) != 0 && outputs_.size() == effect.outputs.size();
  for (std::size_t at = 0; agrees && at < outputs_.size(); ++at) {
    const auto expected = read(outputs_[at]);
    if (!expected) {
      return std::nullopt;
    }
    agrees = *expected == effect.outputs[at];
  }
  for (const Tree& entry : agrees ? std::span(left_) : std::span<const Tree>()) {
    const auto found = effect.storage.find({runnable(encoder_.theory().types(), entry.value->type),
                                            read(entry.parts[0]).value_or(ConstantValue{}).number});
    const auto expected = of(entry.is_present) != 0 ? read(entry.parts[1]) : ConstantValue{};
    if (!expected) {
      return std::nullopt;
    }
    agrees &=
        found == effect.storage.end() ? of(entry.is_present) == 0 : *expected == found->second;
  }
  return agrees;
}

}  // namespace assay::move::proof
