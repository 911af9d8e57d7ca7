// Statements that write to a variable, or into one.
#include <algorithm>

#include "lang/p/compile/body.h"

namespace assay::p {

const Type* BodyCompiler::select_field(const Node& node, const Type* whole,
                                       Instruction& instruction) {
  const std::optional<long long> position = parse_integer(node.name.text());
  if (!whole->is(position ? TypeKind::Tuple : TypeKind::NamedTuple)) {
    return mismatch(node[0], whole, position ? "a tuple without names" : "a named tuple").type;
  }
  const auto at = static_cast<std::size_t>(position.value_or(
      std::ranges::find(whole->fields, node.name.text()) - whole->fields.begin()));
  if (at >= whole->items.size()) {
    const std::string_view nearest = nearest_name(node.name.text(), whole->fields);
    diagnostics_.error(node.name, "`{}` has no field `{}`", describe(whole), node.name).next_step =
        nearest.empty() ? "" : fmt::format("did you mean `{}`?", nearest);
    return primitive(TypeKind::Error);
  }
  instruction.c = static_cast<std::uint32_t>(at);
  instruction.d = whole->index;
  instruction.tag = tag_of(whole->items[at]);
  return whole->items[at];
}

/// Opening a place can move or free what lies in its root, so nothing may borrow from that.
Operand BodyCompiler::detached(const Node& node, const Type* wanted, Operand root) {
  const Term term = value(node, wanted);
  const bool may_borrow =
      term.operand == root || (space_of(term.operand) == Space::Temporary &&
                               node.kind != Kind::Tuple && node.kind != Kind::NamedTuple);
  return may_borrow ? pinned(term, node.span).operand : term.operand;
}

const Type* BodyCompiler::place(const Node& node, std::vector<Instruction>& path) {
  if (node.kind == Kind::Name) {
    const Variable* variable = find_variable(node.name.text());
    if (variable == nullptr && !name(node).type->is(TypeKind::Error)) {
      diagnostics_.error(node.span, "`{}` is not a variable, so it cannot be changed", node.name);
    }
    path.push_back({.opcode = Opcode::Open, .a = variable == nullptr ? 0 : variable->operand});
    return variable == nullptr ? primitive(TypeKind::Error) : variable->type;
  }
  const Type* whole = place(node[0], path);
  if (node.kind == Kind::Field) {
    return select_field(node, whole, path.emplace_back(Instruction{Opcode::OpenField}));
  }
  if (!whole->is(TypeKind::Seq) && !whole->is(TypeKind::Map)) {
    value(node[1]);
    return mismatch(node[0], whole, "a sequence or a map").type;
  }
  const Operand key = detached(
      node[1], whole->is(TypeKind::Map) ? whole->items[0] : primitive(TypeKind::Int), path[0].a);
  path.push_back({.opcode = Opcode::OpenIndex, .tag = tag_of(whole->items.back()), .c = key});
  return whole->items.back();
}

void BodyCompiler::update(const Node& node) {
  std::vector<Instruction> path;
  const Type* type = place(node[0], path);
  const Operand root = path[0].a;
  const bool is_set = type->is(TypeKind::Set);
  const auto key = [&] {
    return detached(node[1], type->is(TypeKind::Seq) ? primitive(TypeKind::Int) : type->items[0],
                    root);
  };

  if (node.kind == Kind::Assign && node[0].kind == Kind::Name) {
    const Operand source = value(node[1], type).operand;
    Instruction* last = landing_ < here() ? &function_.code.back() : nullptr;
    if (last != nullptr && space_of(source) == Space::Temporary && last->a == source &&
        last->opcode >= Opcode::Add && last->opcode <= Opcode::Size) {
      last->a = root;
    } else {
      emit(node.span, {.opcode = Opcode::Copy, .a = root, .b = source});
    }
    return;
  }
  if (node.kind == Kind::Assign && path.back().opcode == Opcode::OpenIndex) {
    path.back().opcode = Opcode::StoreAt;
    path.back().b = detached(node[1], type, root);
  } else if (node.kind == Kind::Assign) {
    path.back().tag = Tag::Any;
    path.push_back({.opcode = Opcode::Store, .b = detached(node[1], type, root)});
  } else if (node.kind == Kind::Remove && type->is_collection()) {
    path.push_back({.opcode = Opcode::Remove, .tag = tag_of(type), .c = key()});
  } else if (node.kind == Kind::Add && is_set) {
    path.push_back({.opcode = Opcode::Include, .b = key()});
  } else if (node.kind == Kind::Insert && type->is_collection() && !is_set) {
    const Operand at = key();
    path.push_back(
        {.opcode = Opcode::Insert, .b = detached(node[2], type->items.back(), root), .c = at});
  } else {
    mismatch(node[0], type,
             node.kind == Kind::Add      ? "a set, for `+= (item)`"
             : node.kind == Kind::Insert ? "a sequence or a map, for `+= (key, item)`"
                                         : "a collection");
  }
  for (Instruction& instruction : path) {
    instruction.detail = node.kind == Kind::Remove && !type->is(TypeKind::Seq) ? 1 : 0;
    emit(node.span, instruction);
  }
}

}  // namespace assay::p
