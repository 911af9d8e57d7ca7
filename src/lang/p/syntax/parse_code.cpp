// Statements and expressions.
#include <algorithm>

#include "lang/p/syntax/parser.h"

namespace assay::p {
namespace {

constexpr int cast_precedence = 5;
constexpr int unary_precedence = 8;

/// Higher binds tighter; -1 for what is no operator.
int precedence_of(std::string_view mark) {
  constexpr std::array<std::pair<std::string_view, int>, 18> table{{{"||", 1},
                                                                    {"&&", 2},
                                                                    {"==", 3},
                                                                    {"!=", 3},
                                                                    {"<", 4},
                                                                    {"<=", 4},
                                                                    {">", 4},
                                                                    {">=", 4},
                                                                    {"in", 4},
                                                                    {"as", cast_precedence},
                                                                    {"to", cast_precedence},
                                                                    {"+", 6},
                                                                    {"-", 6},
                                                                    {"*", 7},
                                                                    {"/", 7},
                                                                    {"%", 7},
                                                                    {".", 9},
                                                                    {"[", 9}}};
  const auto* found = std::ranges::find(table, mark, [](const auto& row) { return row.first; });
  return found == table.end() ? -1 : found->second;
}

}  // namespace

// body = "{" ("var" name,+ ":" type ";")* statement* "}"
Node Parser::body(Node parameters) {
  const Span start = expect("{");
  Node locals{Kind::List};
  while (at("var")) {
    recovering([&] {
      take();
      variables(locals.items);
    });
  }
  std::vector<Node> parts;
  parts.push_back(std::move(parameters));
  parts.push_back(std::move(locals));
  parts.push_back(statements(start));
  return make(Kind::Body, start, std::move(parts));
}

Node Parser::anonymous() {
  Node parameters{Kind::List};
  if (accept("(")) {
    parameters.items.push_back(typed_name());
    expect(")");
  }
  return body(std::move(parameters));
}

Node Parser::statements(Span start) {
  std::vector<Node> all;
  until_brace([&] { all.push_back(statement()); });
  return make(Kind::Block, start, std::move(all));
}

Node Parser::statement() {
  const Nesting nesting(depth_);
  check_depth();
  const Span start = peek().span;
  if (accept("{")) {
    return statements(start);
  }
  if (accept(";")) {
    return make(Kind::Block, start);
  }
  if (at("if") || at("while") || at("foreach") || at("receive")) {
    return control();
  }
  if (at("var")) {
    fail(start, "a `var` must come before the first statement of its function");
  }
  Node simple = simple_statement();
  expect(";");
  return simple;
}

Node Parser::condition() {
  expect("(");
  Node inner = expression();
  expect(")");
  return inner;
}

Node Parser::control() {
  const Span start = take();
  std::vector<Node> parts;
  if (start.text() == "receive") {
    expect("{");
    do {
      parts.push_back(receive_case());
    } while (!accept("}"));
    return make(Kind::Receive, start, std::move(parts));
  }
  if (start.text() == "foreach") {
    expect("(");
    const Span variable = identifier();
    expect("in");
    parts.push_back(expression());
    expect(")");
    refuse_verifier({"invariant"});
    parts.push_back(statement());
    return make(Kind::Foreach, start, std::move(parts), variable);
  }
  const Kind kind = start.text() == "if" ? Kind::If : Kind::While;
  parts.push_back(condition());
  parts.push_back(statement());
  if (kind == Kind::If && accept("else")) {
    parts.push_back(statement());
  }
  return make(kind, start, std::move(parts));
}

Node Parser::receive_case() {
  expect("case");
  Node events = list(&Parser::handled_event);
  expect(":");
  return wrap(Kind::Case, std::move(events), anonymous());
}

Node Parser::simple_statement() {
  struct Form {
    std::string_view word;
    Kind kind;
    std::size_t least;
    std::size_t most;
    std::string_view usage;
  };
  constexpr std::array<Form, 8> forms{
      {{"assert", Kind::Assert, 1, 2, "a condition, and perhaps a message"},
       {"print", Kind::Print, 1, 1, "one string; use format(...)"},
       {"return", Kind::Return, 0, 1, "at most one value"},
       {"break", Kind::Break, 0, 0, "no value"},
       {"continue", Kind::Continue, 0, 0, "no value"},
       {"raise", Kind::Raise, 1, SIZE_MAX, "an event"},
       {"announce", Kind::Announce, 1, SIZE_MAX, "an event"},
       {"send", Kind::Send, 2, SIZE_MAX, "a machine and an event"}}};
  const Span start = peek().span;
  if (const auto* form = std::ranges::find(forms, start.text(), &Form::word); form != forms.end()) {
    take();
    std::vector<Node> operands =
        at(";") || form->most == 0 ? std::vector<Node>() : commas(&Parser::expression);
    if (operands.size() < form->least || operands.size() > form->most) {
      fail(start, fmt::format("`{}` takes {}", start, form->usage));
    }
    return make(form->kind, start, std::move(operands));
  }
  if (accept("goto")) {
    const Span target = identifier();
    return make(Kind::Goto, start, accept(",") ? commas(&Parser::expression) : std::vector<Node>(),
                target);
  }
  if (!at("=", 1) && !at(".", 1) && !at("[", 1)) {
    refuse_verifier({"assume"});
  }
  if (at("for") && at("(", 1) && (at("in", 3) || at("=", 3))) {
    fail(start, "P has no `for`; write `foreach (x in items)` or `while`");
  }
  return at("new") || (at(Token::Kind::Identifier) && at("(", 1)) ? primary() : update();
}

// update = place ("=" expression | "-=" expression | "+=" "(" expression ("," expression)? ")")
Node Parser::update() {
  const Nesting nesting(depth_, 0);
  const Span root = expect(Token::Kind::Identifier, "a statement");
  Node place{Kind::Name, root, root};
  for (; at(".") || at("["); ++depth_) {
    check_depth();
    place = suffix(std::move(place));
  }
  if (at("=") || at("-=")) {
    const Kind kind = take().text() == "=" ? Kind::Assign : Kind::Remove;
    return wrap(kind, std::move(place), expression());
  }
  if (!accept("+=")) {
    unexpected("`=`, `+=` or `-=`");
  }
  if (!at("(")) {
    unexpected("`(`: P's `+=` adds `(item)` to a set, or `(key, item)` to a sequence or map");
  }
  std::vector<Node> parts = arguments();
  if (parts.empty() || parts.size() > 2) {
    fail(place.span, "`+=` takes `(item)` or `(key, item)`");
  }
  parts.insert(parts.begin(), std::move(place));
  const Kind kind = parts.size() == 2 ? Kind::Add : Kind::Insert;
  return make(kind, root, std::move(parts));
}

Node Parser::binary(int least_precedence) {
  const Nesting nesting(depth_);
  check_depth();
  const Span start = peek().span;
  Node left;
  if (accept("-") || accept("!")) {
    left = wrap(Kind::Unary, binary(unary_precedence), {}, start);
    left.span.begin = start.begin;
  } else {
    left = primary();
  }
  for (;; ++depth_) {
    check_depth();
    refuse_verifier({"==>", "<==>", "is", "targets"});
    const int precedence = precedence_of(peek().span.text());
    if (precedence < least_precedence) {
      return left;
    }
    if (precedence > unary_precedence) {
      left = suffix(std::move(left));
      left.span.begin = start.begin;
      continue;
    }
    const Span mark = take();
    Node right = precedence == cast_precedence ? type() : binary(precedence + 1);
    left = wrap(precedence == cast_precedence ? Kind::Cast : Kind::Binary, std::move(left),
                std::move(right), mark);
    // Its first operand may stand in brackets.
    left.span.begin = start.begin;
  }
}

Node Parser::suffix(Node operand) {
  if (take().text() == ".") {
    const Span field =
        at(Token::Kind::Number) ? take() : expect(Token::Kind::Identifier, "a field");
    return wrap(Kind::Field, std::move(operand), {}, field);
  }
  Node index = expression();
  expect("]");
  return wrap(Kind::Index, std::move(operand), std::move(index));
}

Node Parser::primary() {
  const Span start = peek().span;
  if (at(Token::Kind::Identifier, 1) || at(":", 3)) {
    refuse_verifier({"forall", "exists", "inflight", "sent"});
  }
  if (at(Token::Kind::Identifier) && at("(", 1)) {
    take();
    return make(Kind::Call, start, arguments(), start);
  }
  if (at(Token::Kind::Identifier) || at("halt")) {
    return event_name();
  }
  if (at(Token::Kind::Number) || (at(".") && at(Token::Kind::Number, 1))) {
    const bool is_float = take().text() == "." || (at(Token::Kind::Number, 1) && accept("."));
    if (is_float) {
      take();
    }
    return make(is_float ? Kind::Float : Kind::Integer, start);
  }
  if (at(Token::Kind::String)) {
    return {Kind::String, take(), start};
  }
  return at("(") ? parenthesised() : keyword_expression();
}

Node Parser::keyword_expression() {
  constexpr std::array<std::pair<std::string_view, Kind>, 13> words{{{"true", Kind::Boolean},
                                                                     {"false", Kind::Boolean},
                                                                     {"null", Kind::Null},
                                                                     {"this", Kind::This},
                                                                     {"$", Kind::Coin},
                                                                     {"$$", Kind::Coin},
                                                                     {"keys", Kind::Keys},
                                                                     {"values", Kind::Values},
                                                                     {"sizeof", Kind::Sizeof},
                                                                     {"default", Kind::Default},
                                                                     {"choose", Kind::Choose},
                                                                     {"new", Kind::New},
                                                                     {"format", Kind::String}}};
  const auto* found =
      std::ranges::find(words, peek().span.text(), [](const auto& row) { return row.first; });
  if (found == words.end()) {
    unexpected("an expression");
  }
  const Kind kind = found->second;
  const Span start = take();
  if (kind >= Kind::Boolean && kind <= Kind::Coin) {
    return make(kind, start);
  }
  if (kind == Kind::New) {
    const Span interface = identifier();
    return make(kind, start, arguments(), interface);
  }
  expect("(");
  const Span literal =
      kind == Kind::String ? expect(Token::Kind::String, "a string literal") : Span{};
  std::vector<Node> operands;
  if (kind == Kind::String) {
    operands = accept(",") ? commas(&Parser::expression) : std::vector<Node>();
  } else if (kind != Kind::Choose || !at(")")) {
    operands.push_back(kind == Kind::Default ? type() : expression());
  }
  expect(")");
  return make(kind, start, std::move(operands), literal);
}

// parenthesised = "(" expression ")" | "(" field "," ")" | "(" field ("," field)+ ")"
Node Parser::parenthesised() {
  const Span start = take();
  const bool is_named = at("=", 1);
  const Rule rule = is_named ? &Parser::field_value : &Parser::expression;
  std::vector<Node> fields;
  fields.push_back((this->*rule)());
  if (!is_named && accept(")")) {
    return std::move(fields[0]);
  }
  if (!accept(",")) {
    unexpected(is_named ? "`,`, which even a tuple of one field needs" : "`)` or `,`");
  }
  std::ranges::move(at(")") ? std::vector<Node>() : commas(rule), std::back_inserter(fields));
  expect(")");
  return make(is_named ? Kind::NamedTuple : Kind::Tuple, start, std::move(fields));
}

Node Parser::field_value() {
  const Span label = identifier();
  expect("=");
  return labelled(label, expression());
}

std::vector<Node> Parser::arguments() {
  expect("(");
  std::vector<Node> all = at(")") ? std::vector<Node>() : commas(&Parser::expression);
  expect(")");
  return all;
}

}  // namespace assay::p
