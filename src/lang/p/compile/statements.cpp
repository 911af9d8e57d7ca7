#include <algorithm>

#include "lang/p/compile/body.h"

namespace assay::p {

void BodyCompiler::statement(const Node& node) {
  const std::uint32_t before = registers_;
  if (node.kind != Kind::Block) {
    emit_mark(node.span);
  }
  switch (node.kind) {
    case Kind::Block:
      std::ranges::for_each(node.items, [&](const Node& item) { statement(item); });
      break;
    case Kind::If:
      choice(node);
      break;
    case Kind::While:
    case Kind::Foreach:
      loop(node);
      break;
    case Kind::Break:
    case Kind::Continue:
      leave_loop(node);
      break;
    case Kind::Assert:
      assertion(node);
      break;
    case Kind::Print:
      print(node);
      break;
    case Kind::Return:
      give_back(node);
      break;
    case Kind::Raise:
    case Kind::Send:
    case Kind::Announce:
      emit_event(node);
      break;
    case Kind::Goto:
      go_to(node);
      break;
    case Kind::Receive:
      receive(node);
      break;
    case Kind::New:
    case Kind::Call:
      value(node);
      break;
    default:
      update(node);
  }
  registers_ = before;
}

void BodyCompiler::choice(const Node& node) {
  const std::uint32_t before = registers_;
  Jumps otherwise;
  branch(node[0], false, otherwise);
  registers_ = before;
  statement(node[1]);
  if (node.items.size() > 2) {
    land(std::exchange(otherwise, {emit(node.span, {Opcode::Jump})}));
    statement(node[2]);
  }
  land(otherwise);
}

void BodyCompiler::loop(const Node& node) {
  Exits exits;
  std::uint32_t top = landing_ = here();
  Operand copy = 0;
  if (node.kind == Kind::While) {
    const std::uint32_t before = registers_;
    branch(node[0], false, exits.breaks);
    registers_ = before;
  } else {
    const Term items = value(node[0]);
    const Variable* variable = find_variable(node.name.text());
    if (variable == nullptr) {
      diagnostics_.error(node.name,
                         "the variable of a `foreach` must be declared with `var`, and `{}` is not",
                         node.name);
    } else if (!items.type->is(TypeKind::Seq) && !items.type->is(TypeKind::Set)) {
      mismatch(node[0], items.type, "a sequence or a set");
    } else if (!is_same(variable->type, items.type->items[0])) {
      diagnostics_.error(node.name, "`{}` is of type `{}`, but the items are of `{}`", node.name,
                         describe(variable->type), describe(items.type->items[0]));
    } else {
      copy =
          produce(node[0].span, {.opcode = Opcode::Copy, .b = items.operand}, items.type).operand;
      produce(node[0].span,
              {.opcode = Opcode::Copy, .b = context_.constant(primitive(TypeKind::Int)->initial)},
              items.type);
      top = here();
      exits.breaks.push_back(emit(node[0].span, {.opcode = Opcode::Next,
                                                 .tag = tag_of(variable->type),
                                                 .b = copy,
                                                 .c = variable->operand}));
    }
  }
  exits_.push_back(std::move(exits));
  statement(node[1]);
  land(exits_.back().continues);
  emit(node.span, {.opcode = Opcode::Jump, .a = top});
  land(exits_.back().breaks);
  exits_.pop_back();
  if (copy != 0) {
    // Else the next write to the collection would have to copy it.
    emit(node.span, {.opcode = Opcode::Copy, .a = copy, .b = null()});
  }
}

void BodyCompiler::leave_loop(const Node& node) {
  const auto innermost = std::find_if(exits_.rbegin(), exits_.rend(), [&](const Exits& one) {
    return !one.is_receive || node.kind == Kind::Break;
  });
  if (innermost == exits_.rend()) {
    diagnostics_.error(node.span, "`{}` must stand in a loop", node.span);
    return;
  }
  (node.kind == Kind::Break ? innermost->breaks : innermost->continues)
      .push_back(emit(node.span, {Opcode::Jump}));
}

void BodyCompiler::assertion(const Node& node) {
  Jumps holds;
  branch(node[0], true, holds);
  emit(node.span,
       {.opcode = Opcode::Fail,
        .b = node.items.size() > 1 ? value(node[1], primitive(TypeKind::String)).operand : null()});
  land(holds);
}

void BodyCompiler::print(const Node& node) {
  const Term text = printed(node[0]);
  context_.require_assignable(primitive(TypeKind::String), text.type, node[0].span);
  const std::size_t skip = emit(node.span, {Opcode::JumpUnlessTracing});
  emit(node.span, {.opcode = Opcode::Print, .b = text.operand});
  land({skip});
}

void BodyCompiler::give_back(const Node& node) {
  const Term result = node.items.empty() ? Term{null(), primitive(TypeKind::Null)} : value(node[0]);
  context_.require_assignable(function_.result, result.type, node.span);
  if (locals_.size() > 1 && !result.type->is(TypeKind::Null)) {
    diagnostics_.error(node.span, "a `receive` case cannot return a value; keep it in a variable");
  }
  emit(node.span, {.opcode = Opcode::Return, .b = result.operand});
}

void BodyCompiler::require_no_result(const Node& node) {
  note(Leaves, node.span);
  if (!is_same(function_.result, primitive(TypeKind::Null))) {
    diagnostics_.error(node.span, "a function that returns a value cannot use `raise` or `goto`");
  }
}

void BodyCompiler::check_payload(const Type* wanted, std::span<const Node> written,
                                 std::span<const Term> given, Span where) {
  if (given.empty() && !is_same(wanted, primitive(TypeKind::Null))) {
    diagnostics_.error(where, "this needs a payload of type `{}`", describe(wanted));
  } else if (given.size() > 1 && (wanted->kind < TypeKind::Tuple || wanted->is_collection() ||
                                  wanted->items.size() != given.size())) {
    diagnostics_.error(where, "expected a payload of type `{}`, but found {} values",
                       describe(wanted), given.size());
  } else {
    for (std::size_t at = 0; at < given.size(); ++at) {
      context_.require_assignable(given.size() == 1 ? wanted : wanted->items[at], given[at].type,
                                  written[at].span);
    }
  }
}

void BodyCompiler::emit_event(const Node& node) {
  const std::vector<Term> terms = values(node.items);
  const std::size_t at = node.kind == Kind::Send ? 1 : 0;
  if (node.kind == Kind::Raise) {
    require_no_result(node);
  } else {
    note(Acts, node.span);
  }
  if (node.kind == Kind::Send) {
    context_.require_assignable(primitive(TypeKind::Machine), terms[0].type, node[0].span);
  }
  if (node[at].kind == Kind::Null) {
    diagnostics_.error(node[at].span,
                       "`null` is not an event that can be sent, raised or announced");
  }
  context_.require_assignable(primitive(TypeKind::Event), terms[at].type, node[at].span);
  const bool is_named =
      node[at].kind == Kind::Name && find_variable(node[at].name.text()) == nullptr;
  if (const std::uint32_t* event =
          is_named ? context_.events.find(node[at].name.text()) : nullptr) {
    check_payload(context_.program.events[*event].payload, std::span(node.items).subspan(at + 1),
                  std::span(terms).subspan(at + 1), node.span);
  }
  // Of several values, PChecker passes only the first.
  emit(node.span, {.opcode = node.kind == Kind::Send    ? Opcode::Send
                             : node.kind == Kind::Raise ? Opcode::Raise
                                                        : Opcode::Announce,
                   .a = terms[0].operand,
                   .b = terms[at].operand,
                   .c = terms.size() > at + 1 ? terms[at + 1].operand : null()});
}

void BodyCompiler::go_to(const Node& node) {
  require_no_result(node);
  const std::vector<Term> payloads = values(node.items);
  if (scope_.owner == nullptr) {
    diagnostics_.error(node.span, "only a machine's own functions can use `goto`");
    return;
  }
  const State* const* target = context_.require(scope_.owner->states, node.name, "state");
  if (target == nullptr) {
    return;
  }
  const Function* entry = (*target)->entry;
  const std::size_t wanted = entry == nullptr ? 0 : entry->parameters.size();
  if (payloads.size() != wanted) {
    diagnostics_.error(node.span, "`{}` is entered with {}, not {}", node.name,
                       count_of(wanted, "value"), payloads.size());
  } else if (wanted > 0) {
    context_.require_assignable(entry->parameters[0], payloads[0].type, node[0].span);
  }
  emit(node.span, {.opcode = Opcode::Goto,
                   .b = static_cast<std::uint32_t>(*target - function_.owner->states.data()),
                   .c = payloads.empty() ? null() : payloads[0].operand});
}

void BodyCompiler::receive(const Node& node) {
  note(Acts, node.span);
  const std::size_t start = here();
  const Operand payload = produce(node.span, {Opcode::Receive}, primitive(TypeKind::Any)).operand;
  std::vector<std::uint32_t> table;
  exits_.push_back({.is_receive = true});
  for (const Node& one : node.items) {
    receive_case(one, payload, table);
  }
  // Unless a case names it first, `halt` is raised.
  table.insert(table.end(), {halt_event, here()});
  emit(node.span,
       {.opcode = Opcode::Raise, .b = context_.globals.find("halt")->operand, .c = null()});
  function_.code[start].b = list(table);
  land(exits_.back().breaks);
  exits_.pop_back();
}

void BodyCompiler::receive_case(const Node& node, Operand payload,
                                std::vector<std::uint32_t>& table) {
  const std::uint32_t before = registers_;
  const std::uint32_t start = landing_ = here();
  const Node& body = node[1];
  declare_locals(body, true);
  const Variable* parameter =
      body[0].items.empty() ? nullptr : find_variable(body[0][0].name.text());
  for (const Node& written : node[0].items) {
    const std::uint32_t* event = context_.require(context_.events, written.name, "event");
    for (std::size_t at = 0; event != nullptr && at < table.size(); at += 2) {
      if (table[at] == *event) {
        diagnostics_.error(written.span, "this `receive` already has a case for `{}`",
                           written.name);
      }
    }
    if (event != nullptr) {
      table.insert(table.end(), {*event, start});
      context_.require_assignable(
          parameter == nullptr ? primitive(TypeKind::Null) : parameter->type,
          context_.program.events[*event].payload, written.span);
    }
  }
  if (parameter != nullptr) {
    emit(body[0][0].span, {.opcode = Opcode::Check, .tag = tag_of(parameter->type), .b = payload});
    emit(body[0][0].span, {.opcode = Opcode::Copy, .a = parameter->operand, .b = payload});
  }
  statement(body[2]);
  exits_.back().breaks.push_back(emit(node.span, {Opcode::Jump}));
  locals_.pop_back();
  registers_ = before;
}

}  // namespace assay::p
