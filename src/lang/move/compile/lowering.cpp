#include "lang/move/compile/lowering.h"

#include <algorithm>

namespace assay::move {

std::unique_ptr<Flow> lower(const Model& model, const Function& function, const BodyOf& body_of,
                            Diagnostics& diagnostics) {
  const std::size_t before = diagnostics.size();
  try {
    std::unique_ptr<Flow> flow = Lowering(model, function, body_of, diagnostics).run();
    return diagnostics.size() == before ? std::move(flow) : nullptr;
  } catch (const TypeTooLarge&) {
    diagnostics.error(function.name, "a type in `{}` is past the limit of {} parts", function.name,
                      most_type_nodes);
  } catch (const Abandoned&) {
    return nullptr;
  }
  return nullptr;
}

Lowering::Lowering(const Model& model, const Function& function, const BodyOf& body_of,
                   Diagnostics& diagnostics)
    : model_(model), function_(function), body_of_(body_of), diagnostics_(diagnostics) {
  flow_->function = &function;
  flow_->order.push_back(new_block());
}

std::unique_ptr<Flow> Lowering::run() {
  const Body& body = body_of(function_);
  Frame frame{&function_, &body};
  frame.variables.resize(body.locals.size());
  for (const Field& parameter : function_.parameters) {
    const Register reg = temporary(parameter.type, parameter.span);
    frame.variables[reg].reg = reg;
  }
  frame_ = &frame;
  flow_->parameter_count = function_.parameters.size();
  return finish(*body.root, function_.result);
}

const Body& Lowering::body_of(const Function& function) {
  const Body& body = body_of_(function);
  if (body.root == nullptr) {
    diagnostics_.add(body.diagnostics);
    throw Abandoned();
  }
  return body;
}

std::unique_ptr<Flow> Lowering::finish(const Expr& body, const Type* result) {
  flow_->span = body.span;
  results_ = temporaries(result);
  into(body, results_);
  add(Kind::Return, body.kind == Expr::Kind::Block ? body.operands.back()->span : body.span, {},
      results_);
  jump(current_);
  frame_ = nullptr;
  return std::move(flow_);
}

const Type* Lowering::concrete(const Type* type) const {
  return model_.types().substitute(type, frame_->type_arguments);
}

Types Lowering::concrete(Types types) {
  const std::span<const Type*> result = flow_->arena.copy(types);
  std::ranges::transform(result, result.begin(), [&](const Type* type) { return concrete(type); });
  return result;
}

Register Lowering::temporary(const Type* type, Span name) {
  flow_->registers.push_back({name, type});
  return static_cast<Register>(flow_->registers.size() - 1);
}

Lowering::Registers Lowering::temporaries(const Type* type) {
  Registers all;
  for (const Type* item : flattened(type)) {
    all.push_back(temporary(item));
  }
  return all;
}

Register Lowering::reference_to(const Type* target, bool is_mutable) {
  return temporary(model_.types().reference(target, is_mutable));
}

/// After a step that ends its block, lowering goes on in a block that nothing reaches.
Step& Lowering::add(Kind kind, Span span, const Registers& targets, const Registers& sources) {
  const auto listed = [&](const Registers& all) {
    return flow_->arena.copy(all |
                             std::views::transform([](Register reg) { return Operand{reg}; }));
  };
  if (const auto& steps = flow_->blocks[current_].steps;
      !steps.empty() && steps.back().ends_block()) {
    current_ = flow_->order.emplace_back(new_block());
  }
  return flow_->blocks[current_].steps.emplace_back(Step{.kind = kind,
                                                         .expansion = frame_->expansion,
                                                         .span = span,
                                                         .targets = listed(targets),
                                                         .sources = listed(sources)});
}

void Lowering::constant(Span span, Register target, ConstantValue value) {
  add(Kind::Constant, span, {target}, {}).index =
      static_cast<std::uint32_t>(flow_->constants.size());
  flow_->constants.push_back(std::move(value));
}

void Lowering::assign(Span span, Register target, Register source) {
  const bool freezes = type_of(source)->is_mutable() && !type_of(target)->is_mutable();
  add(freezes ? Kind::Freeze : Kind::Assign, span, {target}, {source});
}

BlockId Lowering::new_block() {
  flow_->blocks.emplace_back();
  return static_cast<BlockId>(flow_->blocks.size() - 1);
}

void Lowering::place(BlockId block) {
  jump(block);
  current_ = flow_->order.emplace_back(block);
}

void Lowering::jump(BlockId to, Span span) {
  if (const auto& steps = flow_->blocks[current_].steps;
      steps.empty() || !steps.back().ends_block()) {
    add(Kind::Jump, span, {}, {}).next[0] = to;
  }
}

void Lowering::require_access(const Struct& structure, Span where, std::string_view deed) {
  if (!is_visible(structure, *function_.module)) {
    require_home(structure, where, deed);
  }
}

void Lowering::require_home(const Struct& structure, Span where, std::string_view deed) {
  if (structure.module == function_.module) {
    return;
  }
  Diagnostic& error = diagnostics_.error(where, "only `{}` can {} `{}`",
                                         structure.module->full_name(), deed, structure.name);
  if (frame_->expansion != 0) {
    error.note(flow_->expansions[frame_->expansion].call,
               fmt::format("but this call brings that code into `{}`", full_name(function_)));
  }
}

}  // namespace assay::move
