// Operators, structs and places.
#include <algorithm>

#include "lang/move/compile/lowering.h"

namespace assay::move {
namespace {

using Form = Expr::Kind;

/// Inline functions can double the code at each level.
constexpr std::size_t most_expressions = 1'000'000;
constexpr int deepest_nesting = 2000;

/// Whether it hands its targets on to the expressions within.
bool is_transparent(const Expr& expr) {
  return expr.kind == Form::Block || expr.kind == Form::If || expr.kind == Form::Match ||
         expr.kind == Form::Tuple || expr.kind == Form::Annotate;
}

/// `(*r).f` is a field of a copy, so `*r` is not among these.
bool is_place(const Expr& expr) {
  return expr.kind == Form::Annotate
             ? is_place(expr[0])
             : expr.is_local() || expr.kind == Form::Field || expr.kind == Form::Index;
}

}  // namespace

void Lowering::into(const Expr& expr, const Registers& targets) {
  const Nesting nesting(depth_);
  if (++work_ > most_expressions || depth_ > deepest_nesting) {
    diagnostics_.error(
        function_.name,
        "with its inline calls, `{}` is past the limit of {} expressions or {} levels",
        function_.name, most_expressions, deepest_nesting);
    throw Abandoned();
  }
  const Types types = flattened(expr.type);
  const bool freezes = !is_transparent(expr) && !expr.is_local() &&
                       !std::ranges::equal(types, targets, [&](const Type* type, Register target) {
                         return type->is_mutable() == type_of(target)->is_mutable();
                       });
  if (!freezes) {
    compute(expr, targets);
    return;
  }
  const Registers results = temporaries(concrete(expr.type));
  compute(expr, results);
  for (std::size_t at = 0; at < std::min(targets.size(), results.size()); ++at) {
    assign(expr.span, targets[at], results[at]);
  }
}

void Lowering::compute(const Expr& expr, const Registers& targets) {
  if (expr.meaning == Expr::Meaning::Constructor) {
    return construct(expr, targets[0]);
  }
  const auto operation = [&](Kind kind) { add(kind, expr.span, targets, operands(expr.operands)); };
  switch (expr.kind) {
    case Form::Number:
    case Form::Boolean:
    case Form::Address:
      return constant(expr.span, targets[0], {*expr.number});
    case Form::Bytes:
      return constant(expr.span, targets[0], ConstantValue::of_bytes(expr.bytes));
    case Form::Name:
      return name(expr, targets[0]);
    case Form::Vector:
      return operation(Kind::Pack);
    case Form::Not:
      return operation(Kind::Not);
    case Form::Negate:
      return operation(Kind::Negate);
    case Form::Cast:
      return operation(Kind::Cast);
    case Form::Copy:
      return operation(Kind::Copy);
    case Form::Move:
      return operation(Kind::Move);
    case Form::Binary:
      return binary(expr, targets[0]);
    case Form::Assign:
      return assignment(expr);
    case Form::Annotate:
      return into(expr[0], targets);
    case Form::Call:
      return call(expr, targets);
    case Form::Invoke:
      return invoke(expr, targets);
    case Form::Lambda:
      return function_value(expr, targets[0]);
    case Form::Borrow:
      return assign(expr.span, targets[0], borrow(expr[0], expr.is_mutable, expr.span));
    case Form::Field:
    case Form::Index:
      add(Kind::Read, expr.span, targets, {borrow(expr, false, expr.span)});
      return;
    case Form::Deref:
      return expr[0].kind == Form::Borrow ? into(expr[0][0], targets) : operation(Kind::Read);
    case Form::Tuple:
      for (std::size_t at = 0; at < expr.operands.size(); ++at) {
        into(expr[at], {targets[at]});
      }
      return;
    default:
      return control(expr, targets);
  }
}

Register Lowering::value(const Expr& expr, bool kept, const Type* wanted) {
  const bool freezes = wanted != nullptr && expr.type->is_mutable() && !wanted->is_mutable();
  if (expr.is_local() && !kept && !freezes) {
    if (const Variable& variable = frame_->variables[expr.index];
        !variable.is_indirect && variable.lambda == nullptr) {
      return variable.reg;
    }
  }
  const Type* type = concrete(expr.type);
  const Register result = freezes ? reference_to(type->element(), false) : temporary(type);
  into(expr, {result});
  return result;
}

Lowering::Registers Lowering::operands(std::span<Expr* const> exprs, Types wanted) {
  Registers all;
  for (std::size_t at = 0; at < exprs.size(); ++at) {
    all.push_back(value(*exprs[at], at + 1 < exprs.size(), wanted.empty() ? nullptr : wanted[at]));
  }
  return all;
}

void Lowering::name(const Expr& expr, Register target) {
  if (expr.meaning == Expr::Meaning::Function) {
    return function_value(expr, target);
  }
  if (expr.meaning == Expr::Meaning::Constant) {
    return constant(expr.span, target, expr.constant->value.value_or(ConstantValue{}));
  }
  const Variable variable = frame_->variables[expr.index];
  if (variable.lambda != nullptr) {
    const Visit visit(*this, *variable.home);
    function_value(*variable.lambda, target);
  } else if (variable.is_indirect) {
    add(Kind::Read, expr.span, {target}, {variable.reg});
  } else {
    assign(expr.span, target, variable.reg);
  }
}

void Lowering::binary(const Expr& expr, Register target) {
  if (expr.op == Operator::And || expr.op == Operator::Or) {
    return truth_value(expr, target);
  }
  const Type* type = expr[0].type;
  Registers sources;
  if (expr.op >= Operator::Less && !type->is(Type::Kind::Integer) && !type->is_reference()) {
    // Ordering, unlike equality, does not consume its operands.
    sources.push_back(borrow(expr[0], false, expr[0].span));
    sources.push_back(borrow(expr[1], false, expr[1].span));
  } else {
    sources = operands(expr.operands, std::array{&types::unit, &types::unit});
  }
  add(is_comparison(expr.op) ? Kind::Compare : Kind::Arithmetic, expr.span, {target}, sources).op =
      expr.op;
}

/// Fields are evaluated in the order written.
void Lowering::construct(const Expr& expr, Register target) {
  require_access(*expr.structure, expr.span, "make a");
  const Registers written = operands(expr.operands);
  Registers fields = written;
  for (std::size_t at = 0; at < expr.labels.size(); ++at) {
    const Variant& variant = expr.structure->variants[expr.index];
    fields[variant.offset_of(expr.labels[at].text()).value_or(0)] = written[at];
  }
  add(Kind::Pack, expr.span, {target}, fields).index = expr.index;
}

/// The value is evaluated before the place.
void Lowering::assignment(const Expr& expr) {
  const Expr& place = expr[0];
  Register source = value(expr[1], expr.op != Operator::None && !place.is_local());
  const auto updated = [&](Register old) {
    const Register result = temporary(type_of(old));
    add(Kind::Arithmetic, expr.span, {result}, {old, source}).op = expr.op;
    return result;
  };
  if (place.is_local() && !frame_->variables[place.index].is_indirect) {
    const Register variable = frame_->variables[place.index].reg;
    return assign(expr.span, variable, updated(variable));
  }
  const Register reference =
      place.kind == Form::Deref ? value(place[0]) : borrow(place, true, place.span);
  require_mutable(reference, place.span);
  if (expr.op != Operator::None) {
    const Register old = temporary(concrete(place.type));
    add(Kind::Read, place.span, {old}, {reference});
    source = updated(old);
  }
  add(Kind::Write, expr.span, {}, {reference, source});
}

void Lowering::require_mutable(Register reference, Span where) {
  if (!type_of(reference)->is_mutable()) {
    diagnostics_.error(where, "this is reached through `{}`, so it cannot be changed",
                       describe(type_of(reference), function_.type_parameters));
  }
}

Register Lowering::borrow(const Expr& place, bool is_mutable, Span span) {
  const Nesting nesting(depth_);
  if (place.kind == Form::Annotate) {
    return borrow(place[0], is_mutable, span);
  }
  const Type* reference = model_.types().reference(concrete(place.type), is_mutable);
  if (place.kind == Form::Field) {
    const Register owner = through(place[0], is_mutable);
    return borrow_field(owner, place.name.text(), reference, span);
  }
  if (place.is_local() && frame_->variables[place.index].is_indirect) {
    const Register existing = frame_->variables[place.index].reg;
    if (is_mutable) {
      require_mutable(existing, span);
    }
    return existing;
  }
  if (place.kind == Form::Deref && place[0].type->is_mutable() == is_mutable) {
    return value(place[0]);
  }
  const Register result = temporary(reference);
  if (place.meaning == Expr::Meaning::Resource) {
    storage_step(Kind::BorrowGlobal, place, {result}, {value(place[1])});
  } else if (place.kind == Form::Index) {
    const Register vector = reference_to(concrete(place[0].type->dereferenced()), is_mutable);
    assign(place[0].span, vector,
           place[0].kind == Form::Deref ? borrow(place[0], is_mutable, place[0].span)
                                        : through(place[0], is_mutable));
    add(Kind::Element, span, {result}, {vector, value(place[1])});
  } else {
    add(Kind::BorrowLocal, span, {result}, {value(place)});
  }
  return result;
}

/// A reference to the struct or vector before a `.` or `[`, which may be a reference already.
Register Lowering::through(const Expr& owner, bool is_mutable) {
  Register reference = 0;
  if (owner.type->is_reference()) {
    reference = value(owner);
  } else if (is_place(owner)) {
    reference = borrow(owner, is_mutable, owner.span);
  } else {
    reference = reference_to(concrete(owner.type), is_mutable);
    add(Kind::BorrowLocal, owner.span, {reference}, {value(owner)});
  }
  if (is_mutable) {
    require_mutable(reference, owner.span);
  }
  return reference;
}

Register Lowering::borrow_field(Register owner, std::string_view field, const Type* reference,
                                Span span) {
  const Struct& structure = *type_of(owner)->element()->structure;
  require_access(structure, span, "use the fields of");
  const Register result = temporary(reference);
  Step& step = add(Kind::BorrowField, span, {result}, {owner});
  step.field = field;
  for (const Variant& variant : structure.variants) {
    const auto offset = variant.offset_of(field);
    step.index += offset.value_or(static_cast<std::uint32_t>(variant.fields.size()));
    if (offset) {
      break;
    }
  }
  return result;
}

}  // namespace assay::move
