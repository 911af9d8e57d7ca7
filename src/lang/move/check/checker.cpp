#include "lang/move/check/checker.h"

#include <algorithm>

namespace assay::move {
namespace {

using Kind = Expr::Kind;

/// Retrying more than this at each step would be quadratic. All are retried at the end.
constexpr std::size_t most_retried = 64;

}  // namespace

std::unique_ptr<Body> check_body(const Model& model, const Function& function, Span text) {
  auto body = std::make_unique<Body>();
  if (Expr* root = parse_body(text, model.dialect(), body->arena, body->diagnostics)) {
    Checker(model, *function.module, *body).run(function, *root);
  }
  return body;
}

Checker::Checker(const Model& model, const Module& module, Body& body)
    : model_(model),
      module_(module),
      body_(body),
      types_(model.types()),
      scope_(model, module, body.diagnostics),
      inference_(model.types()) {
  scope_.placeholder = [this](Span) { return fresh(); };
}

void Checker::run(const Signature& signature, Expr& root) {
  scope_.type_parameters = signature.type_parameters;
  result_ = signature.result;
  parameter_count_ = signature.parameters.size();
  try {
    for (const Field& parameter : signature.parameters) {
      declare(parameter.span, parameter.type);
    }
    check(root, result_);
    finish();
    if (body_.diagnostics.empty()) {
      check_inner_specs();
    }
  } catch (const TypeTooLarge&) {
    error(expressions_.empty() ? root.span : expressions_.back()->span,
          "a type here is past the limit of {} parts", most_type_nodes);
  }
  body_.root = body_.diagnostics.empty() ? &root : nullptr;
}

void Checker::check(Expr& expr, const Type* expected) {
  expect(expr.span, infer(expr, expected), expected);
}

const Type* Checker::infer(Expr& expr, const Type* hint) {
  hint = hint != nullptr && inference_.is_open(hint) ? nullptr : hint;
  const Type* special = scope_.in_spec ? spec_term(expr, hint) : nullptr;
  expr.type = special != nullptr ? special : dispatch(expr, hint);
  expressions_.push_back(&expr);
  return expr.type;
}

const Type* Checker::dispatch(Expr& expr, const Type* hint) {
  switch (expr.kind) {
    case Kind::Number:
      return number(expr);
    case Kind::Boolean:
      return &types::boolean;
    case Kind::Address:
      return address(expr);
    case Kind::Bytes:
      return types_.vector(types::integer(Width::U8));
    case Kind::Name:
      return name(expr, hint);
    case Kind::Tuple:
      return tuple(expr, hint);
    case Kind::Vector:
      return vector(expr, hint);
    case Kind::Pack:
      return construct(expr, hint);
    case Kind::Call:
      return call(expr, hint);
    case Kind::Method:
      return method(expr);
    case Kind::Invoke:
      return invoke(expr);
    case Kind::Lambda:
      return lambda(expr, hint);
    case Kind::Block:
      return block(expr, hint);
    case Kind::Let:
      return let(expr);
    case Kind::If:
      return branches(expr, hint);
    case Kind::While:
    case Kind::Loop:
    case Kind::For:
      return loop(expr);
    case Kind::Match:
      return match(expr, hint);
    case Kind::Break:
    case Kind::Continue:
      return jump(expr);
    case Kind::Assign:
      return assign(expr);
    case Kind::Binary:
      return binary(expr);
    case Kind::Borrow:
      return borrow(expr);
    case Kind::Deref:
      return dereference(expr);
    case Kind::Field:
      return field(expr);
    case Kind::Index:
      return index(expr);
    case Kind::Cast:
      return cast(expr);
    case Kind::Is:
      return variant_test(expr);
    case Kind::Spec:
      return inner_spec(expr.spec);
    case Kind::Return:
      check(expr[0], result_);
      return diverging();
    case Kind::Abort:
      check(expr[0], types::integer(Width::U64));
      return diverging();
    case Kind::Not:
      check(expr[0], &types::boolean);
      return &types::boolean;
    case Kind::Bind:
      match_pattern(*expr.pattern, infer(expr[0]), false);
      return &types::unit;
    case Kind::Assert:
      check(expr[0], &types::boolean);
      if (expr.operands.size() > 1) {
        check(expr[1], types::integer(Width::U64));
      }
      return &types::unit;
    case Kind::Negate:
      infer(expr[0]);
      demand(expr[0], Demand::Signed);
      return expr[0].type;
    case Kind::Move:
    case Kind::Copy:
      infer(expr[0]);
      return expr[0].is_local() || expr[0].type->is(Type::Kind::Error)
                 ? expr[0].type
                 : error(expr.span, "only a variable can follow `move` or `copy`");
    case Kind::Annotate: {
      const Type* type = written_type(*expr.written);
      check(expr[0], type);
      return type;
    }
    case Kind::Rest:
      return error(expr.span, "`..` can stand only in a pattern");
    default:
      return error(expr.span, "this can stand only in a spec");
  }
}

void Checker::expect(Span where, const Type* found, const Type* expected) {
  if (!inference_.coerce(found, expected)) {
    error(where, "expected {}, but found {}", show(expected), show(found));
  }
}

void Checker::demand(const Expr& expr, Demand demand) {
  if (!inference_.demand(expr.type, demand)) {
    error(expr.span, "expected {} integer, but found {}",
          demand == Demand::Signed     ? "a signed"
          : demand == Demand::Unsigned ? "an unsigned"
                                       : "an",
          show(expr.type));
  }
}

std::string Checker::show(const Type* type) {
  const Demand demand = inference_.demand_on(type);
  if (demand != Demand::Any && demand != Demand::Function) {
    return demand == Demand::Signed ? "a signed integer" : "an integer";
  }
  return fmt::format("`{}`", describe(inference_.resolve(type), scope_.type_parameters));
}

void Checker::require(Version version, Span span, std::string_view feature) {
  require_version(model_.dialect().version, version, span, feature, body_.diagnostics);
}

const Type* Checker::written_type(const TypeSyntax& written) {
  return written_.emplace_back(scope_.type(written), written.span).first;
}

void Checker::when_known(const Type* type, Span where, Step step) {
  if (inference_.is_open(type) && waiting_.size() <= most_retried) {
    resume_waiting();
  }
  if (inference_.is_open(type)) {
    waiting_.push_back({type, where, std::move(step)});
  } else {
    step(inference_.shape(type));
  }
}

const Type* Checker::derive(const Type* type, Span where,
                            const std::function<const Type*(const Type*)>& step) {
  const auto guarded = [step](const Type* known) {
    return known->is(Type::Kind::Error) ? known : step(known);
  };
  if (const Type* target = head(type)->dereferenced(); !inference_.is_open(target)) {
    return guarded(inference_.shape(target));
  }
  const Type* result = fresh();
  when_known(type, where, [=, this](const Type* outer) {
    when_known(outer->dereferenced(), where,
               [=, this](const Type* target) { expect(where, guarded(target), result); });
  });
  return result;
}

bool Checker::resume_waiting() {
  bool any = false;
  for (Waiting& one : std::exchange(waiting_, {})) {
    if (inference_.is_open(one.type)) {
      waiting_.push_back(std::move(one));
    } else {
      one.step(inference_.shape(one.type));
      any = true;
    }
  }
  return any;
}

void Checker::finish() {
  while (resume_waiting() || inference_.take_fallbacks()) {
  }
  if (body_.diagnostics.empty() && !waiting_.empty()) {
    error(waiting_.front().span, "cannot infer the type of this; annotate it");
  }
  if (!body_.diagnostics.empty()) {
    return;
  }
  for (Local& local : body_.locals) {
    local.type = settle(local.type, local.name);
    if (local.type->is(Type::Kind::Tuple)) {
      error(local.name, "a variable holds one value, but this would be {}", show(local.type));
    }
  }
  for (Pattern* pattern : patterns_) {
    pattern->type = settle(pattern->type, pattern->span);
    if (pattern->is_struct()) {
      check_type(pattern->type, pattern->span, scope_.type_parameters, body_.diagnostics);
    } else if (pattern->kind == Pattern::Kind::Wildcard && pattern->type->is(Type::Kind::Tuple)) {
      error(pattern->span, "`_` stands for one value, but this is {}", show(pattern->type));
    }
  }
  for (const auto& [type, span] : written_) {
    check_type(settle(type, span), span, scope_.type_parameters, body_.diagnostics);
  }
  for (Expr* expr : expressions_) {
    finish(*expr);
  }
}

const Type* Checker::settle(const Type* type, Span where) {
  type = inference_.resolve(type);
  if (type->has_variable && body_.diagnostics.empty()) {
    body_.diagnostics.error(where, "cannot infer all of the type {}", show(type)).next_step =
        "annotate it, or give type arguments";
  }
  return type;
}

void Checker::finish(Expr& expr) {
  expr.type = settle(expr.type, expr.span);
  expr.wrapper = expr.wrapper == nullptr ? nullptr : expr.type;
  const std::span<const Type*> arguments = body_.arena.copy(expr.type_arguments);
  static constexpr TypeParameter resource{.constraints = Key};
  static constexpr TypeParameter any{};
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    arguments[at] = settle(arguments[at], expr.span);
    const TypeParameter& parameter = expr.function != nullptr ? expr.function->type_parameters[at]
                                     : expr.meaning == Meaning::Freeze ? any
                                                                       : resource;
    check_type_argument(arguments[at], parameter, expr.span, scope_.type_parameters,
                        body_.diagnostics);
  }
  expr.type_arguments = arguments;
  if (expr.kind == Kind::Number && expr.type->is(Type::Kind::Integer) &&
      !fits(*expr.number, expr.type->width)) {
    error(expr.span, "this number does not fit in {}", show(expr.type));
  } else if (expr.meaning == Meaning::Constructor || expr.kind == Kind::Vector ||
             expr.kind == Kind::Tuple || expr.kind == Kind::Borrow) {
    check_type(expr.type, expr.span, scope_.type_parameters, body_.diagnostics);
  } else if (expr.kind == Kind::Binary && expr[0].type->is(Type::Kind::Tuple)) {
    error(expr.span, "{} cannot be compared", show(expr[0].type));
  } else if (expr.kind == Kind::Match && body_.diagnostics.empty()) {
    check_coverage(expr, body_.diagnostics);
  }
}

}  // namespace assay::move
