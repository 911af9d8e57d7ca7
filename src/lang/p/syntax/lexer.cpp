#include "lang/p/syntax/lexer.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace assay::p {
namespace {

using Kind = Token::Kind;

constexpr auto keywords = std::to_array<std::string_view>(
    {"announce", "any",      "as",        "assert",   "bool",    "break",  "case",
     "choose",   "cold",     "compose",   "continue", "creates", "data",   "default",
     "defer",    "do",       "else",      "entry",    "enum",    "event",  "eventset",
     "exit",     "false",    "float",     "foreach",  "format",  "fun",    "goto",
     "halt",     "hidee",    "hidei",     "hot",      "if",      "ignore", "implementation",
     "in",       "int",      "interface", "keys",     "machine", "main",   "map",
     "module",   "new",      "null",      "observes", "on",      "print",  "raise",
     "receive",  "receives", "refines",   "rename",   "return",  "safe",   "send",
     "sends",    "seq",      "set",       "sizeof",   "spec",    "start",  "state",
     "string",   "test",     "this",      "to",       "true",    "type",   "union",
     "values",   "var",      "while",     "with"});
static_assert(std::ranges::is_sorted(keywords));

constexpr auto long_marks = std::to_array<std::string_view>(
    {"<==>", "==>", "$$", "&&", "||", "==", "!=", "<=", ">=", "->", "+=", "-="});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

std::size_t length_while(std::string_view text, bool (*is_part)(char)) {
  return std::ranges::find_if_not(text, is_part) - text.begin();
}

/// Past the text's end if it is not closed.
std::size_t length_of_string(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return at + 1;
}

/// `End` stands for what is passed over, and a length of 0 for a character that P does not have.
std::pair<Kind, std::size_t> next_in(std::string_view rest) {
  if (contains(" \t\r\n\f", rest.substr(0, 1))) {
    return {Kind::End, 1};
  }
  if (is_digit(rest[0])) {
    return {Kind::Number, length_while(rest, is_digit)};
  }
  if (const std::size_t length = length_while(rest, is_in_word); length > 0) {
    return {std::ranges::binary_search(keywords, rest.substr(0, length)) ? Kind::Keyword
                                                                         : Kind::Identifier,
            length};
  }
  if (rest.starts_with("//")) {
    return {Kind::End, std::min(rest.find_first_of("\r\n"), rest.size())};
  }
  if (rest.starts_with("/*")) {
    return {Kind::End, std::min(rest.find("*/", 2), rest.size()) + 2};
  }
  if (rest[0] == '"') {
    return {Kind::String, length_of_string(rest)};
  }
  const auto* mark =
      std::ranges::find_if(long_marks, [&](auto one) { return rest.starts_with(one); });
  return {Kind::Mark, mark != long_marks.end()                              ? mark->size()
                      : contains("$!<>=+-*/%{}[]();,.:", rest.substr(0, 1)) ? 1
                                                                            : 0};
}

}  // namespace

std::vector<Token> lex(const Source& source, Diagnostics& diagnostics) {
  const std::string_view text = source.text();
  const auto span = [&](std::size_t begin, std::size_t end) {
    return Span{&source, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  };
  std::vector<Token> tokens;
  for (std::size_t at = text.size() - without_byte_order_mark(text).size(); at < text.size();) {
    const auto [kind, length] = next_in(text.substr(at));
    if (length == 0 || length > text.size() - at) {
      diagnostics.add(span(at, at + 1), length > 0 ? kind == Kind::String
                                                         ? "this string is never closed"
                                                         : "this comment is never closed"
                                        : contains(text, {"\0", 1})
                                            ? "this file is binary, or UTF-16; save it as UTF-8"
                                            : "P has no use for this character");
      tokens.clear();
      break;
    }
    if (kind != Kind::End) {
      tokens.push_back({kind, span(at, at + length)});
    }
    at += length;
  }
  tokens.push_back({Kind::End, span(text.size(), text.size())});
  return tokens;
}

std::vector<Token> lex_loosely(const Source& source) {
  const std::string_view text = source.text();
  const auto whole = static_cast<std::uint32_t>(text.size());
  const std::size_t last_close = text.rfind("*/");
  std::vector<Token> tokens;
  for (std::uint32_t at = 0; at < whole;) {
    std::string_view rest = text.substr(at);
    // As in `src/*.p` and `https://`.
    const bool is_prose =
        at > 0 &&
        ((rest.starts_with("/*") && is_in_word(text[at - 1]) && !rest.starts_with("/* ")) ||
         (rest.starts_with("//") && text[at - 1] == ':'));
    if (is_prose ||
        (rest.starts_with("/*") && (last_close == std::string_view::npos || last_close < at + 2))) {
      rest = "/";
    } else if (rest[0] == '"') {
      constexpr std::size_t longest_string = 4096;
      rest = rest.substr(0, longest_string);
      rest = rest.substr(0, rest.find('\n'));
    }
    auto [kind, length] = next_in(rest);
    if (length == 0 || length > rest.size()) {
      kind = Kind::Mark;
      length = 1;
    }
    const auto end = static_cast<std::uint32_t>(at + length);
    if (kind != Kind::End) {
      tokens.push_back({kind, {&source, at, end}});
    }
    at = end;
  }
  tokens.push_back({Kind::End, {&source, whole, whole}});
  return tokens;
}

}  // namespace assay::p
