#include "lang/p/syntax/parser.h"

namespace assay::p {

void Parser::declaration() {
  refuse_verifier({"invariant", "axiom", "init", "pure", "Lemma", "Theorem", "Proof"});
  if (at("type") || at("enum")) {
    type_declaration();
  } else if (accept("event")) {
    event_declaration();
  } else if (accept("eventset")) {
    const Span label = identifier();
    expect("=");
    expect("{");
    syntax_.event_sets.push_back(labelled(label, list(&Parser::event_name)));
    expect("}");
    expect(";");
  } else if (accept("interface")) {
    interface_declaration();
  } else if (at("machine") || at("spec")) {
    machine(take().text() == "spec");
  } else if (accept("fun")) {
    syntax_.functions.push_back(function());
  } else if (accept("param")) {
    variables(syntax_.parameters);
  } else if (accept("module")) {
    const Span label = identifier();
    expect("=");
    syntax_.modules.push_back(labelled(label, module()));
    expect(";");
  } else if (at("test") || at("implementation")) {
    test(take().text() == "implementation");
  } else if (at("scenario")) {
    fail(peek().span, "`scenario` is newer than P 3.1, the version that assay reads");
  } else {
    unexpected("a declaration, such as `event`, `type`, `machine`, `spec`, `fun` or `test`");
  }
}

void Parser::type_declaration() {
  const bool is_enum = take().text() == "enum";
  const Span label = identifier();
  if (is_enum) {
    expect("{");
    Node elements = list(&Parser::enum_element);
    for (const Node& element : elements.items) {
      if (element[0].kind != elements[0][0].kind) {
        fail(element.span, "either every element of an enum has a number, or none has");
      }
    }
    expect("}");
    syntax_.enums.push_back(labelled(label, std::move(elements)));
  } else {
    syntax_.types.push_back(labelled(label, accept("=") ? type() : Node{}));
    expect(";");
  }
}

Node Parser::enum_element() {
  const Span label = identifier();
  return labelled(
      label, accept("=") ? Node{Kind::Integer, expect(Token::Kind::Number, "a number")} : Node{});
}

/// P 2's `assert N` and `assume N`, which its checker never enforced.
void Parser::pass_cardinality() {
  if (accept("assert") || accept("assume")) {
    expect(Token::Kind::Number, "a number");
  }
}

void Parser::event_declaration() {
  const Span label = identifier();
  pass_cardinality();
  syntax_.events.push_back(labelled(label, accept(":") ? type() : Node{}));
  expect(";");
}

void Parser::interface_declaration() {
  const Span label = identifier();
  expect("(");
  Node node = labelled(label, at(")") ? Node{} : type());
  expect(")");
  expect("receives");
  node.items.push_back(at(";") ? Node{Kind::List} : list(&Parser::event_name));
  expect(";");
  syntax_.interfaces.push_back(std::move(node));
}

void Parser::variables(std::vector<Node>& into) {
  const std::vector<Node> names = commas(&Parser::name);
  expect(":");
  const Node written = type();
  if (at("=")) {
    fail(peek().span, "a `var` takes no value; assign it after the declarations");
  }
  expect(";");
  for (const Node& one : names) {
    into.push_back(labelled(one.name, written));
  }
}

FunctionSyntax Parser::function() {
  FunctionSyntax result{identifier()};
  expect("(");
  Node parameters = at(")") ? Node{Kind::List} : list(&Parser::typed_name);
  expect(")");
  refuse_verifier({"requires", "ensures", "return"});
  result.result = accept(":") ? type() : Node{};
  if (at("{")) {
    result.body = body(std::move(parameters));
    return result;
  }
  result.creates = accept("creates") ? identifier() : Span{};
  expect(";");
  result.body = make(Kind::Body, result.name, {std::move(parameters), Node{Kind::List}, Node{}});
  return result;
}

void Parser::machine(bool is_monitor) {
  MachineSyntax result{identifier(), is_monitor};
  pass_cardinality();
  if (is_monitor) {
    expect("observes");
    result.observes = list(&Parser::event_name);
  }
  while (!is_monitor && (at("receives") || at("sends"))) {
    Node& events = take().text() == "sends" ? result.sends : result.receives;
    events.kind = Kind::List;
    std::ranges::move(at(";") ? std::vector<Node>() : commas(&Parser::event_name),
                      std::back_inserter(events.items));
    expect(";");
  }
  expect("{");
  until_brace([&] {
    if (accept("var")) {
      variables(result.variables);
    } else if (accept("fun")) {
      result.functions.push_back(function());
    } else {
      result.states.push_back(state());
    }
  });
  syntax_.machines.push_back(std::move(result));
}

StateSyntax Parser::state() {
  StateSyntax result{.is_start = accept("start"), .is_hot = accept("hot")};
  result.is_cold = !result.is_hot && accept("cold");
  if (!accept("state")) {
    unexpected("`var`, `fun` or `state`");
  }
  result.name = identifier();
  expect("{");
  until_brace([&] { result.clauses.push_back(clause()); });
  return result;
}

// clause = ("entry" | "exit") handler | ("defer" | "ignore") event,+ ";"
//        | "on" event,+ ("do" handler | "goto" name (";" | "with" handler))
ClauseSyntax Parser::clause() {
  using Clause = ClauseSyntax::Kind;
  const Span start = peek().span;
  if (at("entry") || at("exit")) {
    return {.kind = take().text() == "entry" ? Clause::Entry : Clause::Exit,
            .span = start,
            .code = handler()};
  }
  if (at("defer") || at("ignore")) {
    ClauseSyntax result{take().text() == "defer" ? Clause::Defer : Clause::Ignore, start,
                        list(&Parser::event_name)};
    expect(";");
    return result;
  }
  if (!accept("on")) {
    unexpected("`entry`, `exit`, `on`, `defer` or `ignore`");
  }
  ClauseSyntax result{Clause::Do, start, list(&Parser::handled_event)};
  if (accept("goto")) {
    result.kind = Clause::Goto;
    result.target = identifier();
    if (!accept("with")) {
      expect(";");
      return result;
    }
  } else if (!accept("do")) {
    unexpected("`do` or `goto`");
  }
  result.code = handler();
  return result;
}

Node Parser::handler() {
  if (!at(Token::Kind::Identifier)) {
    return anonymous();
  }
  Node named = name();
  expect(";");
  return named;
}

// test = ("param" "(" values,+ ")")? ("assume" expression)? ("pairwise" | "(" number "wise" ")")?
//        name "[" "main" "=" name "]" ":" module ";"
void Parser::test(bool is_implementation) {
  TestSyntax result;
  const auto modifier = [&](std::string_view word) { return !at("[", 1) && accept(word); };
  if (modifier("param")) {
    expect("(");
    result.parameters = commas(&Parser::parameter_values);
    expect(")");
  }
  result.assumption = modifier("assume") ? expression() : Node{};
  if (const Span word = peek().span; modifier("pairwise")) {
    result.strength = word;
  } else if (accept("(")) {
    result.strength = expect(Token::Kind::Number, "a number");
    expect("wise");
    expect(")");
  }
  result.name = identifier();
  if (!is_implementation || at("[")) {
    for (const char* word : {"[", "main", "="}) {
      expect(word);
    }
    result.main = identifier();
    expect("]");
  }
  expect(":");
  result.module = module();
  if (at("refines")) {
    fail(peek().span, "`refines` is implemented by neither PChecker nor assay");
  }
  expect(";");
  syntax_.tests.push_back(std::move(result));
}

Node Parser::parameter_values() {
  const Span label = identifier();
  expect("in");
  expect("[");
  Node values = list(&Parser::expression);
  expect("]");
  return labelled(label, std::move(values));
}

// module = name | "(" module ")" | "{" binding,+ "}" | ("union" | "compose") module,+
//        | ("assert" | "hidee" | "hidei") name,+ "in" module | "rename" name "to" name "in" module
Node Parser::module() {
  const Nesting nesting(depth_);
  check_depth();
  const Span start = peek().span;
  if (accept("(")) {
    Node inner = module();
    expect(")");
    return inner;
  }
  if (accept("{")) {
    std::vector<Node> bindings = commas(&Parser::binding);
    expect("}");
    return make(Kind::Bindings, start, std::move(bindings));
  }
  if (accept("union") || accept("compose")) {
    Node all = make(Kind::Union, start, commas(&Parser::module), start);
    if (all.items.size() < 2) {
      unexpected("`,` and another module");
    }
    return all;
  }
  const Kind kind = accept("assert")   ? Kind::AssertIn
                    : accept("hidee")  ? Kind::HideEvents
                    : accept("hidei")  ? Kind::HideInterfaces
                    : accept("rename") ? Kind::Rename
                                       : Kind::Name;
  if (kind == Kind::Name) {
    return name();
  }
  Node names = kind == Kind::Rename ? wrap(Kind::List, name()) : list(&Parser::event_name);
  if (kind == Kind::Rename) {
    expect("to");
    names.items.push_back(name());
  }
  expect("in");
  return wrap(kind, std::move(names), module());
}

Node Parser::binding() {
  const Node machine = name();
  return labelled(machine.name, accept("->") ? name() : machine);
}

}  // namespace assay::p
