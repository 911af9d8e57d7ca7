// Calls, storage, inline expansion and closures.
#include <algorithm>

#include "lang/move/compile/lowering.h"

namespace assay::move {
namespace {

using Meaning = Expr::Meaning;

/// The fixed arguments of a closure are bits of a word.
constexpr std::size_t most_captures = 63;

/// The step that stands for a call. `vector::empty` packs nothing.
Step::Kind step_for(const Function& function) {
  using enum Step::Kind;
  struct Operation {
    std::string_view name;
    Step::Kind kind;
    std::string_view signature;
  };
  constexpr std::array<Operation, 8> operations{{
      {"empty", Pack, "vector<_>"},
      {"length", Length, "&vector<_>,u64"},
      {"borrow", Element, "&vector<_>,u64,&_"},
      {"borrow_mut", Element, "&mut vector<_>,u64,&mut _"},
      {"push_back", Push, "&mut vector<_>,_,()"},
      {"pop_back", Pop, "&mut vector<_>,_"},
      {"swap", Swap, "&mut vector<_>,u64,u64,()"},
      {"destroy_empty", DestroyEmpty, "vector<_>,()"},
  }};
  if (!function.is_native || !function.module->is_standard("vector") ||
      function.type_parameters.size() != 1) {
    return Call;
  }
  std::string signature;
  for (const Field& parameter : function.parameters) {
    signature += describe(parameter.type) + ',';
  }
  const auto* found = std::ranges::find(operations, function.name.text(), &Operation::name);
  return found != operations.end() && found->signature == signature + describe(function.result)
             ? found->kind
             : Call;
}

}  // namespace

void Lowering::require_visible(const Expr& call) {
  if (!is_visible(*call.function, *function_.module)) {
    diagnostics_
        .error(flow_->expansions[frame_->expansion].call,
               "this inline call brings in a use of `{}`, which is not visible here",
               full_name(*call.function))
        .note(call.span, "it is used here");
  }
}

void Lowering::call(const Expr& expr, const Registers& targets) {
  if (expr.function == nullptr) {
    return storage(expr, targets);
  }
  if (expr.function->is_inline) {
    return expand(expr, targets);
  }
  require_visible(expr);
  boost::container::small_vector<const Type*, 8> wanted;
  std::ranges::transform(expr.function->parameters, std::back_inserter(wanted), &Field::type);
  const Registers sources = operands(expr.operands, {wanted.data(), wanted.size()});
  Step& step = add(step_for(*expr.function), expr.span, targets, sources);
  step.function = expr.function;
  step.types = concrete(expr.type_arguments);
}

void Lowering::storage(const Expr& expr, const Registers& targets) {
  if (expr.meaning == Meaning::Freeze) {
    add(Kind::Freeze, expr.span, targets, {value(expr[0])});
    return;
  }
  const Kind kind = expr.meaning == Meaning::Exists     ? Kind::Exists
                    : expr.meaning == Meaning::MoveFrom ? Kind::MoveFrom
                    : expr.meaning == Meaning::MoveTo   ? Kind::MoveTo
                                                        : Kind::BorrowGlobal;
  storage_step(kind, expr, targets,
               operands(expr.operands, std::array{&types::unit, &types::unit}));
}

Step& Lowering::storage_step(Kind kind, const Expr& expr, const Registers& targets,
                             const Registers& sources) {
  Step& step = add(kind, expr.span, targets, sources);
  step.types = concrete(expr.type_arguments);
  if (step.types[0]->is(Type::Kind::Struct)) {
    require_home(*step.types[0]->structure, expr.span, "use the storage of");
  } else {
    diagnostics_.error(expr.span, "storage holds this module's structs, but this is `{}`",
                       describe(step.types[0], function_.type_parameters));
  }
  return step;
}

Lowering::Variable Lowering::inline_argument(const Expr& argument, const Type* type, Span name) {
  if (argument.kind == Expr::Kind::Lambda) {
    return {.lambda = &argument, .home = frame_};
  }
  if (argument.is_local() && frame_->variables[argument.index].lambda != nullptr) {
    require_version(model_.dialect().version, Version::V2_2, argument.span,
                    "passing a lambda on by name", diagnostics_);
    return frame_->variables[argument.index];
  }
  // The body may call it any number of times, so it keeps the abilities that it has.
  if (type->is(Type::Kind::Function)) {
    const bool is_named = argument.kind == Expr::Kind::Name && argument.function != nullptr;
    const Abilities own = is_named ? Abilities{Copy | Drop} : concrete(argument.type)->abilities;
    type = model_.types().function(type->parameters(), type->result(), type->abilities | own);
  }
  const Register reg = temporary(type, name);
  into(argument, {reg});
  return {reg};
}

void Lowering::expand(const Expr& expr, const Registers& targets) {
  const Function& callee = *expr.function;
  for (const Frame* open = frame_; open != nullptr; open = open->caller) {
    if (open->function == &callee) {
      diagnostics_.error(expr.span, "the inline function `{}` calls itself", callee.name);
      throw Abandoned();
    }
  }
  Frame frame{&callee, &body_of(callee), frame_};
  frame.type_arguments = concrete(expr.type_arguments);
  frame.variables.resize(frame.body->locals.size());
  for (std::size_t at = 0; at < callee.parameters.size(); ++at) {
    const Field& parameter = callee.parameters[at];
    frame.variables[at] = inline_argument(
        expr[at], model_.types().substitute(parameter.type, frame.type_arguments), parameter.span);
  }
  add(Kind::Nothing, expr.span, {}, {});
  frame.expansion = static_cast<std::uint32_t>(flow_->expansions.size());
  flow_->expansions.push_back({&callee, expr.span, frame_->expansion});
  const Visit visit(*this, frame);
  into(*frame.body->root, targets);
}

void Lowering::invoke(const Expr& expr, const Registers& targets) {
  const std::span<Expr* const> arguments = expr.operands.subspan(1);
  const Variable callee = expr[0].is_local() ? frame_->variables[expr[0].index] : Variable{};
  if (callee.lambda != nullptr) {
    const std::span<Pattern*> parameters = callee.lambda->pattern->items;
    Registers values;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      values.push_back(
          temporary(model_.types().substitute(parameters[at]->type, callee.home->type_arguments)));
      into(*arguments[at], {values.back()});
    }
    const Visit visit(*this, *callee.home);
    for (std::size_t at = 0; at < values.size(); ++at) {
      bind(*parameters[at], values[at], Binding::Declare);
    }
    return into((*callee.lambda)[0], targets);
  }
  require_version(model_.dialect().version, Version::V2_2, expr.span, "function values",
                  diagnostics_);
  const Type* type = concrete(expr[0].type);
  const Struct* wrapper = type->structure;
  if (wrapper != nullptr) {
    type = model_.types().substitute(wrapper->variants[0].fields[0].type, type->arguments);
  }
  Registers sources;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    sources.push_back(value(*arguments[at], true, type->arguments[at]));
  }
  sources.push_back(value(expr[0]));
  if (wrapper != nullptr) {
    const Register wrapped = std::exchange(sources.back(), temporary(type));
    add(Kind::Unpack, expr[0].span, {sources.back()}, {wrapped});
  }
  add(Kind::CallClosure, expr.span, targets, sources);
}

void Lowering::function_value(const Expr& expr, Register target) {
  if (expr.wrapper == nullptr) {
    return closure(expr, target);
  }
  const Type* type = concrete(expr.wrapper);
  const Register inner = temporary(
      model_.types().substitute(type->structure->variants[0].fields[0].type, type->arguments));
  closure(expr, inner);
  add(Kind::Pack, expr.span, {target}, {inner});
}

void Lowering::closure(const Expr& expr, Register target) {
  require_version(model_.dialect().version, Version::V2_2, expr.span, "function values",
                  diagnostics_);
  const bool is_lambda = expr.kind == Expr::Kind::Lambda;
  const auto fixed = is_lambda ? fixed_arguments(expr) : std::optional<std::uint64_t>(0);
  if (!fixed) {
    return lift(expr, target);
  }
  const Expr& named = is_lambda ? expr[0] : expr;
  require_visible(named);
  Registers sources;
  for (std::size_t at = 0; at < named.operands.size(); ++at) {
    if ((*fixed >> at & 1) != 0) {
      sources.push_back(value(named[at], true));
    }
  }
  Step& step = add(Kind::Closure, expr.span, {target}, sources);
  if (step_for(*named.function) == Kind::Call) {
    step.function = named.function;
    step.types = concrete(named.type_arguments);
  } else {
    step.index = static_cast<std::uint32_t>(flow_->lambdas.size());
    flow_->lambdas.push_back(lift_operation(named));
  }
  step.fixed = *fixed;
  require_abilities(step, is_persistent(*named.function) ? Copy | Drop | Store : Copy | Drop);
}

/// A vector operation is an instruction, so as a value it needs a function around it.
std::unique_ptr<Flow> Lowering::lift_operation(const Expr& named) {
  Lowering inner(model_, function_, body_of_, diagnostics_);
  Frame frame{frame_->function, frame_->body};
  frame.type_arguments = frame_->type_arguments;
  inner.frame_ = &frame;
  const Types arguments = inner.concrete(named.type_arguments);
  Registers parameters;
  for (const Field& parameter : named.function->parameters) {
    parameters.push_back(inner.temporary(model_.types().substitute(parameter.type, arguments)));
  }
  inner.flow_->parameter_count = parameters.size();
  inner.flow_->span = named.span;
  const Registers results =
      inner.temporaries(model_.types().substitute(named.function->result, arguments));
  Step& step = inner.add(step_for(*named.function), named.span, results, parameters);
  step.function = named.function;
  step.types = arguments;
  inner.add(Kind::Return, named.span, {}, results);
  return std::move(inner.flow_);
}

/// Makes the lambda a function of its own, whose first parameters are what it captures.
void Lowering::lift(const Expr& lambda, Register target) {
  const std::vector<std::uint32_t> captures = captures_of(lambda);
  if (captures.size() > most_captures) {
    diagnostics_.error(lambda.span, "this is past the limit of {} captures", most_captures);
    throw Abandoned();
  }
  Lowering inner(model_, function_, body_of_, diagnostics_);
  Frame frame = *frame_;
  frame.expansion = 0;
  inner.frame_ = &frame;
  inner.depth_ = depth_;
  inner.work_ = work_ + frame.variables.size();
  Registers sources;
  for (const std::uint32_t local : captures) {
    const Local& captured = frame.body->locals[local];
    sources.push_back(value({.kind = Expr::Kind::Name,
                             .meaning = Meaning::Local,
                             .index = local,
                             .span = lambda.span,
                             .type = captured.type}));
    frame.variables[local] = {inner.temporary(type_of(sources.back()), captured.name)};
  }
  const Type* type = type_of(target);
  Registers parameters;
  for (const Type* parameter : type->parameters()) {
    parameters.push_back(inner.temporary(parameter));
  }
  inner.flow_->parameter_count = inner.flow_->registers.size();
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    inner.bind(*lambda.pattern->items[at], parameters[at], Binding::Declare);
  }
  const Flow& lifted = *flow_->lambdas.emplace_back(inner.finish(lambda[0], type->result()));
  work_ = inner.work_;
  for (const Step& step : lifted.blocks | std::views::transform(&Block::steps) | std::views::join) {
    if (!step.targets.empty() && step.targets[0].reg < captures.size()) {
      diagnostics_.error(step.span, "a lambda cannot assign a variable that it captures");
    }
  }
  Step& step = add(Kind::Closure, lambda.span, {target}, sources);
  step.index = static_cast<std::uint32_t>(flow_->lambdas.size() - 1);
  step.fixed = (std::uint64_t{1} << captures.size()) - 1;
  require_abilities(step, Copy | Drop);
}

void Lowering::require_abilities(const Step& closure, Abilities most) {
  for (const Operand& source : closure.sources) {
    if (type_of(source.reg)->is_reference()) {
      diagnostics_.error(closure.span, "a function value cannot capture a reference");
    }
    most &= abilities_of(type_of(source.reg), function_.type_parameters);
  }
  if (const auto missing =
          static_cast<Abilities>(type_of(closure.targets[0].reg)->abilities & ~most)) {
    diagnostics_
        .error(closure.span, "this function value lacks the ability `{}`", describe(missing))
        .next_step =
        "it has the abilities of what it captures, and `store` only if it just fixes arguments of "
        "a public or #[persistent] function";
  }
}

}  // namespace assay::move
