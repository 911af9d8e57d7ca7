// Literals, names, operators and places.
#include <algorithm>

#include "base/text.h"
#include "lang/move/check/checker.h"

namespace assay::move {

using Kind = Type::Kind;

const Type* Checker::number(Expr& expr) {
  if (expr.width) {
    return types::integer(*expr.width);
  }
  const Integer magnitude{expr.number->limbs};
  const Width least = fits(magnitude, Width::U64)    ? Width::U64
                      : fits(magnitude, Width::U128) ? Width::U128
                                                     : Width::U256;
  return inference_.fresh(expr.number->negative ? Demand::Signed : Demand::Integer,
                          types::integer(least));
}

const Type* Checker::address(Expr& expr) {
  expr.number = body_.arena.add(
      resolve_address(expr.name, *module_.package, body_.diagnostics).value_or(Integer{}));
  return &types::address;
}

const Type* Checker::name(Expr& expr, const Type* hint) {
  const Path& path = *expr.path;
  const auto without_type_arguments = [&](const Type* type) {
    return path.type_arguments ? error(expr.span, "`{}` takes no type arguments", path.name())
                               : type;
  };
  if (const auto local = path.is_simple() ? find_local(path.last()) : std::nullopt) {
    expr.meaning = Meaning::Local;
    expr.index = *local;
    return without_type_arguments(body_.locals[*local].type);
  }
  const Scope::Found found = scope_.find(path);
  if (const Constant* constant = found.variant ? nullptr : found.member.constant) {
    expr.meaning = Meaning::Constant;
    expr.constant = constant;
    return constant->module == &module_ || scope_.in_spec
               ? without_type_arguments(constant->type)
               : error(expr.span, "the constant `{}` is private to its module", path.name());
  }
  if (found.member.function != nullptr && !found.variant) {
    return function_value(expr, *found.member.function, hint);
  }
  if (found.member.structure != nullptr || names_variant(path, hint)) {
    return construct(expr, hint);
  }
  if (const Type* type = path.is_simple() ? built_in_constant(expr) : nullptr) {
    return type;
  }
  std::vector<std::string_view> locals;
  locals.reserve(visible_.size());
  for (const auto& [local, hidden] : visible_) {
    locals.push_back(body_.locals[local].name.text());
  }
  scope_.report_missing(path, found, "variable or constant", locals);
  return &types::error;
}

const Type* Checker::built_in_constant(Expr& expr) {
  const std::string_view name = expr.path->last();
  if (name == "__COMPILE_FOR_TESTING__" && model_.has(Version::V2_2)) {
    expr.kind = Expr::Kind::Boolean;
    expr.number = body_.arena.add(Integer::of(model_.dialect().with_tests ? 1 : 0));
    return &types::boolean;
  }
  const bool is_greatest = name.starts_with("MAX_");
  const auto width = is_greatest || name.starts_with("MIN_I")
                         ? width_named(lower_case(name.substr(4)))
                         : std::nullopt;
  if (!width || (!model_.has(Version::V2_3) && !scope_.in_spec)) {
    return nullptr;
  }
  expr.kind = Expr::Kind::Number;
  expr.number = body_.arena.add(is_greatest ? greatest(*width) : least(*width));
  return types::integer(*width);
}

const Type* Checker::tuple(Expr& expr, const Type* hint) {
  hint = hint == nullptr ? nullptr : head(hint);
  const bool guides =
      hint != nullptr && hint->is(Kind::Tuple) && hint->arguments.size() == expr.operands.size();
  std::vector<const Type*> items;
  for (Expr* item : expr.operands) {
    items.push_back(infer(*item, guides ? hint->arguments[items.size()] : nullptr));
  }
  return types_.tuple(items);
}

const Type* Checker::vector(Expr& expr, const Type* hint) {
  const Type* element = expr.written != nullptr ? written_type(*expr.written)
                        : hint != nullptr && head(hint)->is(Kind::Vector) ? head(hint)->element()
                                                                          : fresh();
  for (Expr* item : expr.operands) {
    check(*item, element);
  }
  return types_.vector(element);
}

const Type* Checker::binary(Expr& expr) {
  if (is_arithmetic(expr.op)) {
    return arithmetic(expr, infer(expr[0]));
  }
  if (is_comparison(expr.op)) {
    return comparison(expr);
  }
  if (expr.op != Operator::And && expr.op != Operator::Or) {
    return error(expr.name, "`{}` can stand only in a spec", expr.name);
  }
  check(expr[0], &types::boolean);
  check(expr[1], &types::boolean);
  return &types::boolean;
}

const Type* Checker::arithmetic(Expr& expr, const Type* left) {
  const std::size_t errors = body_.diagnostics.size();
  demand(expr[0], expr.op >= Operator::BitAnd ? Demand::Unsigned : Demand::Integer);
  const bool is_sound = body_.diagnostics.size() == errors;
  check(expr[1], is_shift(expr.op) ? types::integer(Width::U8) : is_sound ? left : &types::error);
  return is_sound ? left : &types::error;
}

const Type* Checker::comparison(Expr& expr) {
  const Type* left = infer(expr[0]);
  if (expr.op >= Operator::Less && !model_.has(Version::V2_2)) {
    demand(expr[0], Demand::Integer);
  }
  const Type* right = infer(expr[1], head(left)->is(Kind::Struct) ? left : nullptr);
  const bool are_references = head(left)->is_reference() && head(right)->is_reference();
  const bool agree = are_references
                         ? inference_.unify(head(left)->element(), head(right)->element())
                         : inference_.coerce(left, right) || inference_.coerce(right, left);
  if (!agree) {
    error(expr.span, "cannot compare {} with {}", show(left), show(right));
  }
  return &types::boolean;
}

const Type* Checker::assign(Expr& expr) {
  const Type* place = infer(expr[0]);
  if (expr[0].kind == Expr::Kind::Name && !expr[0].is_local() && !place->is(Kind::Error)) {
    error(expr[0].span, "`{}` is not a variable", expr[0].span);
  }
  if (expr.op == Operator::None) {
    check(expr[1], place);
  } else {
    arithmetic(expr, place);
  }
  return &types::unit;
}

const Type* Checker::borrow(Expr& expr) {
  const Type* target = infer(expr[0]);
  return head(target)->is_reference()
             ? error(expr.span, "this is {} already, and cannot be borrowed", show(target))
             : types_.reference(target, expr.is_mutable);
}

const Type* Checker::dereference(Expr& expr) {
  const auto target_of = [&expr, this](const Type* type) {
    return type->is_reference() || type->is(Kind::Error)
               ? type->dereferenced()
               : error(expr[0].span, "expected a reference, but found {}", show(type));
  };
  const Type* operand = infer(expr[0]);
  if (!inference_.is_open(operand)) {
    return target_of(head(operand));
  }
  const Type* result = fresh();
  when_known(operand, expr[0].span,
             [=, &expr, this](const Type* type) { expect(expr.span, target_of(type), result); });
  return result;
}

const Type* Checker::cast(Expr& expr) {
  infer(expr[0]);
  demand(expr[0], Demand::Integer);
  const Type* target = written_type(*expr.written);
  return target->is(Kind::Integer) || target->is(Kind::Number) || target->is(Kind::Error)
             ? target
             : error(expr.written->span, "only an integer type can follow `as`");
}

const Type* Checker::index(Expr& expr) {
  require(scope_.in_spec ? Version::V1 : Version::V2_0, expr.span, "indexing");
  const Path* path = expr[0].kind == Expr::Kind::Name ? expr[0].path : nullptr;
  const Scope::Found found = path == nullptr || (path->is_simple() && find_local(path->last()))
                                 ? Scope::Found{}
                                 : scope_.find(*path);
  if (const Struct* resource = found.variant ? nullptr : found.member.structure) {
    const Type* type =
        types_.structure(*resource, type_arguments(*path, resource->type_parameters.size()));
    expr.meaning = Meaning::Resource;
    expr.type_arguments = body_.arena.list({type});
    check(expr[1], &types::address);
    return type;
  }
  const Type* owner = infer(expr[0]);
  if (head(infer(expr[1]))->is(Kind::Range)) {
    return owner;
  }
  expect(expr[1].span, expr[1].type, types::integer(Width::U64));
  return derive(owner, expr[0].span, [&expr, this](const Type* type) {
    return type->is(Kind::Vector)
               ? type->element()
               : error(expr[0].span, "only a vector or a resource has an index, but this is {}",
                       show(type));
  });
}

const Type* Checker::field(Expr& expr) {
  return derive(infer(expr[0]), expr[0].span,
                [&expr, this](const Type* owner) { return field_of(expr, owner); });
}

const Type* Checker::field_of(Expr& expr, const Type* owner) {
  if (!owner->is(Kind::Struct)) {
    return error(expr.name, "{} has no fields", show(owner));
  }
  expr.structure = owner->structure;
  const Type* found = nullptr;
  std::vector<std::string_view> others;
  for (const Variant& variant : owner->structure->variants) {
    const auto offset = variant.offset_of(expr.name.text());
    if (offset && found != nullptr && variant.fields[*offset].type != found) {
      return error(expr.name, "the variants of {} give `{}` different types; use `match`",
                   show(owner), expr.name);
    }
    found = offset ? variant.fields[*offset].type : found;
  }
  if (found != nullptr) {
    return types_.substitute(found, owner->arguments);
  }
  for (const Variant& variant : owner->structure->variants) {
    std::ranges::transform(variant.fields, std::back_inserter(others), &Field::name);
  }
  body_.diagnostics.error(expr.name, "{} has no field `{}`", show(owner), expr.name).next_step =
      suggest_among(expr.name.text(), others);
  return &types::error;
}

}  // namespace assay::move
