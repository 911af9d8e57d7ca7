#include <algorithm>

#include "lang/p/compile/body.h"
#include "lang/p/text.h"

namespace assay::p {

BodyCompiler::Term BodyCompiler::value(const Node& node) {
  switch (node.kind) {
    case Kind::Name:
      return name(node);
    case Kind::String:
      return format(node, values(node.items));
    case Kind::Tuple:
    case Kind::NamedTuple:
      return tuple(node);
    case Kind::Labelled:
      return value(node[0]);
    case Kind::Field: {
      const Term whole = value(node[0]);
      Instruction read{.opcode = Opcode::Field, .b = whole.operand};
      const Type* type = select_field(node, whole.type, read);
      return produce(node.span, read, type);
    }
    case Kind::Index:
      return index(node);
    case Kind::Keys:
    case Kind::Values:
    case Kind::Sizeof:
      return measure(node);
    case Kind::Coin:
    case Kind::Choose:
      return choose(node);
    case Kind::New:
      return create(node);
    case Kind::Call:
      return call(node);
    case Kind::Cast:
      return cast(node);
    case Kind::Unary:
    case Kind::Binary:
      return is_test(node) ? truth_value(node) : arithmetic(node);
    default:
      return literal(node);
  }
}

BodyCompiler::Term BodyCompiler::value(const Node& node, const Type* wanted) {
  const Term term = value(node);
  context_.require_assignable(wanted, term.type, node.span);
  return term;
}

std::vector<BodyCompiler::Term> BodyCompiler::values(std::span<const Node> nodes,
                                                     const std::vector<bool>& only_printed) {
  const std::size_t calls_end = nodes.rend() - std::find_if(nodes.rbegin(), nodes.rend(), has_call);
  std::vector<Term> terms;
  for (const Node& node : nodes) {
    const Term term = terms.size() < only_printed.size() && only_printed[terms.size()]
                          ? printed(node)
                          : value(node);
    terms.push_back(terms.size() + 1 < calls_end ? pinned(term, node.span) : term);
  }
  return terms;
}

BodyCompiler::Term BodyCompiler::printed(const Node& node) {
  if (node.kind != Kind::String || node.items.empty()) {
    return value(node);
  }
  const std::vector<Term> arguments = values(node.items, std::vector(node.items.size(), true));
  const Type* type = primitive(TypeKind::String);
  const Term text =
      produce(node.span, {.opcode = Opcode::Copy, .b = context_.constant(type->initial)}, type);
  const std::size_t skip = emit(node.span, {Opcode::JumpUnlessTracing});
  format(node, arguments);
  function_.code.back().a = text.operand;
  land({skip});
  return text;
}

std::uint32_t BodyCompiler::list_of(std::span<const Term> terms) {
  std::vector<Operand> operands(terms.size());
  std::ranges::transform(terms, operands.begin(), &Term::operand);
  return list(operands);
}

/// As in PChecker, a variable on the left is read only after a call on the right.
std::pair<BodyCompiler::Term, BodyCompiler::Term> BodyCompiler::sides(const Node& node) {
  Term left = value(node[0]);
  if (space_of(left.operand) == Space::Temporary && has_call(node[1])) {
    left = pinned(left, node[0].span);
  }
  return {left, value(node[1])};
}

BodyCompiler::Term BodyCompiler::literal(const Node& node) {
  const auto constant = [&](Value value, TypeKind kind) {
    return Term{context_.constant(value), primitive(kind)};
  };
  switch (node.kind) {
    case Kind::Integer:
      return constant(Value::of(Tag::Int, context_.integer(node.span)), TypeKind::Int);
    case Kind::Float:
      return constant(Value::of(float_literal(node.span.text())), TypeKind::Float);
    case Kind::Boolean:
      return constant(Value::of(Tag::Bool, std::int64_t{node.span.text() == "true"}),
                      TypeKind::Bool);
    case Kind::Default: {
      const Type* type = context_.resolve(node[0]);
      return {context_.constant(type->initial), type};
    }
    case Kind::This:
      if (scope_.owner == nullptr || function_.owner->is_monitor) {
        diagnostics_.error(node.span, "only a machine's own functions have `this`");
        return {};
      }
      return {operand_in(Space::Field, 0), scope_.owner->type};
    default:
      return constant({}, TypeKind::Null);
  }
}

BodyCompiler::Term BodyCompiler::name(const Node& node) {
  const std::string_view text = node.name.text();
  for (const Variable* found :
       {find_variable(text), context_.parameters.find(text), context_.globals.find(text)}) {
    if (found != nullptr) {
      return {found->operand, found->type};
    }
  }
  context_.report_missing(
      node.name, "variable, event or enum element", locals_.back(), locals_.front(),
      scope_.owner == nullptr ? context_.parameters : scope_.owner->fields, context_.globals);
  return {};
}

BodyCompiler::Term BodyCompiler::tuple(const Node& node) {
  const std::vector<Term> fields = values(node.items);
  std::vector<const Type*> types(fields.size());
  std::ranges::transform(fields, types.begin(), &Term::type);
  const Type* type =
      node.kind == Kind::NamedTuple
          ? context_.named_tuple(node, std::move(types))
          : context_.compose({.kind = TypeKind::Tuple, .items = std::move(types)}, node.span);
  return produce(
      node.span,
      {.opcode = Opcode::Pack, .tag = tag_of(type), .b = list_of(fields), .c = type->index}, type);
}

BodyCompiler::Term BodyCompiler::index(const Node& node) {
  const auto [whole, key] = sides(node);
  if (!whole.type->is_collection()) {
    return mismatch(node[0], whole.type, "a collection");
  }
  context_.require_assignable(
      whole.type->is(TypeKind::Map) ? whole.type->items[0] : primitive(TypeKind::Int), key.type,
      node[1].span);
  const Type* item = whole.type->items.back();
  return produce(
      node.span,
      {.opcode = Opcode::Index, .tag = tag_of(item), .b = whole.operand, .c = key.operand}, item);
}

BodyCompiler::Term BodyCompiler::measure(const Node& node) {
  const Term whole = value(node[0]);
  if (node.kind == Kind::Sizeof) {
    return whole.type->is_collection()
               ? produce(node.span, {.opcode = Opcode::Size, .b = whole.operand},
                         primitive(TypeKind::Int))
               : mismatch(node[0], whole.type, "a collection");
  }
  if (!whole.type->is(TypeKind::Map)) {
    return mismatch(node[0], whole.type, "a map");
  }
  const std::uint8_t column = node.kind == Kind::Values ? 1 : 0;
  return produce(
      node.span, {.opcode = Opcode::Columns, .detail = column, .b = whole.operand},
      context_.compose({.kind = TypeKind::Seq, .items = {whole.type->items[column]}}, node.span));
}

BodyCompiler::Term BodyCompiler::choose(const Node& node) {
  note(Acts, node.span);
  if (node.items.empty()) {
    return produce(node.span, {Opcode::Toss}, primitive(TypeKind::Bool));
  }
  const Term among = value(node[0]);
  if (!among.type->is(TypeKind::Int) && !among.type->is_collection()) {
    return mismatch(node[0], among.type, "an `int` or a collection");
  }
  if (node[0].kind == Kind::Integer && context_.integer(node[0].span) > most_choices) {
    diagnostics_.error(node[0].span, "`choose` takes at most {} choices", most_choices);
  }
  const Type* type = among.type->is_collection() ? among.type->items[0] : among.type;
  return produce(node.span, {.opcode = Opcode::Choose, .tag = tag_of(type), .b = among.operand},
                 type);
}

BodyCompiler::Term BodyCompiler::create(const Node& node) {
  note(Acts, node.span);
  const std::vector<Term> payloads = values(node.items);
  const std::uint32_t* index =
      context_.require(context_.interfaces, node.name, "machine or interface");
  if (index == nullptr) {
    return {};
  }
  scope_.creates.insert(*index);
  const Interface& interface = context_.program.interfaces[*index];
  check_payload(interface.payload, node.items, payloads, node.span);
  const Operand payload =
      payloads.empty() ? null()
      : payloads.size() == 1
          ? payloads[0].operand
          : produce(node.span, {.opcode = Opcode::Pack, .tag = Tag::Tuple, .b = list_of(payloads)},
                    interface.payload)
                .operand;
  return produce(node.span, {.opcode = Opcode::Create, .b = *index, .c = payload}, interface.type);
}

BodyCompiler::Term BodyCompiler::call(const Node& node) {
  const auto* found =
      scope_.owner == nullptr ? nullptr : scope_.owner->functions.find(node.name.text());
  found = found == nullptr ? context_.functions.find(node.name.text()) : found;
  const std::vector<Term> arguments =
      values(node.items, found == nullptr ? std::vector<bool>() : (*found)->only_prints);
  if (found == nullptr) {
    context_.report_missing(node.name, "function", context_.functions,
                            scope_.owner == nullptr ? context_.functions : scope_.owner->functions);
    return {};
  }
  const Function& callee = *(*found)->function;
  if (arguments.size() != callee.parameters.size()) {
    diagnostics_
        .error(node.span, "`{}` takes {}, not {}", node.name,
               count_of(callee.parameters.size(), "argument"), arguments.size())
        .note(callee.name, "it is declared here");
    return {};
  }
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    context_.require_assignable(callee.parameters[at], arguments[at].type, node[at].span);
  }
  scope_.callees.emplace((*found)->index, node.span);
  return produce(node.span, {.opcode = Opcode::Call, .b = (*found)->index, .c = list_of(arguments)},
                 callee.result);
}

BodyCompiler::Term BodyCompiler::cast(const Node& node) {
  const Term operand = value(node[0]);
  const Type* to = context_.resolve(node[1]);
  if (operand.type->is(TypeKind::Error) || to->is(TypeKind::Error)) {
    return {0, to};
  }
  if (node.name.text() == "to") {
    return convert(node, operand, to);
  }
  if (!is_assignable(to, operand.type) && !is_assignable(operand.type, to)) {
    diagnostics_.error(node.name, "a value of type `{}` is never of type `{}`",
                       describe(operand.type), describe(to));
  }
  // Pinned, since what has been checked must not change before it is used.
  const Term kept = pinned(operand, node.span);
  emit(node.span, {.opcode = Opcode::Check, .tag = tag_of(to), .b = kept.operand});
  return {kept.operand, to};
}

BodyCompiler::Term BodyCompiler::convert(const Node& node, Term operand, const Type* to) {
  const Type* from = operand.type;
  const auto is_number = [](const Type* type) {
    return type->is(TypeKind::Int) || type->is(TypeKind::Float);
  };
  if ((is_number(to) && from == to) || (from->is(TypeKind::Enum) && to->is(TypeKind::Int))) {
    return {from == to ? operand.operand : pinned(operand, node.span).operand, to};
  }
  if (is_number(from) && is_number(to)) {
    return produce(node.span, {.opcode = Opcode::Convert, .tag = tag_of(to), .b = operand.operand},
                   to);
  }
  if (to->is(TypeKind::Interface) &&
      (from->is(TypeKind::Machine) ||
       (from->is(TypeKind::Interface) && to->events->is_subset_of(*from->events)))) {
    return is_same(from, to)
               ? operand
               : produce(node.span,
                         {.opcode = Opcode::Narrow, .b = operand.operand, .c = to->index}, to);
  }
  diagnostics_.error(node.name, "`to` cannot turn `{}` into `{}`", describe(from), describe(to));
  return {0, to};
}

BodyCompiler::Term BodyCompiler::arithmetic(const Node& node) {
  const auto offset = static_cast<std::uint8_t>(std::string_view("+-*/%").find(node.name.text()));
  auto [left, right] = node.kind == Kind::Binary ? sides(node) : std::pair(Term{}, value(node[0]));
  const Type* type = right.type;
  if (node.kind == Kind::Unary) {
    left = {context_.constant(type->is(TypeKind::Float) ? Value::of(-0.0) : type->initial), type};
  }
  if (left.type->is(TypeKind::Error) || type->is(TypeKind::Error)) {
    return {};
  }
  const bool joins = type->is(TypeKind::String) && offset == 0;
  if (left.type != type || !(type->is(TypeKind::Int) || type->is(TypeKind::Float) || joins)) {
    diagnostics_.error(node.name, "`{}` cannot be applied to {}`{}`", node.name,
                       node.kind == Kind::Unary ? "" : "`" + describe(left.type) + "` and ",
                       describe(type));
    return {};
  }
  const Opcode opcode = joins ? Opcode::Concatenate
                        : type->is(TypeKind::Float)
                            ? Opcode::Real
                            : static_cast<Opcode>(static_cast<int>(Opcode::Add) + offset);
  return produce(node.span,
                 {.opcode = opcode, .detail = offset, .b = left.operand, .c = right.operand}, type);
}

BodyCompiler::Term BodyCompiler::format(const Node& node, std::span<const Term> arguments) {
  const std::string pattern = unescaped(node.name.text());
  std::size_t wanted = 0;
  const auto plain = fill_pattern(
      pattern, [&](std::size_t number, std::string&) { wanted = std::max(wanted, number + 1); });
  if (!plain) {
    diagnostics_.error(node.name,
                       "braces in a string must be doubled, or enclose an argument's number");
  } else if (wanted != arguments.size()) {
    diagnostics_.error(node.span, "this string takes {}, not {}", count_of(wanted, "argument"),
                       arguments.size());
  }
  const Type* type = primitive(TypeKind::String);
  return arguments.empty()
             ? Term{context_.constant(context_.constant_text(plain.value_or(""))), type}
             : produce(node.span,
                       {.opcode = Opcode::Format,
                        .b = context_.constant(context_.constant_text(pattern)),
                        .c = list_of(arguments)},
                       type);
}

}  // namespace assay::p
