// Blocks, branches and loops.
#include <algorithm>

#include "lang/move/check/checker.h"

namespace assay::move {

using Kind = Expr::Kind;

const Type* Checker::block(Expr& expr, const Type* hint) {
  const std::size_t aliases = scope_.enter(expr.uses);
  const std::size_t locals = visible_.size();
  for (Expr* statement : expr.operands.first(expr.operands.size() - 1)) {
    infer(*statement);
  }
  const Type* type = alternative(*expr.operands.back(), hint, nullptr);
  leave_locals(locals);
  scope_.leave(aliases);
  return type;
}

const Type* Checker::let(Expr& expr) {
  const Type* type = expr.written != nullptr ? written_type(*expr.written) : nullptr;
  if (expr.operands.empty()) {
    type = type == nullptr ? fresh() : type;
  } else if (type == nullptr) {
    type = infer(expr[0]);
  } else {
    check(expr[0], type);
  }
  match_pattern(*expr.pattern, type, true);
  return &types::unit;
}

/// One of several expressions that give a value, whose common type is returned.
const Type* Checker::alternative(Expr& expr, const Type* hint, const Type* so_far) {
  if (hint != nullptr) {
    check(expr, hint);
    return hint;
  }
  const Type* type = infer(expr);
  if (so_far == nullptr) {
    return type;
  }
  const Type* one = head(type);
  const Type* other = head(so_far);
  if (one->is(Type::Kind::Tuple) && other->is(Type::Kind::Tuple) &&
      one->arguments.size() == other->arguments.size()) {
    std::vector<const Type*> items(one->arguments.size());
    for (std::size_t at = 0; at < items.size(); ++at) {
      items[at] =
          (head(one->arguments[at])->is(Type::Kind::Reference) ? one : other)->arguments[at];
    }
    other = types_.tuple(items);
    expect(expr.span, so_far, other);
  } else if (!inference_.coerce(type, so_far) && inference_.coerce(so_far, type)) {
    return type;
  }
  expect(expr.span, type, other);
  return other;
}

const Type* Checker::branches(Expr& expr, const Type* hint) {
  check(expr[0], &types::boolean);
  if (expr.operands.size() == 2) {
    check(expr[1], &types::unit);
    return &types::unit;
  }
  return alternative(expr[2], hint, alternative(expr[1], hint, nullptr));
}

const Type* Checker::loop(Expr& expr) {
  const std::string_view label = expr.name.text();
  if (expr.name && std::ranges::count(loops_, label, &Loop::label) > 0) {
    error(expr.name, "an outer loop has the label {} too", label);
  }
  const std::size_t locals = visible_.size();
  if (expr.kind == Kind::For) {
    const Type* counter = infer(expr[0]);
    demand(expr[0], Demand::Integer);
    if (expr.pattern->span.text() == "_") {
      require(Version::V2_2, expr.pattern->span, "`for (_ in ...)`");
    }
    match_pattern(*expr.pattern, counter, true);
    check(expr[1], counter);
  }
  inner_spec(expr.spec);
  loops_.push_back({label});
  if (expr.kind == Kind::While) {
    check(expr[0], &types::boolean);
  }
  check(*expr.operands.back(), &types::unit);
  const bool ends = expr.kind != Kind::Loop || loops_.back().has_exit;
  loops_.pop_back();
  leave_locals(locals);
  return ends ? &types::unit : diverging();
}

const Type* Checker::jump(Expr& expr) {
  const auto target =
      expr.name ? std::ranges::find(loops_.rbegin(), loops_.rend(), expr.name.text(), &Loop::label)
                : loops_.rbegin();
  if (target == loops_.rend()) {
    return expr.name ? error(expr.name, "no enclosing loop has the label {}", expr.name)
                     : error(expr.span, "`{}` is not within a loop", expr.span);
  }
  expr.index = static_cast<std::uint32_t>(target - loops_.rbegin());
  target->has_exit = target->has_exit || expr.kind == Kind::Break;
  return diverging();
}

const Type* Checker::match(Expr& expr, const Type* hint) {
  const Type* subject = infer(expr[0]);
  const Type* type = nullptr;
  for (Expr* arm : expr.operands.subspan(1)) {
    const std::size_t locals = visible_.size();
    match_pattern(*arm->pattern, subject, true);
    if (arm->operands.size() > 1) {
      check((*arm)[1], &types::boolean);
    }
    type = alternative((*arm)[0], hint, type);
    leave_locals(locals);
  }
  return type == nullptr ? diverging() : type;
}

}  // namespace assay::move
