// Tests become jumps, and a bool only where one is kept.
#include "lang/p/compile/body.h"

namespace assay::p {
namespace {

constexpr std::uint8_t any_order = IfLess | IfEqual | IfGreater | IfUnordered;

std::uint8_t orders_of(std::string_view mark) {
  return mark == "!=" ? any_order ^ IfEqual
                      : (mark[0] == '<' ? IfLess : 0) | (mark[0] == '>' ? IfGreater : 0) |
                            (mark.ends_with('=') ? IfEqual : 0);
}

}  // namespace

bool BodyCompiler::is_test(const Node& node) {
  return (node.kind == Kind::Unary || node.kind == Kind::Binary) &&
         !contains("+-*/%", node.name.text());
}

BodyCompiler::Term BodyCompiler::truth_value(const Node& node) {
  const auto truth = [&](std::int64_t bit) { return context_.constant(Value::of(Tag::Bool, bit)); };
  const Term result =
      produce(node.span, {.opcode = Opcode::Copy, .b = truth(0)}, primitive(TypeKind::Bool));
  Jumps is_false;
  branch(node, false, is_false);
  emit(node.span, {.opcode = Opcode::Copy, .a = result.operand, .b = truth(1)});
  land(is_false);
  return result;
}

void BodyCompiler::branch(const Node& node, bool when, Jumps& jumps) {
  const std::string_view mark = is_test(node) ? node.name.text() : "";
  if (mark.empty()) {
    const Operand truth = value(node, primitive(TypeKind::Bool)).operand;
    jumps.push_back(
        emit(node.span,
             {.opcode = Opcode::JumpIf, .detail = static_cast<std::uint8_t>(when), .b = truth}));
  } else if (mark == "!") {
    branch(node[0], !when, jumps);
  } else if (mark == "&&" || mark == "||") {
    const bool decides = mark == "||";
    Jumps past;
    branch(node[0], decides, decides == when ? jumps : past);
    emit_mark(node[1].span);
    branch(node[1], when, jumps);
    land(past);
  } else {
    jumps.push_back(emit(node.span, comparison(node, when)));
  }
}

Instruction BodyCompiler::comparison(const Node& node, bool when) {
  const std::string_view mark = node.name.text();
  const auto [left, right] = sides(node);
  Instruction jump{.opcode = Opcode::JumpIfIn,
                   .detail = static_cast<std::uint8_t>(when),
                   .b = left.operand,
                   .c = right.operand};
  if (mark == "in") {
    if (right.type->is_collection()) {
      context_.require_assignable(right.type->items[0], left.type, node[0].span);
    } else {
      mismatch(node[1], right.type, "a collection");
    }
    return jump;
  }
  const bool is_equality = mark == "==" || mark == "!=";
  const bool is_ordered = left.type->kind >= TypeKind::Int && left.type->kind <= TypeKind::String;
  const bool has_error = left.type->is(TypeKind::Error) || right.type->is(TypeKind::Error);
  if (!has_error &&
      !(is_equality ? is_assignable(left.type, right.type) || is_assignable(right.type, left.type)
                    : is_ordered && left.type == right.type)) {
    diagnostics_.error(node.name, "`{}` cannot compare `{}` with `{}`", mark, describe(left.type),
                       describe(right.type));
  }
  const Tag tag = tag_of(left.type);
  const bool are_words = tag == tag_of(right.type) && (tag == Tag::Int || tag == Tag::Bool);
  if (is_equality && !are_words) {
    jump.opcode = Opcode::JumpIfEqual;
    jump.detail = when == (mark == "==") ? 1 : 0;
  } else {
    jump.opcode = are_words ? Opcode::JumpIfInts : Opcode::JumpIfOrdered;
    jump.detail = orders_of(mark) ^ (when ? 0 : any_order);
  }
  return jump;
}

}  // namespace assay::p
