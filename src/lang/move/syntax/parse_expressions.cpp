#include <algorithm>
#include <array>

#include "lang/move/syntax/parser.h"

namespace assay::move {
namespace {

using namespace std::string_view_literals;
using Kind = Expr::Kind;

struct Infix {
  Token token = Token::End;
  Operator op = Operator::None;
  /// Higher binds tighter. 0 for assignments, and for tokens that are no operator.
  int precedence = 0;

  bool assigns() const { return precedence == 0 && token != Token::End; }
};

constexpr auto infixes = [] {
  std::array<Infix, 256> table{};
  for (const Infix& infix :
       std::initializer_list<Infix>{{Token::Equal, Operator::None, 0},
                                    {Token::PlusEqual, Operator::Add, 0},
                                    {Token::MinusEqual, Operator::Subtract, 0},
                                    {Token::StarEqual, Operator::Multiply, 0},
                                    {Token::SlashEqual, Operator::Divide, 0},
                                    {Token::PercentEqual, Operator::Remainder, 0},
                                    {Token::AmpEqual, Operator::BitAnd, 0},
                                    {Token::PipeEqual, Operator::BitOr, 0},
                                    {Token::CaretEqual, Operator::BitXor, 0},
                                    {Token::ShiftLeftEqual, Operator::ShiftLeft, 0},
                                    {Token::ShiftRightEqual, Operator::ShiftRight, 0},
                                    {Token::Implies, Operator::Implies, 2},
                                    {Token::Iff, Operator::Iff, 2},
                                    {Token::PipePipe, Operator::Or, 3},
                                    {Token::AmpAmp, Operator::And, 4},
                                    {Token::EqualEqual, Operator::Equal, 5},
                                    {Token::NotEqual, Operator::NotEqual, 5},
                                    {Token::Less, Operator::Less, 5},
                                    {Token::LessEqual, Operator::LessEqual, 5},
                                    {Token::Greater, Operator::Greater, 5},
                                    {Token::GreaterEqual, Operator::GreaterEqual, 5},
                                    {Token::DotDot, Operator::Range, 6},
                                    {Token::Pipe, Operator::BitOr, 7},
                                    {Token::Caret, Operator::BitXor, 8},
                                    {Token::Amp, Operator::BitAnd, 9},
                                    {Token::ShiftLeft, Operator::ShiftLeft, 10},
                                    {Token::ShiftRight, Operator::ShiftRight, 10},
                                    {Token::Plus, Operator::Add, 11},
                                    {Token::Minus, Operator::Subtract, 11},
                                    {Token::Star, Operator::Multiply, 12},
                                    {Token::Slash, Operator::Divide, 12},
                                    {Token::Percent, Operator::Remainder, 12}}) {
    table.at(static_cast<std::size_t>(infix.token)) = infix;
  }
  return table;
}();

const Infix& infix_of(Token token) { return infixes[static_cast<std::size_t>(token)]; }

}  // namespace

Expr* Parser::make(Kind kind, Span start, std::initializer_list<Expr*> operands) {
  return arena_.add(Expr{.kind = kind, .span = from(start), .operands = arena_.list(operands)});
}

// expression = lambda | quantifier | unary ("=" | "+=" | ...) expression
//            | binary ("as" type | "is" variant ("|" variant)*)?
Expr* Parser::expression() {
  if (at(Token::Pipe) || at(Token::PipePipe)) {
    return lambda();
  }
  if (at_quantifier()) {
    return quantifier();
  }
  Expr* left = unary();
  if (infix_of(current_.token).assigns()) {
    return assignment(left);
  }
  return cast_or_test(binary(left, 1));
}

Expr* Parser::assignment(Expr* place) {
  const Nesting nesting(depth_);
  const Operator op = infix_of(current_.token).op;
  const Span token = take();
  Expr* value = expression();
  const bool is_place =
      place->kind == Kind::Deref || place->kind == Kind::Field || place->kind == Kind::Index;
  if (op == Operator::None && !is_place) {
    Expr* result = make(Kind::Bind, place->span, {value});
    result->pattern = to_pattern(*place);
    result->name = token;
    return result;
  }
  if (!is_place && place->kind != Kind::Name) {
    fail(place->span, "expected a variable, a field, an element or `*reference` to assign to");
  }
  require(op == Operator::None ? Version::V1 : Version::V2_1, token, "compound assignment");
  Expr* result = make(Kind::Assign, place->span, {place, value});
  result->op = op;
  result->name = token;
  return result;
}

Expr* Parser::cast_or_test(Expr* operand) {
  if (accept(Token::As)) {
    TypeSyntax* target = type();
    Expr* result = make(Kind::Cast, operand->span, {operand});
    result->written = target;
    return result;
  }
  if (!at("is")) {
    return operand;
  }
  require(Version::V2_0, take(), "`is`");
  List<Expr*> operands{operand};
  do {
    Path* name = arena_.add(path("a variant"));
    adjacent_type_arguments(*name);
    operands.push_back(make(Kind::Name, name->span));
    operands.back()->path = name;
  } while (accept(Token::Pipe));
  Expr* result = make(Kind::Is, operand->span);
  result->operands = arena_.copy(operands);
  return result;
}

Expr* Parser::binary(Expr* left, int least_precedence) {
  const Nesting nesting(depth_, 0);
  while (infix_of(current_.token).precedence >= least_precedence) {
    ++depth_;
    const Infix& infix = infix_of(current_.token);
    const Span token = take();
    Expr* right = binary(unary(), infix.precedence + 1);
    left = make(Kind::Binary, left->span, {left, right});
    left->op = infix.op;
    left->name = token;
  }
  return left;
}

// unary = ("!" | "-" | "*" | "&" "mut"?) unary | ("move" | "copy") name | postfix
Expr* Parser::unary() {
  const Nesting nesting(depth_, 2);
  check_depth();
  const Span start = here();
  const auto prefixed = [&](Kind kind) { return make(kind, start, {unary()}); };
  if (accept(Token::Bang)) {
    return prefixed(Kind::Not);
  }
  if (accept(Token::Star)) {
    return prefixed(Kind::Deref);
  }
  if (accept(Token::Minus)) {
    if (at(Token::Number)) {
      return number(start, true);
    }
    require(Version::V2_3, start, "negation");
    return prefixed(Kind::Negate);
  }
  if (accept(Token::Amp)) {
    const bool is_mutable = accept("mut"sv);
    Expr* result = prefixed(Kind::Borrow);
    result->is_mutable = is_mutable;
    return result;
  }
  if (at(Token::Move) || at(Token::Copy)) {
    const Kind kind = at(Token::Move) ? Kind::Move : Kind::Copy;
    take();
    Expr* variable = make(Kind::Name, identifier("a variable"));
    variable->path = arena_.add(Path{variable->span, arena_.list({variable->span})});
    return make(kind, start, {variable});
  }
  return postfix();
}

// postfix = term ("." name ("::" "<" type,* ">")? arguments? | "[" expression "]" | arguments)*
Expr* Parser::postfix() {
  const Nesting nesting(depth_, 0);
  for (Expr* result = term();; ++depth_) {
    check_depth();
    if (accept(Token::Dot)) {
      result = selection(result);
    } else if (accept(Token::LeftBracket)) {
      Expr* index = expression();
      expect(Token::RightBracket, "after the index");
      result = make(Kind::Index, result->span, {result, index});
    } else if (at(Token::LeftParen)) {
      List<Expr*> operands{result};
      std::ranges::copy(arguments(), std::back_inserter(operands));
      result = make(Kind::Invoke, result->span);
      result->operands = arena_.copy(operands);
    } else {
      return result;
    }
  }
}

/// `x.f<T>(y)` is a call, but `x.f<y` has always been a comparison.
bool Parser::at_call_type_arguments() const {
  constexpr int longest = 1000;
  constexpr std::array within_types{Token::Identifier, Token::Number,    Token::ColonColon,
                                    Token::Comma,      Token::Amp,       Token::Pipe,
                                    Token::PipePipe,   Token::Plus,      Token::Copy,
                                    Token::LeftParen,  Token::RightParen};
  if (!at(Token::Less) || current_.begin != previous_end_) {
    return false;
  }
  Lexeme next = current_;
  for (int depth = 0, length = 0; length < longest; next = lex(text_, next.end), ++length) {
    const int change = next.token == Token::Less         ? 1
                       : next.token == Token::Greater    ? -1
                       : next.token == Token::ShiftRight ? -2
                                                         : 0;
    if (change == 0 && std::ranges::count(within_types, next.token) == 0) {
      return false;
    }
    if (depth += change; depth <= 0) {
      return depth == 0 && lex(text_, next.end).token == Token::LeftParen;
    }
  }
  return false;
}

Expr* Parser::selection(Expr* operand) {
  const bool is_position = at(Token::Number);
  const Span name = is_position ? take() : identifier("a field or function after `.`");
  Path method{name, arena_.list({name})};
  if (!is_position && (accept(Token::ColonColon) || at_call_type_arguments())) {
    method.type_arguments = type_arguments();
  } else if (is_position || !at(Token::LeftParen)) {
    Expr* result = make(Kind::Field, operand->span, {operand});
    result->name = name;
    return result;
  }
  require(Version::V2_0, name, "receiver calls");
  List<Expr*> operands{operand};
  std::ranges::copy(arguments(), std::back_inserter(operands));
  Expr* result = make(Kind::Method, operand->span);
  result->operands = arena_.copy(operands);
  result->path = arena_.add(method);
  return result;
}

Expr* Parser::term() {
  const Span start = here();
  switch (current_.token) {
    case Token::If:
    case Token::While:
    case Token::Loop:
    case Token::Label:
    case Token::Return:
    case Token::Abort: {
      Expr* result = control();
      return ended_in_block_ ? binary(result, 1) : result;
    }
    case Token::Break:
    case Token::Continue: {
      const Kind kind = at(Token::Break) ? Kind::Break : Kind::Continue;
      take();
      const Span label = at(Token::Label) ? take() : Span{};
      Expr* result = make(kind, start);
      result->name = label;
      return result;
    }
    case Token::LeftParen:
      return parenthesised();
    case Token::LeftBrace:
      return block();
    case Token::DotDot:
      return make(Kind::Rest, take());
    case Token::Spec: {
      SpecBlock* spec = spec_block();
      Expr* result = make(Kind::Spec, start);
      result->spec = spec;
      return result;
    }
    case Token::Identifier:
      if (at_match()) {
        return binary(match(), 1);
      }
      if (at("for") && peek().token == Token::LeftParen && text(peek(3)) == "in") {
        return for_loop();
      }
      return named_term();
    case Token::Number:
      return peek().token == Token::ColonColon ? named_term() : literal();
    default:
      return literal();
  }
}

// named_term = "vector" ("<" type ">")? "[" expression,* "]" | "assert" "!" arguments
//            | path ("<" type,* ">")? (arguments | "{" field,* "}")?
Expr* Parser::named_term() {
  const Span start = here();
  if (at("vector") && (peek().token == Token::Less || peek().token == Token::LeftBracket)) {
    take();
    const auto element = at(Token::Less) ? std::optional(type_arguments()) : std::nullopt;
    if (element && element->size() != 1) {
      fail(from(start), "`vector` takes one type argument");
    }
    const auto items = list(Token::LeftBracket, Token::RightBracket, [&] { return expression(); });
    Expr* result = make(Kind::Vector, start);
    result->operands = items;
    result->written = element ? element->front() : nullptr;
    return result;
  }
  Path* name = arena_.add(path("a name"));
  if (accept(Token::Bang)) {
    if (name->span.text() != "assert") {
      refuse(name->span, fmt::format("the macro `{}!`", name->span));
    }
    const std::span<Expr*> operands = arguments();
    if (operands.empty() || operands.size() > 2) {
      fail(from(start), "`assert!` takes a condition and an abort code");
    }
    require(operands.size() == 1 ? Version::V2_0 : Version::V1, start, "`assert!` with no code");
    Expr* result = make(Kind::Assert, start);
    result->operands = operands;
    return result;
  }
  adjacent_type_arguments(*name);
  if (at(Token::LeftBrace)) {
    return pack(name);
  }
  const bool is_call = at(Token::LeftParen);
  const std::span<Expr*> operands = is_call ? arguments() : std::span<Expr*>();
  Expr* result = make(is_call ? Kind::Call : Kind::Name, start);
  result->operands = operands;
  result->path = name;
  return result;
}

// field = name (":" expression)?
Expr* Parser::pack(Path* name) {
  List<Span> labels;
  const auto values = list(Token::LeftBrace, Token::RightBrace, [&] {
    labels.push_back(here());
    if (at(Token::DotDot)) {
      return make(Kind::Rest, take());
    }
    const Span label = identifier("a field's name");
    if (accept(Token::Colon)) {
      return expression();
    }
    Expr* variable = make(Kind::Name, label);
    variable->path = arena_.add(Path{label, arena_.list({label})});
    return variable;
  });
  Expr* result = make(Kind::Pack, name->span);
  result->operands = values;
  result->labels = arena_.copy(labels);
  result->path = name;
  return result;
}

// parenthesised = "(" expression,* ")" | "(" expression ":" type ")"
Expr* Parser::parenthesised() {
  const Span start = here();
  TypeSyntax* written = nullptr;
  const auto items = list(Token::LeftParen, Token::RightParen, [&] {
    const bool is_first = previous_end_ == start.end;
    Expr* item = expression();
    if (is_first && accept(Token::Colon)) {
      written = type();
      if (!at(Token::RightParen)) {
        unexpected("`)`");
      }
    }
    return item;
  });
  if (items.size() == 1 && written == nullptr) {
    items[0]->span = from(start);
    return items[0];
  }
  Expr* result = make(written == nullptr ? Kind::Tuple : Kind::Annotate, start);
  result->operands = items;
  result->written = written;
  return result;
}

// lambda = "|" (pattern (":" type)?),* "|" expression
Expr* Parser::lambda() {
  const Nesting nesting(depth_, 2);
  check_depth();
  const Span start = here();
  Pattern parameters{.kind = Pattern::Kind::Tuple};
  if (!accept(Token::PipePipe)) {
    parameters.items = list(Token::Pipe, Token::Pipe, [&] {
      Pattern* parameter = pattern();
      parameter->written = accept(Token::Colon) ? type() : nullptr;
      return parameter;
    });
  }
  parameters.span = from(start);
  Expr* result = make(Kind::Lambda, start, {expression()});
  result->pattern = arena_.add(parameters);
  if (at(Token::Spec)) {
    fail(here(), "assay does not read specs on lambdas");
  }
  return result;
}

std::span<Expr*> Parser::arguments() {
  return list(Token::LeftParen, Token::RightParen, [&] { return expression(); });
}

bool Parser::at_expression() const {
  constexpr std::array starters{
      Token::Number, Token::ByteString, Token::Identifier, Token::At,     Token::Copy,
      Token::Move,   Token::False,      Token::True,       Token::Amp,    Token::Star,
      Token::Bang,   Token::LeftParen,  Token::Abort,      Token::Break,  Token::Continue,
      Token::If,     Token::Loop,       Token::While,      Token::Return, Token::LeftBrace,
      Token::Label};
  // Before these could begin an expression, `return - 1` was a subtraction.
  return std::ranges::count(starters, current_.token) > 0 ||
         (at(Token::Minus) && dialect_.version >= Version::V2_3) ||
         ((at(Token::Pipe) || at(Token::PipePipe)) && dialect_.version >= Version::V2_2);
}

}  // namespace assay::move
