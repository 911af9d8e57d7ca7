#include "lang/move/proof/theory.h"

#include <algorithm>

namespace assay::move::proof {

namespace {

using Form = Datum::Form;
using Kind = Type::Kind;

constexpr unsigned limb_bits = 64;
/// A range of known size is spelled out up to this.
constexpr int most_spelled_out = 40;
/// Under a bound, code may lengthen its inputs by this much.
constexpr unsigned spare_length = 3;

}  // namespace

Number to_number(const Integer& integer) {
  Number number;
  import_bits(number, integer.limbs.begin(), integer.limbs.end(), limb_bits, false);
  return integer.negative ? -number : number;
}

std::optional<Integer> to_integer(const Number& number) {
  if (abs(number) >= smt::power_of_two(256)) {
    return std::nullopt;
  }
  Integer integer{.negative = number < 0};
  export_bits(number, integer.limbs.begin(), limb_bits, false);
  return integer;
}

smt::Range range_of(Width width) { return {to_number(least(width)), to_number(greatest(width))}; }

std::string key_of(Types types) {
  std::string key;
  for (const Type* type : types) {
    key += key_of(type) + ',';
  }
  return '<' + key + '>';
}

std::string key_of(const Type* type) {
  return fmt::format("{}.{}.{}{}", static_cast<int>(type->kind), static_cast<int>(type->width),
                     type->structure != nullptr ? type->structure->index : type->index,
                     key_of(type->arguments));
}

Theory::Theory(TypeTable& types, Options options) : types_(types), options_(std::move(options)) {}

void Theory::define(Term fact) {
  if (defined_.insert(fact.id()).second) {
    facts_ = facts_ && for_all(fact->open, fact);
  }
}

std::string Theory::fresh_name() { return fmt::format("#{}", names_++); }

bool Theory::is_map(const Type* type) const {
  return type->is(Kind::Struct) && type->arguments.size() == 2 && options_.is_map(*type->structure);
}

/// In a spec all integers are one type, so `vector<num>` and `vector<u8>` have one shape.
std::string Theory::shape_of(const Type* type) const {
  if (!type->is(Kind::Struct) && !type->is(Kind::Vector)) {
    return type->is(Kind::Bool) ? "b" : "n";
  }
  std::string shape = type->is(Kind::Vector) ? "v" : std::to_string(type->structure->index);
  for (const Type* argument : type->arguments) {
    shape += '<' + shape_of(argument) + '>';
  }
  return shape;
}

std::vector<Slot> Theory::slots_of(const Type* type) const {
  std::vector<Slot> slots;
  if (!type->is(Kind::Struct)) {
    std::ranges::transform(type->arguments, std::back_inserter(slots),
                           [](const Type* item) { return Slot{.type = item}; });
    return slots;
  }
  for (std::uint32_t variant = 0; variant < type->structure->variants.size(); ++variant) {
    for (const Field& field : type->structure->variants[variant].fields) {
      slots.push_back({variant, field.name, types_.substitute(field.type, type->arguments)});
    }
  }
  return slots;
}

std::vector<std::size_t> Theory::slots_named(const Type* owner, std::string_view name,
                                             const Type* type) const {
  const std::vector<Slot> slots = slots_of(owner);
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at < slots.size(); ++at) {
    if (slots[at].name == name && (type == nullptr || slots[at].type == type)) {
      found.push_back(at);
    }
  }
  if (found.empty() || is_map(owner)) {
    throw Unsupported(fmt::format("the field `{}` of the intrinsic `{}`", name, describe(owner)));
  }
  return found;
}

Symbolic Theory::scalar(const Type* type, Term term) {
  return std::make_shared<Datum>(Datum{Form::Scalar, type, term});
}

Symbolic Theory::record(const Type* type, Term variant, std::vector<Symbolic> fields) {
  return std::make_shared<Datum>(Datum{Form::Record, type, variant, std::move(fields)});
}

Symbolic Theory::pack(const Type* type, std::uint32_t variant, std::span<const Symbolic> fields) {
  if (is_map(type)) {
    throw Unsupported(fmt::format("making the intrinsic `{}` from its fields", describe(type)));
  }
  std::vector<Symbolic> all;
  auto next = fields.begin();
  for (const Slot& slot : slots_of(type)) {
    all.push_back(slot.variant == variant ? *next++ : unspecified(slot.type));
  }
  return record(type, number(variant), std::move(all));
}

Symbolic Theory::constant(const Type* type, const ConstantValue& value) {
  if (!type->is(Kind::Vector)) {
    return scalar(type, type->is(Kind::Bool) ? truth(value.number != Integer{})
                                             : number(to_number(value.number)));
  }
  std::vector<Symbolic> items;
  std::ranges::transform(value.items, std::back_inserter(items), [&](const ConstantValue& item) {
    return constant(type->element(), item);
  });
  return vector(type, std::move(items));
}

std::optional<smt::Range> Theory::scalar_range(const Type* type) const {
  if (type->is(Kind::Address) || type->is(Kind::Signer)) {
    return range_of(Width::U256);
  }
  return type->is(Kind::Integer) ? std::optional(range_of(type->width)) : std::nullopt;
}

Symbolic Theory::build(const Type* type, const std::string& path, const Leaf& leaf) {
  type = type->dereferenced();
  if (type->is(Kind::Function) || type->is(Kind::Range)) {
    throw Unsupported("function values");
  }
  if (type->is(Kind::Vector) || is_map(type)) {
    return identified(type, leaf(path, {}));
  }
  if (!type->is(Kind::Tuple) && (!type->is(Kind::Struct) || type->structure->is_native)) {
    return scalar(type, leaf(path, {type->is(Kind::Bool), scalar_range(type)}));
  }
  const std::size_t variants = type->is(Kind::Tuple) ? 1 : type->structure->variants.size();
  const Term variant = variants > 1 ? leaf(path, {false, smt::Range{0, variants - 1}}) : number(0);
  std::vector<Symbolic> fields;
  for (const Slot& slot : slots_of(type)) {
    fields.push_back(build(slot.type, fmt::format("{}.{}", path, fields.size()), leaf));
  }
  return record(type, variant, std::move(fields));
}

Symbolic Theory::unknown(const Type* type, const std::string& name,
                         const std::vector<Term>& arguments) {
  return build(type, name + ':' + shape_of(type->dereferenced()),
               [&](const std::string& path, const smt::Sort& sort) {
                 return terms_.apply(path, {sort.is_truth}, arguments);
               });
}

Symbolic Theory::any(const Type* type, const std::string& name, const std::vector<Term>& arguments,
                     bool is_input) {
  Symbolic value =
      build(type, name + '!' + key_of(type), [&](const std::string& path, const smt::Sort& sort) {
        return terms_.apply(path, sort, arguments);
      });
  define(is_valid(value, is_input));
  return value;
}

Symbolic Theory::quantified(const Type* type, std::vector<Term>& variables) {
  return build(type, {}, [&](const std::string&, const smt::Sort& sort) {
    return variables.emplace_back(terms_.bound(sort.is_truth));
  });
}

Term Theory::is_valid(const Symbolic& value, bool is_input) {
  const Type* type = value->type;
  const bool is_limited = is_input && options_.bound;
  if (value->form == Form::Scalar) {
    // A run puts `u64` in the place of a type parameter.
    const auto range =
        is_limited && type->is(Kind::Parameter) ? range_of(Width::U64) : scalar_range(type);
    return range ? within(value->term, *range) : truth(true);
  }
  if (value->collection) {
    return has_valid_entries(type, identity_of(value)) &&
           (is_limited ? value->term <= number(options_.bound.value_or(0)) : truth(true));
  }
  const std::vector<Slot> slots = slots_of(type);
  const bool is_struct = type->is(Kind::Struct);
  Term valid = is_index(value->term, number(is_struct ? type->structure->variants.size() : 1));
  for (std::size_t at = 0; at < slots.size(); ++at) {
    valid = valid && implies(smt::equal(value->term, number(slots[at].variant)),
                             is_valid(value->fields[at], is_input));
  }
  return is_struct && options_.invariants ? valid && options_.invariants(value) : valid;
}

Symbolic Theory::merge_references(Term condition, const Symbolic& if_true,
                                  const Symbolic& if_false) {
  Datum merged{Form::Reference, if_true->type};
  for (const auto& [side, holds] : {std::pair(if_true, condition), {if_false, !condition}}) {
    for (Target target : side->targets) {
      target.guard = holds && target.guard;
      const auto same = std::ranges::find_if(merged.targets, [&](const Target& one) {
        return one.has_root_of(target) && one.path == target.path;
      });
      if (same == merged.targets.end()) {
        merged.targets.push_back(std::move(target));
      } else {
        same->guard = same->guard || target.guard;
      }
    }
  }
  return std::make_shared<Datum>(std::move(merged));
}

Symbolic Theory::choose(Term condition, const Symbolic& if_true, const Symbolic& if_false) {
  if (condition.is_constant() || if_true == if_false) {
    return condition.is_false() ? if_false : if_true;
  }
  if (if_true->form != if_false->form || if_true->fields.size() != if_false->fields.size()) {
    throw Unsupported("a spec whose types are left open");
  }
  if (if_true->form == Form::Reference) {
    return merge_references(condition, if_true, if_false);
  }
  Datum merged{if_true->form, if_true->type, choice(condition, if_true->term, if_false->term)};
  for (std::size_t at = 0; at < if_true->fields.size(); ++at) {
    merged.fields.push_back(choose(condition, if_true->fields[at], if_false->fields[at]));
  }
  if (if_true->collection) {
    merged.collection = std::make_shared<Collection>(Collection{[=, this](const Symbolic& key) {
      const Entry one = find(if_true, key);
      const Entry other = find(if_false, key);
      return Entry{choice(condition, one.is_present, other.is_present),
                   choose(condition, one.value, other.value)};
    }});
    const Term one = if_true->collection->identity;
    const Term other = if_false->collection->identity;
    merged.collection->identity =
        one.is_set() && other.is_set() ? choice(condition, one, other) : Term();
  }
  return std::make_shared<Datum>(std::move(merged));
}

Term Theory::equal(const Symbolic& left, const Symbolic& right) {
  if (left == right) {
    return truth(true);
  }
  if (left->form != right->form || left->fields.size() != right->fields.size() ||
      left->term->sort.is_truth != right->term->sort.is_truth) {
    throw Unsupported("a spec whose types are left open");
  }
  if (left->collection) {
    return equal_collections(left, right);
  }
  Term same = smt::equal(left->term, right->term);
  const std::vector<Slot> slots =
      left->type->is(Kind::Struct) ? slots_of(left->type) : std::vector<Slot>(left->fields.size());
  for (std::size_t at = 0; at < left->fields.size() && !same.is_false(); ++at) {
    const Term variant = right->term.is_constant() ? right->term : left->term;
    const Term is_active = smt::equal(variant, number(slots[at].variant));
    same = is_active.is_false()
               ? same
               : same && implies(is_active, equal(left->fields[at], right->fields[at]));
  }
  return same;
}

std::vector<Term> Theory::leaves(std::span<const Symbolic> values) {
  std::vector<Term> all;
  for (const Symbolic& value : values) {
    add_leaves(value, all);
  }
  return all;
}

void Theory::add_leaves(const Symbolic& value, std::vector<Term>& into) {
  constexpr std::size_t most_told_apart = 10;
  if (value->collection) {
    const Term identity = into.emplace_back(identity_of(value));
    std::vector<Term>& others = keys_[shape_of(value->type)];
    if (identity->open.empty() && others.size() < most_told_apart &&
        std::ranges::count(others, identity) == 0) {
      others.push_back(identity);
      for (const Term other : std::vector(others)) {
        tell_apart(value->type, other, identity);
      }
    }
    return;
  }
  into.push_back(value->term);
  const bool is_enum = value->type->is(Kind::Struct) && value->type->structure->is_enum;
  const std::vector<Slot> slots =
      is_enum ? slots_of(value->type) : std::vector<Slot>(value->fields.size());
  for (std::size_t at = 0; at < value->fields.size(); ++at) {
    const std::size_t first = into.size();
    add_leaves(value->fields[at], into);
    for (Term& leaf : std::span(into).subspan(first)) {
      leaf = choice(smt::equal(value->term, number(slots[at].variant)), leaf,
                    leaf->sort.is_truth ? truth(false) : number(0));
    }
  }
}

Term Theory::for_each_index(Term from, Term to, const std::function<Term(Term)>& holds) {
  const Term size = to - from;
  const bool is_short = size.is_constant() && size->value <= most_spelled_out;
  if (!is_short && (!options_.bound || size.is_constant())) {
    const Term index = terms_.bound(false);
    return for_all({&index, 1}, implies(from <= index && index < to, holds(index)));
  }
  const int count = is_short ? static_cast<int>(std::max(size->value, Number(0)))
                             : static_cast<int>(options_.bound.value_or(0) + spare_length);
  define(size <= number(count));
  Term all = truth(true);
  for (int at = 0; at < count && !all.is_false(); ++at) {
    all = all && implies(number(at) < size, holds(from + at));
  }
  return all;
}

Symbolic Theory::get(const Symbolic& owner, const Target::Hop& hop) {
  if (hop.key) {
    return find(owner, hop.key).value;
  }
  Symbolic found = owner->fields.at(hop.slots.back());
  for (const std::size_t slot : std::span(hop.slots).first(hop.slots.size() - 1)) {
    found = choose(smt::equal(owner->term, number(slots_of(owner->type)[slot].variant)),
                   owner->fields[slot], found);
  }
  return found;
}

Symbolic Theory::set(const Symbolic& owner, const Target::Hop& hop, const Symbolic& value) {
  if (!hop.key) {
    Datum changed = *owner;
    std::ranges::for_each(hop.slots, [&](std::size_t slot) { changed.fields.at(slot) = value; });
    return std::make_shared<Datum>(std::move(changed));
  }
  const bool grows = owner->form == Form::Map;
  const Term size =
      grows ? choice(find(owner, hop.key).is_present, owner->term, owner->term + 1) : owner->term;
  auto lookup = [this, owner, changed = hop.key, value](const Symbolic& key) {
    const Term is_same = same_key(key, changed);
    const Entry old = is_same.is_true() ? Entry{is_same, value} : find(owner, key);
    return Entry{is_same || old.is_present, choose(is_same, value, old.value)};
  };
  return std::make_shared<Datum>(
      Datum{owner->form, owner->type, size, {}, std::make_shared<Collection>(Collection{lookup})});
}

}  // namespace assay::move::proof
