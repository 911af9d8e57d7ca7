#include "lang/move/syntax/lexer.h"

#include <algorithm>
#include <array>

namespace assay::move {
namespace {

// clang-format off
constexpr std::array spellings = std::to_array<std::string_view>({
    "", "", "", "", "", "", "",
    "<==>", "==>", "<<=", ">>=",
    "::", "..", "=>", "==", "!=", "<=", ">=", "<<", ">>",
    "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
    "^=",
    "(", ")", "{", "}", "[", "]", ",", ";", ":",
    ".", "=", "!", "<", ">", "&", "|", "+", "-", "*", "/", "%", "^", "@", "#",
    "abort", "acquires", "as", "break", "const", "continue", "copy", "else", "false", "friend",
    "fun", "if", "inline",
    "invariant", "let", "loop", "module", "move", "native", "public", "return", "script", "spec",
    "struct", "true", "use", "while"});
// clang-format on
static_assert(spellings.size() == static_cast<std::size_t>(Token::While) + 1);

/// For each first character, the tokens that begin with it, ended by `End`.
constexpr auto tokens_by_start = [] {
  std::array<std::array<Token, 6>, 256> table{};
  for (std::size_t index = 0; index < spellings.size(); ++index) {
    if (!spellings.at(index).empty()) {
      *std::ranges::find(table.at(spellings.at(index)[0]), Token::End) = static_cast<Token>(index);
    }
  }
  return table;
}();

constexpr std::array<bool, 256> set_of(std::string_view members) {
  std::array<bool, 256> set{};
  for (const char member : members) {
    set.at(member) = true;
  }
  return set;
}

constexpr auto word_characters =
    set_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
constexpr auto blanks = set_of(" \t\r\n");
constexpr auto matters_to_braces = set_of("{}/\"");

bool is_in(const std::array<bool, 256>& set, char character) {
  return set[static_cast<unsigned char>(character)];
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

constexpr std::size_t unclosed = std::string_view::npos;

std::size_t end_of_word(std::string_view text, std::size_t at) {
  while (at < text.size() && is_in(word_characters, text[at])) {
    ++at;
  }
  return at;
}

/// `at` itself if no comment starts there.
std::size_t end_of_comment(std::string_view text, std::size_t at) {
  if (text.substr(at).starts_with("//")) {
    return std::min(text.find('\n', at), text.size());
  }
  if (!text.substr(at).starts_with("/*")) {
    return at;
  }
  for (int depth = 0; at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    if (pair != "/*" && pair != "*/") {
      ++at;
      continue;
    }
    at += 2;
    depth += pair == "/*" ? 1 : -1;
    if (depth == 0) {
      return at;
    }
  }
  return unclosed;
}

std::size_t end_of_string(std::string_view text, std::size_t quote) {
  for (std::size_t at = quote + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') {
      return at + 1;
    }
  }
  return unclosed;
}

Lexeme make(Token token, std::size_t begin, std::size_t end) {
  return {token, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

Lexeme lex_word(std::string_view text, std::size_t at) {
  const std::size_t end = end_of_word(text, at);
  const std::string_view word = text.substr(at, end - at);
  if (is_digit(word[0])) {
    return make(Token::Number, at, end);
  }
  if (word.size() == 1 && (word == "b" || word == "x") && text.substr(end).starts_with('"')) {
    const std::size_t close = end_of_string(text, end);
    return close == unclosed ? make(Token::Unclosed, at, end + 1)
                             : make(Token::ByteString, at, close);
  }
  for (const Token keyword : tokens_by_start[static_cast<unsigned char>(word[0])]) {
    if (keyword == Token::End) {
      break;
    }
    if (spelling_of(keyword) == word) {
      return make(keyword, at, end);
    }
  }
  return make(Token::Identifier, at, end);
}

}  // namespace

std::string_view spelling_of(Token token) { return spellings[static_cast<std::size_t>(token)]; }

Lexeme lex(std::string_view text, std::uint32_t offset) {
  std::size_t at = offset;
  while (true) {
    while (at < text.size() && is_in(blanks, text[at])) {
      ++at;
    }
    if (at == text.size()) {
      return make(Token::End, at, at);
    }
    const std::size_t end = text[at] == '/' ? end_of_comment(text, at) : at;
    if (end == unclosed) {
      return make(Token::Unclosed, at, at + 2);
    }
    if (end == at) {
      break;
    }
    at = end;
  }
  if (is_in(word_characters, text[at])) {
    return lex_word(text, at);
  }
  if (text[at] == '\'' && end_of_word(text, at + 1) > at + 1) {
    return make(Token::Label, at, end_of_word(text, at + 1));
  }
  for (const Token mark : tokens_by_start[static_cast<unsigned char>(text[at])]) {
    if (mark != Token::End && text.substr(at).starts_with(spelling_of(mark))) {
      return make(mark, at, at + spelling_of(mark).size());
    }
  }
  return make(Token::Invalid, at, at + 1);
}

std::optional<std::uint32_t> end_of_braces(std::string_view text, std::uint32_t offset) {
  int depth = 0;
  for (std::size_t at = offset; at < text.size();) {
    if (!is_in(matters_to_braces, text[at])) {
      ++at;
    } else if (text[at] == '/') {
      at = std::max(end_of_comment(text, at), at + 1);
    } else if (text[at] == '"') {
      at = end_of_string(text, at);
    } else {
      depth += text[at++] == '{' ? 1 : -1;
      if (depth == 0) {
        return static_cast<std::uint32_t>(at);
      }
    }
  }
  return std::nullopt;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && text != "_" && !is_digit(text[0]) && end_of_word(text, 0) == text.size();
}

}  // namespace assay::move
