#include "verify/tptp/lexer.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace assay::verify::tptp {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool continues_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::size_t word_size(std::string_view text) {
  const bool number = is_digit(text.front());
  std::size_t size = 1;
  while (size < text.size() &&
         (continues_word(text[size]) || (number && contains("./+-", text.substr(size, 1)) &&
                                         size + 1 < text.size() && is_digit(text[size + 1])))) {
    ++size;
  }
  return size;
}

}  // namespace

Token Lexer::next() {
  skip_blanks();
  if (rest_.empty()) {
    return take(Token::Kind::End, 0);
  }
  const char first = rest_.front();
  if (first == '\'' || first == '"') {
    return quoted(first == '"' ? Token::Kind::DistinctObject : Token::Kind::Quoted);
  }
  if (first == '$') {
    return take(Token::Kind::Defined, word_size(rest_));
  }
  if (continues_word(first)) {
    return take(is_digit(first) ? Token::Kind::Number : Token::Kind::Word, word_size(rest_));
  }
  const bool printable = first > ' ' && first <= '~';
  return take(printable && !rest_.starts_with("/*") ? Token::Kind::Mark : Token::Kind::Fault, 1);
}

void Lexer::skip_blanks() {
  while (!rest_.empty()) {
    std::size_t size = 0;
    if (contains(" \t\r\n\f", rest_.substr(0, 1))) {
      size = 1;
    } else if (rest_.front() == '%' || rest_.front() == '#') {
      size = std::min(rest_.find_first_of("\r\n"), rest_.size());
    } else if (rest_.starts_with("/*") && contains(rest_.substr(2), "*/")) {
      size = rest_.find("*/", 2) + 2;
    } else {
      return;
    }
    rest_.remove_prefix(size);
  }
}

/// Quotes end on their own line, so no name can pass for a line of a prover's output.
Token Lexer::quoted(Token::Kind kind) {
  bool escaped = false;
  for (std::size_t i = 1; i < rest_.size() && static_cast<unsigned char>(rest_[i]) >= ' '; ++i) {
    if (rest_[i] == rest_.front() && !escaped) {
      return take(kind, i + 1);
    }
    escaped = rest_[i] == '\\' && !escaped;
  }
  return take(Token::Kind::Fault, 1);
}

Token Lexer::take(Token::Kind kind, std::size_t size) {
  const Token token{.kind = kind, .text = rest_.substr(0, size)};
  rest_.remove_prefix(size);
  return token;
}

}  // namespace assay::verify::tptp
