#include "lang/p/compile/body.h"

#include <algorithm>

namespace assay::p {
namespace {

bool surely_returns(const Node& node) {
  using Kind = Node::Kind;
  switch (node.kind) {
    case Kind::Block:
      return std::ranges::any_of(node.items, surely_returns);
    case Kind::If:
      return node.items.size() == 3 && surely_returns(node[1]) && surely_returns(node[2]);
    case Kind::Assert:
      return node[0].span.text() == "false";
    case Kind::Receive:
      return std::ranges::all_of(node.items,
                                 [](const Node& one) { return surely_returns(one[1][2]); });
    default:
      return node.kind == Kind::Return || node.kind == Kind::Goto || node.kind == Kind::Raise;
  }
}

}  // namespace

void compile_body(Context& context, FunctionScope& scope) { BodyCompiler(context, scope).run(); }

void BodyCompiler::run() {
  const Node& body = *scope_.body;
  declare_locals(body, false);
  if (scope_.is_foreign()) {
    emit(function_.name, {Opcode::Foreign});
    return;
  }
  statement(body[2]);
  emit({body.span.source, body.span.end - 1, body.span.end},
       {.opcode = Opcode::Return, .b = context_.constant(function_.result->initial)});
  if (!is_same(function_.result, primitive(TypeKind::Null)) && !surely_returns(body[2])) {
    diagnostics_.error(function_.name, "`{}` can end without returning a value", function_.name);
  }
}

void BodyCompiler::declare_locals(const Node& body, bool is_inner) {
  Names<Variable>& names = locals_.emplace_back();
  for (const Node* group : {&body[0], &body[1]}) {
    for (const Node& written : group->items) {
      const Variable variable{operand_in(Space::Local, index_of(temporary())),
                              context_.resolve(written[0])};
      names.add(written.name, variable, diagnostics_);
      if (context_.parameters.find(written.name.text()) != nullptr) {
        diagnostics_.error(written.name, "`{}` is a test parameter too", written.name);
      }
      if (is_inner) {
        emit(written.span, {.opcode = Opcode::Copy,
                            .a = variable.operand,
                            .b = context_.constant(variable.type->initial)});
      } else {
        function_.frame.back() = variable.type->initial;
      }
    }
  }
}

const Variable* BodyCompiler::find_variable(std::string_view name) const {
  for (const Names<Variable>& names : locals_ | std::views::reverse) {
    if (const Variable* found = names.find(name)) {
      return found;
    }
  }
  return scope_.owner == nullptr ? nullptr : scope_.owner->fields.find(name);
}

std::size_t BodyCompiler::emit(Span span, const Instruction& instruction) {
  function_.code.push_back(instruction);
  function_.origins.emplace_back(span, registers_);
  return function_.code.size() - 1;
}

void BodyCompiler::emit_mark(Span span) {
  if (std::vector<Site>& sites = context_.program.sites; context_.program.has_marks) {
    emit(span, {.opcode = Opcode::Mark, .a = static_cast<std::uint32_t>(sites.size())});
    sites.push_back({.span = span});
  }
}

void BodyCompiler::land(const Jumps& jumps) {
  for (const std::size_t jump : jumps) {
    function_.code[jump].a = landing_ = here();
  }
}

std::uint32_t BodyCompiler::list(std::span<const std::uint32_t> items) {
  const auto offset = static_cast<std::uint32_t>(function_.lists.size());
  function_.lists.push_back(static_cast<std::uint32_t>(items.size()));
  function_.lists.insert(function_.lists.end(), items.begin(), items.end());
  return offset;
}

/// None is reused within a statement, so whatever one borrows from stays alive.
Operand BodyCompiler::temporary() {
  function_.frame.resize(std::max<std::size_t>(function_.frame.size(), ++registers_));
  return operand_in(Space::Temporary, registers_ - 1);
}

BodyCompiler::Term BodyCompiler::produce(Span span, Instruction instruction, const Type* type) {
  const std::size_t at = emit(span, instruction);
  return {function_.code[at].a = temporary(), type};
}

BodyCompiler::Term BodyCompiler::pinned(Term term, Span span) {
  const Space space = space_of(term.operand);
  return space == Space::Constant || (space == Space::Temporary && tag_of(term.type) < Tag::String)
             ? term
             : produce(span, {.opcode = Opcode::Copy, .b = term.operand}, term.type);
}

Operand BodyCompiler::null() { return context_.constant({}); }

BodyCompiler::Term BodyCompiler::mismatch(const Node& node, const Type* found,
                                          std::string_view wanted) {
  if (!found->is(TypeKind::Error)) {
    diagnostics_.error(node.span, "expected {}, but found `{}`", wanted, describe(found));
  }
  return {};
}

bool BodyCompiler::has_call(const Node& node) {
  return node.kind == Kind::Call || std::ranges::any_of(node.items, has_call);
}

}  // namespace assay::p
