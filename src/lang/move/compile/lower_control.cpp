// Branches, loops and patterns.
#include <algorithm>

#include "lang/move/compile/lowering.h"

namespace assay::move {
namespace {

using Form = Expr::Kind;

// The Aptos compiler's own abort codes.
constexpr std::uint64_t unspecified_abort_code = 0xCA26CBD9BE0B0000;
constexpr std::uint64_t incomplete_match_code = 0xCA26CBD9BE0B0001;

bool can_fail(const Pattern& pattern) {
  return (pattern.is_struct() && pattern.structure->variants.size() > 1) ||
         std::ranges::any_of(pattern.items, [](const Pattern* item) { return can_fail(*item); });
}

std::span<Pattern* const> columns_of(Pattern* const& pattern) {
  return pattern->kind == Pattern::Kind::Tuple ? pattern->items : std::span(&pattern, 1);
}

std::string_view field_of(const Pattern& item, const Pattern& whole) {
  return whole.structure->variants[whole.index].fields[item.offset].name;
}

}  // namespace

void Lowering::control(const Expr& expr, const Registers& targets) {
  switch (expr.kind) {
    case Form::Block:
      for (const Expr* statement : expr.operands.first(expr.operands.size() - 1)) {
        into(*statement, temporaries(concrete(statement->type)));
      }
      return into(*expr.operands.back(), targets);
    case Form::Let:
      return let(expr);
    case Form::Bind:
      return bind_all(*expr.pattern, expr[0], Binding::Assign);
    case Form::If:
      return choose(expr, targets);
    case Form::Assert:
      return assertion(expr);
    case Form::Is:
      return truth_value(expr, targets[0]);
    case Form::Match:
      return match(expr, targets);
    case Form::While:
    case Form::Loop:
    case Form::For:
      return loop(expr);
    case Form::Spec:
      return spec(expr.spec);
    case Form::Break:
      return jump(loops_.rbegin()[expr.index].after, expr.span);
    case Form::Continue:
      return jump(loops_.rbegin()[expr.index].again, expr.span);
    case Form::Abort:
      add(Kind::Abort, expr.span, {}, {value(expr[0])});
      return;
    case Form::Return:
      if (visits_ > 0) {
        diagnostics_.error(expr.span,
                           "`return` cannot stand in an inline function, or a lambda given to one");
        return;
      }
      into(expr[0], results_);
      add(Kind::Return, expr.span, {}, results_);
      return;
    default:
      return;
  }
}

void Lowering::branch(const Expr& condition, BlockId if_true, BlockId if_false) {
  const Nesting nesting(depth_);
  if (condition.kind == Form::Not) {
    add(Kind::Nothing, condition.span, {}, {});
    branch(condition[0], if_false, if_true);
  } else if (condition.kind == Form::Is) {
    test_variants(condition, if_true, if_false);
  } else if (condition.kind == Form::Binary && condition.op >= Operator::And) {
    const BlockId undecided = new_block();
    branch(condition[0], condition.op == Operator::And ? undecided : if_true,
           condition.op == Operator::And ? if_false : undecided);
    place(undecided);
    branch(condition[1], if_true, if_false);
  } else {
    add(Kind::Branch, condition.span, {}, {value(condition)}).next = {if_true, if_false};
  }
}

void Lowering::test_variants(const Expr& expr, BlockId if_true, BlockId if_false) {
  require_access(*expr.structure, expr.span, "test the variant of");
  const Register subject = through(expr[0], false);
  for (const Expr* variant : expr.operands.subspan(1)) {
    const BlockId otherwise = new_block();
    Step& test = add(Kind::BranchVariant, expr.span, {}, {subject});
    test.index = variant->index;
    test.next = {if_true, otherwise};
    place(otherwise);
  }
  jump(if_false);
}

void Lowering::truth_value(const Expr& expr, Register target) {
  const std::array outcomes{new_block(), new_block()};
  const BlockId after = new_block();
  branch(expr, outcomes[1], outcomes[0]);
  for (const std::uint64_t truth : {1, 0}) {
    place(outcomes.at(truth));
    constant({}, target, {Integer::of(truth)});
    jump(after);
  }
  place(after);
}

void Lowering::choose(const Expr& expr, const Registers& targets) {
  const BlockId then = new_block();
  const BlockId otherwise = new_block();
  const BlockId after = new_block();
  branch(expr[0], then, otherwise);
  place(then);
  into(expr[1], targets);
  jump(after);
  place(otherwise);
  if (expr.operands.size() > 2) {
    into(expr[2], targets);
  }
  place(after);
}

void Lowering::assertion(const Expr& expr) {
  const BlockId failed = new_block();
  const BlockId after = new_block();
  add(Kind::Nothing, expr.span, {}, {});
  branch(expr[0], after, failed);
  place(failed);
  if (expr.operands.size() > 1) {
    add(Kind::Abort, expr.span, {}, {value(expr[1])});
  } else {
    abort_with(expr.span, unspecified_abort_code);
  }
  place(after);
}

void Lowering::abort_with(Span span, std::uint64_t code) {
  const Register reg = temporary(types::integer(Width::U64));
  constant({}, reg, {Integer::of(code)});
  add(Kind::Abort, span, {}, {reg});
}

void Lowering::spec(const SpecBlock* block) {
  if (block == nullptr || !model_.dialect().with_verification) {
    return;
  }
  InnerSpec inner{block, frame_->function, frame_->type_arguments};
  for (const Variable& variable : frame_->variables) {
    inner.registers.push_back(variable.lambda == nullptr ? std::optional(variable.reg)
                                                         : std::nullopt);
  }
  flow_->specs.push_back(std::move(inner));
  add(Kind::Nothing, block->span, {}, {}).index = static_cast<std::uint32_t>(flow_->specs.size());
}

void Lowering::loop(const Expr& expr) {
  const BlockId top = new_block();
  const BlockId body = new_block();
  const Loop own{expr.kind == Form::For ? new_block() : top, new_block()};
  const Register counter = expr.kind == Form::For ? declare(*expr.pattern) : 0;
  if (expr.kind == Form::For) {
    into(expr[0], {counter});
    const Register end = value(expr[1], true);
    place(top);
    spec(expr.spec);
    const Register within = temporary(&types::boolean);
    add(Kind::Compare, expr.pattern->span, {within}, {counter, end}).op = Operator::Less;
    add(Kind::Branch, expr.pattern->span, {}, {within}).next = {body, own.after};
  } else {
    place(top);
    spec(expr.spec);
  }
  loops_.push_back(own);
  if (expr.kind == Form::While) {
    branch(expr[0], body, own.after);
  }
  place(body);
  into(*expr.operands.back(), {});
  loops_.pop_back();
  if (expr.kind == Form::For) {
    place(own.again);
    const Register one = temporary(type_of(counter));
    constant({}, one, {Integer::of(1)});
    add(Kind::Arithmetic, expr.pattern->span, {counter}, {counter, one}).op = Operator::Add;
  }
  jump(top, expr.span);
  place(own.after);
}

Register Lowering::declare(const Pattern& variable) {
  const Register reg =
      temporary(concrete(frame_->body->locals[variable.index].type), variable.span);
  frame_->variables[variable.index] = {reg};
  return reg;
}

void Lowering::declare_all(const Pattern& pattern) {
  if (pattern.kind == Pattern::Kind::Variable) {
    declare(pattern);
  }
  for (const Pattern* item : pattern.items) {
    declare_all(*item);
  }
}

void Lowering::let(const Expr& expr) {
  if (expr.operands.empty()) {
    declare_all(*expr.pattern);
  } else {
    bind_all(*expr.pattern, expr[0], Binding::Declare);
  }
}

void Lowering::bind_all(const Pattern& pattern, const Expr& source, Binding binding) {
  if (pattern.kind == Pattern::Kind::Variable && binding == Binding::Declare) {
    into(source, {declare(pattern)});
  } else if (pattern.kind != Pattern::Kind::Tuple) {
    bind(pattern, value(source, false, pattern.type), binding);
  } else if (source.kind == Form::Tuple && binding == Binding::Declare) {
    for (std::size_t at = 0; at < pattern.items.size(); ++at) {
      bind_all(*pattern.items[at], source[at], binding);
    }
  } else {
    const Registers values = temporaries(concrete(pattern.type));
    into(source, values);
    for (std::size_t at = 0; at < values.size(); ++at) {
      bind(*pattern.items[at], values[at], binding);
    }
  }
}

void Lowering::bind(const Pattern& pattern, Register source, Binding binding) {
  if (pattern.is_struct()) {
    take_apart(pattern, source, binding);
  } else if (binding == Binding::Peek) {
    if (pattern.kind == Pattern::Kind::Variable) {
      frame_->variables[pattern.index] = {source, !pattern.type->is_reference()};
    }
  } else if (pattern.kind != Pattern::Kind::Variable) {
    assign(pattern.span, temporary(type_of(source)), source);
  } else if (binding == Binding::Declare) {
    assign(pattern.span, declare(pattern), source);
  } else if (const Variable& variable = frame_->variables[pattern.index];
             variable.is_indirect || variable.lambda != nullptr) {
    diagnostics_.error(pattern.span, "`{}` cannot be assigned here", pattern.span);
  } else {
    assign(pattern.span, variable.reg, source);
  }
}

void Lowering::take_apart(const Pattern& pattern, Register source, Binding binding) {
  require_access(*pattern.structure, pattern.span, "take apart");
  const Type* whole = type_of(source);
  Registers parts;
  if (!whole->is_reference()) {
    for (const Pattern* item : pattern.items) {
      parts.push_back(temporary(concrete(item->type)));
    }
    add(Kind::Unpack, pattern.span, parts, {source}).index = pattern.index;
  } else if (can_fail(pattern) && binding != Binding::Peek) {
    // Through a reference, only this step would notice another variant with the same fields.
    add(Kind::Unpack, pattern.span, {}, {source}).index = pattern.index;
  }
  for (const Pattern* item : whole->is_reference() ? pattern.items : std::span<Pattern*>()) {
    const Type* reference =
        model_.types().reference(concrete(item->type->dereferenced()), item->type->is_mutable());
    parts.push_back(item->kind == Pattern::Kind::Wildcard
                        ? source
                        : borrow_field(source, field_of(*item, pattern), reference, item->span));
  }
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (parts[at] != source) {
      bind(*pattern.items[at], parts[at], binding);
    }
  }
}

void Lowering::probe(const Pattern& pattern, Register reference, BlockId otherwise) {
  if (!can_fail(pattern)) {
    return;
  }
  const BlockId matched = new_block();
  Step& test = add(Kind::BranchVariant, pattern.span, {}, {reference});
  test.index = pattern.index;
  test.next = {matched, otherwise};
  place(matched);
  for (const Pattern* item : pattern.items) {
    if (can_fail(*item)) {
      const Type* part = model_.types().reference(concrete(item->type->dereferenced()), false);
      probe(*item, borrow_field(reference, field_of(*item, pattern), part, item->span), otherwise);
    }
  }
}

/// Arms are tried through references, so that a value is taken apart only by the arm that wins.
void Lowering::match(const Expr& expr, const Registers& targets) {
  Registers values;
  if (expr[0].kind == Form::Tuple) {
    values = operands(expr[0].operands);
  } else if (expr[0].type->is(Type::Kind::Tuple)) {
    into(expr[0], values = temporaries(concrete(expr[0].type)));
  } else {
    values = {value(expr[0])};
  }
  Registers references = values;
  for (Register& reg : references) {
    if (const Register owned = reg; !type_of(owned)->is_reference()) {
      add(Kind::BorrowLocal, expr[0].span, {reg = reference_to(type_of(owned), false)}, {owned});
    }
  }
  const BlockId after = new_block();
  for (const Expr* arm : expr.operands.subspan(1)) {
    const std::span<Pattern* const> columns = columns_of(arm->pattern);
    const BlockId otherwise = new_block();
    const auto for_columns = [&](const Registers& sources, const auto& act) {
      for (std::size_t at = 0; at < columns.size(); ++at) {
        act(*columns[at], sources[at]);
      }
    };
    for_columns(references, [&](auto& column, Register reg) { probe(column, reg, otherwise); });
    if (arm->operands.size() > 1) {
      const BlockId chosen = new_block();
      for_columns(references,
                  [&](auto& column, Register reg) { bind(column, reg, Binding::Peek); });
      branch((*arm)[1], chosen, otherwise);
      place(chosen);
    }
    for_columns(values, [&](auto& column, Register reg) { bind(column, reg, Binding::Declare); });
    into((*arm)[0], targets);
    jump(after);
    place(otherwise);
  }
  abort_with({}, incomplete_match_code);
  place(after);
}

}  // namespace assay::move
