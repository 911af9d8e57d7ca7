#include "smt/sexpr.h"

#include <algorithm>

#include "base/text.h"

namespace assay::smt {
namespace {

constexpr auto nowhere = std::string_view::npos;

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

bool continues_word(char c) {
  return c > ' ' && c <= '~' && c != '(' && c != ')' && c != '"' && c != '|' && c != ';' &&
         c != ':';
}

}  // namespace

Token Lexer::next() {
  while (!rest_.empty() && (is_space(rest_.front()) || rest_.front() == ';')) {
    if (rest_.front() != ';') {
      rest_.remove_prefix(1);
    } else if (!skip_comment()) {
      return fail("solvers disagree on whether a lone carriage return ends this comment");
    }
  }
  if (rest_.empty()) {
    return take(Token::Kind::End, 0);
  }
  switch (rest_.front()) {
    case '(':
      return take(Token::Kind::Open, 1);
    case ')':
      return take(Token::Kind::Close, 1);
    case '"':
      return string_literal();
    case '|':
      return quoted_symbol();
    default:
      return word();
  }
}

Token Lexer::take(Token::Kind kind, std::size_t size) {
  const Token token{.kind = kind, .text = rest_.substr(0, size)};
  rest_.remove_prefix(size);
  return token;
}

Token Lexer::fail(std::string_view cause) {
  fault_ = cause;
  return take(Token::Kind::Fault, 0);
}

bool Lexer::skip_comment() {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  if (contains(trim(line), "\r")) {
    return false;
  }
  rest_.remove_prefix(line.size());
  return true;
}

Token Lexer::string_literal() {
  std::size_t end = rest_.find('"', 1);
  while (end != nowhere && rest_.substr(end).starts_with("\"\"")) {
    end = rest_.find('"', end + 2);
  }
  return end == nowhere ? fail("this string is never closed") : take(Token::Kind::Atom, end + 1);
}

Token Lexer::quoted_symbol() {
  const std::size_t end = rest_.find('|', 1);
  if (end == nowhere) {
    return fail("this quoted symbol is never closed");
  }
  if (rest_[end - 1] == '\\') {
    return fail("solvers disagree on whether `\\|` ends this quoted symbol");
  }
  return take(Token::Kind::Atom, end + 1);
}

Token Lexer::word() {
  if (rest_.front() != ':' && !continues_word(rest_.front())) {
    return fail("SMT-LIB allows this character only in strings, quoted symbols and comments");
  }
  const auto size = static_cast<std::size_t>(
      std::find_if_not(rest_.begin() + 1, rest_.end(), continues_word) - rest_.begin());
  if (rest_.substr(size - 1).starts_with("#|")) {
    return fail("SMT-LIB has no `#|` comments; use `;`");
  }
  return take(Token::Kind::Atom, size);
}

std::string_view Sexpr::symbol() const {
  if (is_list()) {
    return {};
  }
  return text.starts_with('|') ? text.substr(1, text.size() - 2) : text;
}

std::string Sexpr::string_value() const {
  std::string value;
  for (std::size_t i = 1; i + 1 < text.size(); i += text[i] == '"' ? 2U : 1U) {
    value += text[i];
  }
  return value;
}

std::string_view Sexpr::head() const {
  if (!is_list()) {
    return {};
  }
  const Token first = Lexer(text.substr(1)).next();
  return first.kind == Token::Kind::Atom ? Sexpr{first.text}.symbol() : std::string_view{};
}

std::vector<Sexpr> Sexpr::items() const {
  return is_list() ? read_sexprs(text.substr(1, text.size() - 2)).expressions
                   : std::vector<Sexpr>{};
}

Reading read_sexprs(std::string_view text) {
  Reading reading;
  Lexer lexer(text);
  std::size_t depth = 0;
  std::size_t start = 0;
  for (Token token = lexer.next(); token.kind != Token::Kind::End; token = lexer.next()) {
    const auto offset = static_cast<std::size_t>(token.text.data() - text.data());
    if (token.kind == Token::Kind::Fault) {
      reading.error = {.offset = offset, .message = std::string(lexer.fault())};
      return reading;
    }
    if (token.kind == Token::Kind::Close && depth == 0) {
      reading.error = {.offset = offset, .message = "this `)` closes nothing"};
      return reading;
    }
    if (depth == 0) {
      start = offset;
    }
    depth += token.kind == Token::Kind::Open ? 1 : 0;
    depth -= token.kind == Token::Kind::Close ? 1 : 0;
    if (depth == 0) {
      reading.expressions.push_back({text.substr(start, offset + token.text.size() - start)});
    }
  }
  if (depth > 0) {
    reading.error = {.offset = start, .message = "this `(` is never closed"};
  }
  return reading;
}

}  // namespace assay::smt
