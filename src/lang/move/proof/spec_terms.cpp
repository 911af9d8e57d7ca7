// Expressions in specs, where integers have no bounds and nothing aborts.
#include <algorithm>

#include "lang/move/proof/encoder.h"

namespace assay::move::proof {

namespace {

using Kind = Expr::Kind;

constexpr int deepest_nesting = 900;
constexpr std::size_t most_steps = 1'000'000;

Symbolic truth_of(Term holds) { return Theory::scalar(&types::boolean, holds); }

}  // namespace

const Encoder::Names* Encoder::bind(const Names* outer, std::string_view name, Binding binding) {
  return &names_.emplace_back(
      Names{outer, name, std::move(binding), outer->type_arguments, outer->spec, outer->base});
}

const Encoder::Names* Encoder::bind(const Names* outer, std::string_view name,
                                    const Symbolic& value) {
  return bind(outer, name, [value](const Moment&) { return value; });
}

const Encoder::Names* Encoder::with_types(const Names* outer, Types types) {
  return &names_.emplace_back(
      Names{.outer = outer, .type_arguments = {types.begin(), types.end()}});
}

const Encoder::Names* Encoder::bind(const Names* outer, const Pattern& pattern,
                                    const Symbolic& value, Term& matches) {
  if (pattern.kind == Pattern::Kind::Variable) {
    return bind(outer, pattern.span.text(), value);
  }
  std::size_t first = 0;
  if (pattern.is_struct()) {
    const std::vector<Slot> slots = theory_.slots_of(value->type);
    first = std::ranges::find(slots, pattern.index, &Slot::variant) - slots.begin();
    matches = matches && smt::equal(value->term, number(pattern.index));
  }
  if (first + pattern.items.size() > value->fields.size()) {
    throw Unsupported("this pattern in a spec", pattern.span);
  }
  for (const Pattern* item : pattern.items) {
    outer = bind(outer, *item, value->fields[first++], matches);
  }
  return outer;
}

const Type* Encoder::concrete(const Type* type, const Names& names) {
  // An `apply` may name more type parameters than a function has.
  const std::function<bool(const Type*)> is_known = [&](const Type* one) {
    return one->is(Type::Kind::Parameter) ? one->index < names.type_arguments.size()
                                          : std::ranges::all_of(one->arguments, is_known);
  };
  if (type == nullptr || !is_known(type)) {
    throw Unsupported("a spec whose types are left open");
  }
  return library_.types().substitute(type, names.type_arguments)->dereferenced();
}

std::vector<const Type*> Encoder::concrete(Types types, const Names& names) {
  std::vector<const Type*> all;
  std::ranges::transform(types, std::back_inserter(all),
                         [&](const Type* one) { return concrete(one, names); });
  return all;
}

Term Encoder::term_of(const Expr& expr, const Names& names, const Moment& moment) {
  const Symbolic value = evaluate(expr, names, moment);
  const bool wants_truth = expr.type != nullptr && expr.type->is(Type::Kind::Bool);
  if (value->form != Datum::Form::Scalar || (wants_truth && !value->term->sort.is_truth)) {
    throw Unsupported("a spec whose types are left open", expr.span);
  }
  return value->term;
}

std::vector<Symbolic> Encoder::operands_of(const Expr& expr, const Names& names,
                                           const Moment& moment) {
  std::vector<Symbolic> values;
  for (const Expr* operand : expr.operands) {
    values.push_back(evaluate(*operand, names, moment));
  }
  return values;
}

Symbolic Encoder::evaluate(const Expr& expr, const Names& names, const Moment& moment) {
  const Nesting nesting(spec_depth_);
  if (spec_depth_ > deepest_nesting || ++spec_steps_ > most_steps) {
    throw Unsupported("so large a spec, once its functions are expanded", expr.span);
  }
  try {
    return expr.meaning == Expr::Meaning::Constructor ? construct(expr, names, moment)
                                                      : evaluate_form(expr, names, moment);
  } catch (Unsupported& failure) {
    failure.span = failure.span ? failure.span : expr.span;
    throw;
  }
}

Symbolic Encoder::evaluate_form(const Expr& expr, const Names& names, const Moment& moment) {
  const auto part = [&](std::size_t at) {
    return [&, at](const Moment& inner) { return evaluate(expr[at], names, inner); };
  };
  switch (expr.kind) {
    case Kind::Number:
    case Kind::Boolean:
    case Kind::Address:
      return theory_.constant(concrete(expr.type, names), {*expr.number});
    case Kind::Bytes:
      return theory_.constant(concrete(expr.type, names), ConstantValue::of_bytes(expr.bytes));
    case Kind::Name:
      return look_up(expr, names, moment);
    case Kind::Tuple:
      return Theory::record(&types::unit, number(0), operands_of(expr, names, moment));
    case Kind::Vector:
      return theory_.vector(concrete(expr.type, names), operands_of(expr, names, moment));
    case Kind::Call:
      return spec_call(expr, names, moment);
    case Kind::Block:
      return block(expr, names, moment);
    case Kind::If:
      return branch(term_of(expr[0], names, moment), moment, part(1),
                    part(expr.operands.size() - 1));
    case Kind::Match:
      return match(expr, 1, part(0)(moment), names, moment);
    case Kind::Binary:
      return binary(expr, names, moment);
    case Kind::Not:
      return truth_of(!term_of(expr[0], names, moment));
    case Kind::Negate:
      return Theory::scalar(&types::number, number(0) - term_of(expr[0], names, moment));
    case Kind::Cast:
      return Theory::scalar(concrete(expr.type, names), term_of(expr[0], names, moment));
    case Kind::Borrow:
    case Kind::Deref:
    case Kind::Move:
    case Kind::Copy:
    case Kind::Annotate:
      return part(0)(moment);
    case Kind::Field: {
      const Symbolic owner = part(0)(moment);
      return theory_.get(owner, {theory_.slots_named(owner->type, expr.name.text())});
    }
    case Kind::Index:
      return index(expr, names, moment);
    case Kind::Is: {
      const Term variant = part(0)(moment)->term;
      Term any = truth(false);
      for (const Expr* one : expr.operands.subspan(1)) {
        any = any || smt::equal(variant, number(one->index));
      }
      return truth_of(any);
    }
    case Kind::Quantifier:
      return quantifier(expr, names, moment);
    case Kind::Abort:
      return theory_.unspecified(concrete(expr.type, names));
    default:
      throw Unsupported("such an expression in a spec");
  }
}

std::string Encoder::ghost_of(const Expr& expr, const Names& names) {
  return name_of({expr.item->member, concrete(expr.type_arguments, names),
                  concrete(expr.type, names), *expr.item});
}

const Encoder::Names* Encoder::binder_of(std::string_view name, const Names* names) {
  while (names != nullptr && names->name != name) {
    names = names->outer;
  }
  return names;
}

Symbolic Encoder::look_up(const Expr& expr, const Names& names, const Moment& moment) {
  if (expr.item != nullptr) {
    library_.require_sound(*expr.item->module, *expr.item->block);
    return memory(ghost_of(expr, names), *moment.now);
  }
  if (expr.constant != nullptr && expr.constant->value) {
    return theory_.constant(expr.constant->type, *expr.constant->value);
  }
  if (const Names* binder =
          expr.function == nullptr ? binder_of(expr.path->last(), &names) : nullptr) {
    return binder->binding(moment);
  }
  if (expr.is_local() && names.spec != nullptr && expr.index < names.spec->registers.size()) {
    if (const auto reg = names.spec->registers[expr.index]) {
      const auto& lent = binder_of({}, &names)->lent;
      const auto held = moment.after == nullptr ? lent.find(names.base + *reg) : lent.end();
      return held != lent.end()
                 ? held->second
                 : value_of(root_of({.cell = names.base + *reg}, *moment.now), *moment.now);
    }
  }
  if (expr.span.text() == "EXECUTION_FAILURE") {
    return Theory::scalar(&types::number, number(-1));
  }
  throw Unsupported(fmt::format("`{}` in a spec", expr.span));
}

/// Dividing by zero gives some number, and only a shift keeps to the width of a type.
Term Encoder::spec_arithmetic(Operator op, Term left, Term right, const Type* type) {
  const bool is_sized = type->is(Type::Kind::Integer) && !is_signed(type->width);
  const Term result = theory_.compute(op, left, right, 256);
  if (op == Operator::Divide || op == Operator::Remainder) {
    const Term by_zero = smt::equal(right, number(0));
    return by_zero.is_false() ? result
                              : choice(by_zero,
                                       theory_.terms().apply(
                                           fmt::format("{} by 0", move::name_of(op)), {}, {left}),
                                       result);
  }
  return op == Operator::ShiftLeft && is_sized
             ? theory_.compute(Operator::Remainder, result,
                               number(smt::power_of_two(bits_of(type->width))), 256)
             : result;
}

Symbolic Encoder::binary(const Expr& expr, const Names& names, const Moment& moment) {
  const Operator op = expr.op;
  if (is_comparison(op)) {
    const std::vector<Symbolic> sides = operands_of(expr, names, moment);
    return truth_of(compare(op, sides[0], sides[1]));
  }
  const Symbolic first = evaluate(expr[0], names, moment);
  const Term left = first->term;
  if (op == Operator::And || op == Operator::Or || op == Operator::Implies) {
    const Term goes_on = op == Operator::Or ? !left : left;
    const Term right = term_of(expr[1], names, moment.under(goes_on));
    return truth_of(op == Operator::And ? left && right : implies(goes_on, right));
  }
  const Symbolic second = evaluate(expr[1], names, moment);
  if (op == Operator::Range) {
    return Theory::record(&types::range, number(0), {first, second});
  }
  return op == Operator::Iff
             ? truth_of(smt::equal(left, second->term))
             : Theory::scalar(&types::number, spec_arithmetic(op, left, second->term,
                                                              concrete(expr[0].type, names)));
}

Symbolic Encoder::block(const Expr& expr, const Names& names, const Moment& moment) {
  const Names* inner = &names;
  for (const Expr* statement : expr.operands.first(expr.operands.size() - 1)) {
    if (statement->kind != Kind::Let || statement->operands.empty()) {
      throw Unsupported("a statement in a spec", statement->span);
    }
    Term matches = truth(true);
    inner = bind(inner, *statement->pattern, evaluate((*statement)[0], *inner, moment), matches);
  }
  return evaluate(*expr.operands.back(), *inner, moment);
}

Symbolic Encoder::branch(Term condition, const Moment& moment,
                         const std::function<Symbolic(const Moment&)>& if_true,
                         const std::function<Symbolic(const Moment&)>& if_false) {
  const Symbolic one = if_true(moment.under(condition));
  return theory_.choose(condition, one, if_false(moment.under(!condition)));
}

Symbolic Encoder::match(const Expr& expr, std::size_t arm, const Symbolic& subject,
                        const Names& names, const Moment& moment) {
  if (arm >= expr.operands.size()) {
    return theory_.unspecified(concrete(expr.type, names));
  }
  Term matches = truth(true);
  const Names& inner = *bind(&names, *expr[arm].pattern, subject, matches);
  matches =
      expr[arm].operands.size() > 1 ? matches && term_of(expr[arm][1], inner, moment) : matches;
  return branch(
      matches, moment, [&](const Moment& then) { return evaluate(expr[arm][0], inner, then); },
      [&](const Moment& otherwise) { return match(expr, arm + 1, subject, names, otherwise); });
}

Symbolic Encoder::construct(const Expr& expr, const Names& names, const Moment& moment) {
  const std::vector<Symbolic> written = operands_of(expr, names, moment);
  std::vector<Symbolic> fields = written;
  for (std::size_t at = 0; at < expr.labels.size(); ++at) {
    fields[expr.structure->variants[expr.index].offset_of(expr.labels[at].text()).value_or(0)] =
        written[at];
  }
  return theory_.pack(concrete(expr.type, names), expr.index, fields);
}

Symbolic Encoder::index(const Expr& expr, const Names& names, const Moment& moment) {
  const Symbolic key = evaluate(expr[1], names, moment);
  if (expr.meaning == Expr::Meaning::Resource) {
    return resource(concrete(expr.type_arguments[0], names), key->term, *moment.now).value;
  }
  const Symbolic vector = evaluate(expr[0], names, moment);
  return key->fields.empty() ? theory_.at(vector, key->term)
                             : theory_.slice(vector, key->fields[0]->term, key->fields[1]->term);
}

}  // namespace assay::move::proof
