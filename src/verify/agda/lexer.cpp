#include "verify/agda/lexer.h"

#include <algorithm>

#include "base/text.h"
#include "verify/agda/code.h"

namespace assay::verify::agda {
namespace {

constexpr std::string_view spaces = " \t\n";
constexpr std::string_view delimiters = " \t\n(){};.@\"";
constexpr std::string_view pragma_opener = "{-#";
constexpr std::string_view pragma_closer = "#-}";

bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
         static_cast<unsigned char>(byte) > '~';
}

std::size_t nested_length(std::string_view rest, std::string_view opener, std::string_view closer) {
  std::size_t depth = 0;
  std::size_t at = 0;
  while (at < rest.size()) {
    if (rest.substr(at).starts_with(opener)) {
      ++depth;
      at += opener.size();
    } else if (rest.substr(at).starts_with(closer)) {
      at += closer.size();
      if (--depth == 0) {
        break;
      }
    } else {
      ++at;
    }
  }
  return at;
}

std::size_t literal_length(std::string_view rest) {
  std::size_t at = 1;
  while (at < rest.size() && rest[at] != rest.front()) {
    at += rest[at] == '\\' ? 2U : 1U;
  }
  return std::min(at + 1, rest.size());
}

/// Leaves the pragma in `text`, with single spaces, and returns its length.
std::size_t read_pragma(std::string_view rest, std::string& text) {
  text = pragma_opener;
  std::size_t at = pragma_opener.size();
  std::size_t depth = 1;
  while (depth > 0 && (at = rest.find_first_not_of(spaces, at)) != std::string_view::npos) {
    const bool foreign = text.starts_with("{-# FOREIGN");
    const std::size_t length = rest[at] == '"' && text.starts_with("{-# WARNING")
                                   ? literal_length(rest.substr(at))
                                   : rest.find_first_of(spaces, at) - at;
    const std::string_view word = rest.substr(at, length);
    depth += foreign && word == pragma_opener ? 1U : 0U;
    depth -= word == pragma_closer ? 1U : 0U;
    text.append(" ").append(word);
    at += word.size();
  }
  return std::min(at, rest.size());
}

std::size_t word_length(std::string_view rest) {
  if (rest.starts_with("...")) {
    return 3;
  }
  if (contains(delimiters, rest.substr(0, 1)) ||
      (rest.front() == '\\' && rest.size() > 1 && is_letter(rest[1]))) {
    return 1;
  }
  std::size_t at = rest.find_first_of(delimiters);
  while (at < rest.size() - 1 && rest[at] == '.' && !contains(delimiters, rest.substr(at + 1, 1))) {
    at = rest.find_first_of(delimiters, at + 1);
  }
  return std::min(at, rest.size());
}

/// Fills in the kind and the text, and returns the length in bytes.
std::size_t read_token(std::string_view rest, Token& token) {
  if (rest.starts_with(pragma_opener)) {
    token.kind = Token::Kind::Pragma;
    return read_pragma(rest, token.text);
  }
  std::size_t length = 0;
  if (rest.starts_with("{!")) {
    token.kind = Token::Kind::Hole;
    length = nested_length(rest, "{!", "!}");
  } else if (rest.front() == '"' || rest.front() == '\'') {
    token.kind = Token::Kind::Literal;
    length = literal_length(rest);
  } else {
    length = word_length(rest);
    token.kind = rest.substr(0, length) == "?" ? Token::Kind::Hole : Token::Kind::Word;
  }
  token.text = rest.substr(0, length);
  return length;
}

std::size_t blank_length(std::string_view rest) {
  if (rest.starts_with("--")) {
    return std::min(rest.find('\n'), rest.size());
  }
  if (rest.starts_with("{-") && !rest.starts_with(pragma_opener)) {
    return nested_length(rest, "{-", "-}");
  }
  return std::min(rest.find_first_not_of(spaces), rest.size());
}

}  // namespace

bool Token::is_any(std::initializer_list<std::string_view> words) const {
  return std::ranges::find(words, text) != words.end();
}

int Token::nesting() const {
  if (is_any({"(", "{", "⦃", "⦇"})) {
    return 1;
  }
  return is_any({")", "}", "⦄", "⦈"}) ? -1 : 0;
}

std::string_view Token::base_name() const {
  const std::size_t dot = kind == Kind::Word ? text.rfind('.') : std::string::npos;
  return std::string_view(text).substr(dot == std::string::npos ? 0 : dot + 1);
}

std::vector<std::string_view> Token::pragma_words() const {
  if (kind != Kind::Pragma) {
    return {};
  }
  std::vector<std::string_view> words = split(std::string_view(text).substr(pragma_opener.size()));
  std::erase(words, pragma_closer);
  return words;
}

std::string_view Token::pragma_name() const {
  const std::vector<std::string_view> words = pragma_words();
  return words.empty() ? std::string_view() : words.front();
}

std::vector<Token> tokenize(std::string_view code) {
  std::vector<Token> tokens;
  Token cursor{.text = {}, .start = 1, .line = 1, .column = 1, .starts_line = true};
  const auto consume = [&](std::size_t length) {
    for (const char byte : code.substr(0, length)) {
      cursor.start += starts_character(byte) ? 1U : 0U;
      cursor.column += starts_character(byte) ? 1 : 0;
      if (byte == '\n') {
        ++cursor.line;
        cursor.column = 1;
        cursor.starts_line = true;
      }
    }
    code.remove_prefix(length);
  };
  while (!code.empty()) {
    if (const std::size_t blank = blank_length(code)) {
      consume(blank);
      continue;
    }
    Token& token = tokens.emplace_back(cursor);
    consume(read_token(code, token));
    token.end = cursor.start;
    cursor.starts_line = false;
  }
  return tokens;
}

}  // namespace assay::verify::agda
