// Calls, lambdas and function values.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "lang/move/check/checker.h"

namespace assay::move {
namespace {

using Kind = Type::Kind;

Expr::Meaning built_in_named(std::string_view name) {
  using enum Expr::Meaning;
  constexpr std::array<std::pair<std::string_view, Expr::Meaning>, 6> all{
      {{"borrow_global", BorrowGlobal},
       {"borrow_global_mut", BorrowGlobalMut},
       {"exists", Exists},
       {"move_from", MoveFrom},
       {"move_to", MoveTo},
       {"freeze", Freeze}}};
  const auto* found = std::ranges::find(all, name, [](auto row) { return row.first; });
  return found == all.end() ? None : found->second;
}

std::vector<const Type*> parameters_of(const Signature& function, Types arguments,
                                       TypeTable& table) {
  std::vector<const Type*> types;
  types.reserve(function.parameters.size());
  for (const Field& parameter : function.parameters) {
    types.push_back(table.substitute(parameter.type, arguments));
  }
  return types;
}

}  // namespace

Types Checker::type_arguments(const Path& path, std::size_t count) {
  std::vector<const Type*> types;
  for (const TypeSyntax* written : path.type_arguments.value_or(std::span<TypeSyntax*>())) {
    types.push_back(scope_.type(*written));
  }
  if (path.type_arguments && types.size() != count) {
    types.assign(count, error(path.span, "`{}` takes {}, but has {}", path.name(),
                              count_of(count, "type argument"), types.size()));
  }
  while (types.size() < count) {
    types.push_back(fresh());
  }
  return body_.arena.copy(types);
}

/// Lambdas go last, since the other arguments tell the types of their parameters.
void Checker::arguments(Expr& expr, std::size_t first, Types parameters) {
  const std::span<Expr*> given = expr.operands.subspan(first);
  if (given.size() != parameters.size()) {
    error(expr.span, "expected {}, but found {}", count_of(parameters.size(), "argument"),
          given.size());
  }
  for (const bool lambdas : {false, true}) {
    for (std::size_t at = 0; at < given.size(); ++at) {
      Expr& argument = *given[at];
      const Type* wanted = given.size() == parameters.size() ? parameters[at] : &types::error;
      if ((argument.kind == Expr::Kind::Lambda) != lambdas) {
        continue;
      }
      if (argument.type == nullptr) {
        infer(argument, wanted);
      }
      expect(argument.span, argument.type, wanted);
    }
  }
}

const Type* Checker::call(Expr& expr, const Type* hint) {
  const Path& path = *expr.path;
  const Scope::Found found = scope_.find(path);
  const Function* function = found.variant ? nullptr : found.member.function;
  const auto local = path.is_simple() ? find_local(path.last()) : std::nullopt;
  const Meaning built_in = path.is_simple() ? built_in_named(path.last()) : Meaning::None;
  // In a call, a function hides a variable of the same name.
  if (local && function == nullptr && built_in == Meaning::None) {
    std::vector<Expr*> operands{
        body_.arena.add(Expr{.kind = Expr::Kind::Name, .span = path.span, .path = expr.path})};
    std::ranges::copy(expr.operands, std::back_inserter(operands));
    expr.kind = Expr::Kind::Invoke;
    expr.operands = body_.arena.copy(operands);
    return invoke(expr);
  }
  if (function != nullptr) {
    return call(expr, *function);
  }
  if (built_in != Meaning::None) {
    expr.meaning = built_in;
    return storage_operation(expr);
  }
  if (found.member.structure != nullptr || names_variant(path, hint)) {
    return construct(expr, hint);
  }
  scope_.report_missing(path, found, "function");
  arguments(expr, 0, std::vector(expr.operands.size(), &types::error));
  return &types::error;
}

void Checker::use(Expr& expr, const Function& function) {
  expr.meaning = Meaning::Function;
  expr.function = &function;
  expr.type_arguments = type_arguments(*expr.path, function.type_parameters.size());
  if (!is_visible(function, module_) && !scope_.in_spec) {
    constexpr std::array who{"its module", "", "its module's friends", "its package and address"};
    body_.diagnostics
        .error(expr.path->name(), "`{}` is visible only to {}", full_name(function),
               who.at(static_cast<std::size_t>(function.visibility)))
        .note(function.name, "declared here");
  }
}

const Type* Checker::call(Expr& expr, const Function& function) {
  use(expr, function);
  arguments(expr, 0, parameters_of(function, expr.type_arguments, types_));
  return types_.substitute(function.result, expr.type_arguments);
}

const Type* Checker::storage_operation(Expr& expr) {
  expr.type_arguments = type_arguments(*expr.path, 1);
  const Type* subject = expr.type_arguments[0];
  if (expr.meaning == Meaning::MoveTo) {
    arguments(expr, 0, std::array{types_.reference(&types::signer, false), subject});
    return &types::unit;
  }
  arguments(expr, 0,
            std::array{expr.meaning == Meaning::Freeze ? types_.reference(subject, true)
                                                       : &types::address});
  switch (expr.meaning) {
    case Meaning::Exists:
      return &types::boolean;
    case Meaning::MoveFrom:
      return subject;
    default:
      return types_.reference(subject, expr.meaning == Meaning::BorrowGlobalMut);
  }
}

const Type* Checker::method(Expr& expr) {
  const Type* receiver = infer(expr[0]);
  if (inference_.is_open(head(receiver)->dereferenced())) {
    resume_waiting();
  }
  // If the function must wait, its arguments still need the variables now in scope.
  if (const Type* target = head(head(receiver)->dereferenced());
      inference_.is_open(target) || target->is(Kind::Error)) {
    for (Expr* argument : expr.operands.subspan(1)) {
      infer(*argument, target->is(Kind::Error) ? target : nullptr);
    }
  }
  return derive(receiver, expr[0].span,
                [&expr, this](const Type* target) { return call_method(expr, target); });
}

/// Turns the method into a plain call, borrowing the receiver if the function wants that.
const Type* Checker::call_method(Expr& expr, const Type* receiver) {
  const Module* home = receiver->is(Kind::Struct)   ? receiver->structure->module
                       : receiver->is(Kind::Vector) ? model_.standard_module("vector")
                       : receiver->is(Kind::Signer) ? model_.standard_module("signer")
                                                    : nullptr;
  const Function* function = home == nullptr ? nullptr : home->member(expr.path->last()).function;
  if (function == nullptr || function->parameters.empty() ||
      function->parameters[0].name != "self") {
    return error(expr.path->span, "{} has no function `{}` whose first parameter is `self`",
                 show(receiver), expr.path->last());
  }
  const Type* self = function->parameters[0].type;
  if (self->is_reference() && !head(expr[0].type)->is_reference()) {
    expr.operands[0] =
        body_.arena.add(Expr{.kind = Expr::Kind::Borrow,
                             .is_mutable = self->is_mutable(),
                             .span = expr[0].span,
                             .operands = body_.arena.list({&expr[0]}),
                             .type = types_.reference(expr[0].type, self->is_mutable())});
    expressions_.push_back(&expr[0]);
  }
  expr.kind = Expr::Kind::Call;
  return call(expr, *function);
}

/// The function inside a struct such as `struct Work(|u64|u64)`; else null.
const Type* Checker::wrapped_function(const Type* type) {
  type = head(type);
  if (!type->is(Kind::Struct) || type->structure->is_enum || type->structure->is_native) {
    return nullptr;
  }
  const Variant& only = type->structure->variants[0];
  return only.is_positional && only.fields.size() == 1 && only.fields[0].type->is(Kind::Function)
             ? types_.substitute(only.fields[0].type, type->arguments)
             : nullptr;
}

const Type* Checker::invoke(Expr& expr) {
  const Type* callee = infer(expr[0]);
  if (inference_.is_open(callee)) {
    for (Expr* argument : expr.operands.subspan(1)) {
      infer(*argument);
    }
  }
  return derive(callee, expr[0].span, [&expr, this](const Type* type) {
    const Type* inner = wrapped_function(type);
    type = inner != nullptr ? inner : type;
    if (!type->is(Kind::Function) || head(expr[0].type)->is_reference()) {
      return error(expr[0].span, "this is {}, not a function", show(expr[0].type));
    }
    arguments(expr, 1, type->parameters());
    return type->result();
  });
}

/// The type of a new function value, whose abilities are whatever its uses ask for.
const Type* Checker::wrap(Expr& expr, const Type* function, const Type* hint) {
  const Type* open = inference_.fresh(Demand::Function, function);
  const Type* inner = hint == nullptr ? nullptr : wrapped_function(hint);
  if (inner == nullptr) {
    return open;
  }
  expect(expr.span, open, inner);
  return expr.wrapper = hint;
}

const Type* Checker::function_value(Expr& expr, const Function& function, const Type* hint) {
  require(Version::V2_2, expr.span, "function values");
  use(expr, function);
  if (function.is_inline) {
    return error(expr.span, "the inline function `{}` cannot be a value", function.name);
  }
  return wrap(expr,
              types_.function(parameters_of(function, expr.type_arguments, types_),
                              types_.substitute(function.result, expr.type_arguments), Copy | Drop),
              hint);
}

const Type* Checker::lambda(Expr& expr, const Type* hint) {
  const std::span<Pattern*> patterns = expr.pattern->items;
  const Type* wanted = hint == nullptr ? &types::unit : inference_.shape(hint);
  wanted = wrapped_function(wanted) != nullptr ? wrapped_function(wanted) : wanted;
  const bool guides = wanted->is(Kind::Function) && wanted->parameters().size() == patterns.size();
  const auto unknown = [&] { return wanted->is(Kind::Error) ? wanted : fresh(); };

  const std::size_t locals = visible_.size();
  expr.index = static_cast<std::uint32_t>(body_.locals.size());
  std::vector<const Type*> parameters;
  names_in_pattern_.clear();
  for (Pattern* pattern : patterns) {
    const Type* offered = guides ? wanted->parameters()[parameters.size()] : unknown();
    parameters.push_back(pattern->written != nullptr ? written_type(*pattern->written) : offered);
    expect(pattern->span, offered, parameters.back());
    match_part(*pattern, parameters.back(), true);
  }
  const Type* result = guides ? wanted->result() : unknown();
  const Type* outer_result = std::exchange(result_, result);
  std::vector<Loop> outer_loops = std::exchange(loops_, {});
  check(expr[0], result);
  loops_ = std::move(outer_loops);
  result_ = outer_result;
  leave_locals(locals);

  Abilities abilities = Copy | Drop;
  for (const std::uint32_t local : guides ? std::vector<std::uint32_t>() : captures_of(expr)) {
    abilities &= abilities_of(inference_.resolve(body_.locals[local].type), scope_.type_parameters);
  }
  return wrap(expr, types_.function(parameters, result, abilities), hint);
}

}  // namespace assay::move
