#include "lang/move/syntax/parser.h"

namespace assay::move {
namespace {

using Kind = Expr::Kind;

/// That of `|`, the loosest operator that binds tighter than `..`.
constexpr int precedence_within_range = 7;

bool is_variable(const Path& path) {
  const char first = path.last().front();
  return path.is_simple() && !path.type_arguments && (first < 'A' || first > 'Z');
}

/// Whether a statement needs no `;` after it.
bool ends_itself(const Expr& statement) {
  const bool is_control = statement.kind >= Kind::If && statement.kind <= Kind::Match;
  return (is_control || statement.kind == Kind::Block || statement.kind == Kind::Spec) &&
         statement.span.text().ends_with('}');
}

Pattern::Kind kind_of_variable(const Path& path) {
  return path.last() == "_" ? Pattern::Kind::Wildcard : Pattern::Kind::Variable;
}

}  // namespace

// block = "{" use* (statement ";")* expression? "}"
Expr* Parser::block() {
  const Span start = expect(Token::LeftBrace);
  const std::span<Use> uses = leading_uses();
  List<Expr*> items;
  while (true) {
    if (at(Token::RightBrace)) {
      const Span end = take();
      items.push_back(make(Kind::Tuple, end));
      break;
    }
    items.push_back(statement());
    if (items.back()->kind != Kind::Let && accept(Token::RightBrace)) {
      break;
    }
    if (!accept(Token::Semicolon) &&
        (dialect_.version < Version::V2_3 || !ends_itself(*items.back()))) {
      unexpected("`;`");
    }
  }
  Expr* result = make(Kind::Block, start);
  result->operands = arena_.copy(items);
  result->uses = uses;
  return result;
}

// statement = "let" pattern_list (":" type)? ("=" expression)? | expression
Expr* Parser::statement() {
  const Span start = here();
  if (!accept(Token::Let)) {
    return expression();
  }
  if (at("mut") && peek().token == Token::Identifier) {
    refuse_sui("`let mut`");
  }
  Pattern* bound = pattern_list();
  TypeSyntax* written = accept(Token::Colon) ? type() : nullptr;
  Expr* result =
      accept(Token::Equal) ? make(Kind::Let, start, {expression()}) : make(Kind::Let, start);
  result->pattern = bound;
  result->written = written;
  return result;
}

// control = "if" condition branch ("else" branch)? | (label ":")? loop
//         | "return" branch? | "abort" branch
Expr* Parser::control() {
  const Span start = here();
  if (accept(Token::If)) {
    Expr* test = condition();
    Expr* then = branch();
    return accept(Token::Else) ? make(Kind::If, start, {test, then, branch()})
                               : make(Kind::If, start, {test, then});
  }
  if (accept(Token::Return)) {
    ended_in_block_ = false;
    return make(Kind::Return, start, {at_expression() ? branch() : make(Kind::Tuple, start)});
  }
  if (accept(Token::Abort)) {
    return make(Kind::Abort, start, {branch()});
  }
  Span label;
  if (at(Token::Label)) {
    label = take();
    require(Version::V2_1, label, "loop labels");
    expect(Token::Colon, "after the label");
  }
  return loop(start, label);
}

Expr* Parser::branch() {
  const bool is_block = at(Token::LeftBrace);
  Expr* result = is_block ? block() : expression();
  ended_in_block_ = is_block;
  return result;
}

Expr* Parser::condition() {
  expect(Token::LeftParen, "before the condition");
  Expr* result = expression();
  expect(Token::RightParen, "after the condition");
  return result;
}

// loop = "while" condition branch spec_block? | "loop" branch
Expr* Parser::loop(Span start, Span label) {
  Expr* result = nullptr;
  if (accept(Token::While)) {
    result = make(Kind::While, start, {condition(), branch()});
    if (at(Token::Spec)) {
      result->spec = spec_block();
      ended_in_block_ = true;
    }
  } else {
    expect(Token::Loop, "or `while`");
    result = make(Kind::Loop, start, {branch()});
  }
  result->name = label;
  return result;
}

// for_loop = "for" "(" name "in" binary ".." binary spec_block? ")" branch spec_block?
Expr* Parser::for_loop() {
  const Span start = take();
  take();
  const Span name = identifier("the loop's variable");
  expect("in");
  Expr* first = binary(unary(), precedence_within_range);
  expect(Token::DotDot);
  Expr* end = binary(unary(), precedence_within_range);
  SpecBlock* spec = at(Token::Spec) ? spec_block() : nullptr;
  expect(Token::RightParen, "after the range");
  Expr* result = make(Kind::For, start, {first, end, branch()});
  result->spec = spec == nullptr && at(Token::Spec) ? spec_block() : spec;
  result->pattern = arena_.add(Pattern{.kind = Pattern::Kind::Variable, .span = name});
  return result;
}

/// `match` is no keyword: it may be a function, unless a brace follows the parentheses.
bool Parser::at_match() const {
  Lexeme next = at("match") ? peek() : Lexeme{};
  if (next.token != Token::LeftParen) {
    return false;
  }
  for (int depth = 0; next.token != Token::End; next = lex(text_, next.end)) {
    depth += next.token == Token::LeftParen ? 1 : next.token == Token::RightParen ? -1 : 0;
    if (depth == 0) {
      return lex(text_, next.end).token == Token::LeftBrace;
    }
  }
  return false;
}

// match = "match" parenthesised "{" (pattern_list ("if" expression)? "=>" branch ","?)* "}"
Expr* Parser::match() {
  const Span start = take();
  require(Version::V2_0, start, "`match`");
  List<Expr*> operands{parenthesised()};
  expect(Token::LeftBrace);
  while (!accept(Token::RightBrace)) {
    Pattern* matched = pattern_list();
    Expr* guard = accept(Token::If) ? expression() : nullptr;
    expect(Token::Arrow, "after the pattern");
    Expr* body = branch();
    operands.push_back(guard == nullptr ? make(Kind::Arm, matched->span, {body})
                                        : make(Kind::Arm, matched->span, {body, guard}));
    operands.back()->pattern = matched;
    if (!accept(Token::Comma) && !ended_in_block_ && !at(Token::RightBrace)) {
      unexpected("`,` after the arm");
    }
  }
  Expr* result = make(Kind::Match, start);
  result->operands = arena_.copy(operands);
  return result;
}

// pattern = name | ".." | path ("<" type,* ">")? ("{" field_pattern,* "}" | "(" pattern,* ")")?
Pattern* Parser::pattern() {
  const Nesting nesting(depth_, 4);
  check_depth();
  Pattern result{.span = here()};
  if (at(Token::DotDot)) {
    require(Version::V2_0, take(), "`..` in patterns");
    result.kind = Pattern::Kind::Rest;
    return arena_.add(result);
  }
  if (at(Token::True) || at(Token::False) || at(Token::ByteString) ||
      (at(Token::Number) && peek().token != Token::ColonColon)) {
    refuse(here(), "literals in patterns");
  }
  Path name = path("a variable or a struct pattern");
  if (at(Token::Less)) {
    name.type_arguments = type_arguments();
  }
  if (at(Token::LeftBrace)) {
    result.kind = Pattern::Kind::Named;
    result.items = list(Token::LeftBrace, Token::RightBrace, [&] { return field_pattern(); });
  } else if (at(Token::LeftParen)) {
    result.kind = Pattern::Kind::Positional;
    result.items = list(Token::LeftParen, Token::RightParen, [&] { return pattern(); });
  } else {
    result.kind = is_variable(name) ? kind_of_variable(name) : Pattern::Kind::Bare;
  }
  result.path = result.is_struct() ? arena_.add(name) : nullptr;
  result.span = from(result.span);
  return arena_.add(result);
}

// field_pattern = name (":" pattern)? | ".."
Pattern* Parser::field_pattern() {
  if (at(Token::DotDot)) {
    return pattern();
  }
  const Span field = identifier("a field's name");
  Pattern* result = accept(Token::Colon)
                        ? pattern()
                        : arena_.add(Pattern{.kind = Pattern::Kind::Variable, .span = field});
  result->field = field;
  return result;
}

// pattern_list = pattern | "(" pattern,* ")"
Pattern* Parser::pattern_list() {
  const Span start = here();
  if (!at(Token::LeftParen)) {
    return pattern();
  }
  const auto items = list(Token::LeftParen, Token::RightParen, [&] { return pattern(); });
  return items.size() == 1
             ? items[0]
             : arena_.add(
                   Pattern{.kind = Pattern::Kind::Tuple, .span = from(start), .items = items});
}

/// The left of an assignment is known for a pattern only once its `=` has been seen.
Pattern* Parser::to_pattern(const Expr& place) {
  Pattern result{.span = place.span, .path = place.path};
  switch (place.kind) {
    case Kind::Name:
      result.kind = is_variable(*place.path) ? kind_of_variable(*place.path) : Pattern::Kind::Bare;
      result.span = place.path->span;
      break;
    case Kind::Tuple:
      result.kind = Pattern::Kind::Tuple;
      break;
    case Kind::Pack:
      result.kind = Pattern::Kind::Named;
      break;
    case Kind::Call:
      result.kind = Pattern::Kind::Positional;
      break;
    case Kind::Rest:
      require(Version::V2_2, place.span, "`..` in assignments");
      result.kind = Pattern::Kind::Rest;
      break;
    default:
      fail(place.span, "expected a variable or a pattern to assign to");
  }
  List<Pattern*> items;
  for (const Expr* operand : place.operands) {
    items.push_back(to_pattern(*operand));
    if (place.kind == Kind::Pack) {
      items.back()->field = place.labels[items.size() - 1];
    }
  }
  result.items = arena_.copy(items);
  return arena_.add(result);
}

}  // namespace assay::move
