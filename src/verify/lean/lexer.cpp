#include "verify/lean/lexer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <utility>

namespace assay::verify::lean {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t size = 0;
};

Character character_at(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) {
    return {};
  }
  const auto first = static_cast<unsigned char>(text[offset]);
  const auto size = static_cast<std::size_t>(std::countl_one(first));
  if (size < 2 || size > 4 || offset + size > text.size()) {
    return {.code = size == 0 ? first : U'\uFFFD', .size = 1};
  }
  char32_t code = first & (0x7FU >> size);
  for (const char byte : text.substr(offset + 1, size - 1)) {
    if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80U) {
      return {.code = U'\uFFFD', .size = 1};
    }
    code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  return {.code = code, .size = size};
}

using Range = std::pair<char32_t, char32_t>;

template <std::size_t Size>
bool is_in(char32_t code, const std::array<Range, Size>& ranges) {
  return std::ranges::any_of(
      ranges, [&](const Range& range) { return range.first <= code && code <= range.second; });
}

/// Lean's `isIdFirst`.
bool starts_name(char32_t code) {
  constexpr auto letters = std::to_array<Range>({{'a', 'z'},
                                                 {'A', 'Z'},
                                                 {'_', '_'},
                                                 {0xC0, 0x17F},
                                                 {0x391, 0x3A9},
                                                 {0x3B1, 0x3FB},
                                                 {0x1F00, 0x1FFE},
                                                 {0x2100, 0x214F},
                                                 {0x1D49C, 0x1D59F}});
  constexpr std::u32string_view operators = U"×÷λΠΣ";
  return is_in(code, letters) && operators.find(code) == std::u32string_view::npos;
}

/// Lean's `isIdRest`.
bool continues_name(char32_t code) {
  constexpr auto others = std::to_array<Range>({{'0', '9'},
                                                {'\'', '\''},
                                                {'!', '!'},
                                                {'?', '?'},
                                                {0x1D62, 0x1D6A},
                                                {0x2080, 0x2089},
                                                {0x2090, 0x209C},
                                                {0x2C7C, 0x2C7C}});
  return starts_name(code) || is_in(code, others);
}

bool starts_component(char32_t code) { return code == U'«' || starts_name(code); }

}  // namespace

Token Lexer::next() {
  skip_blanks();
  Token token{.offset = offset_};
  if (offset_ >= text_.size()) {
    return token;
  }
  if (skip_literal()) {
    token.kind = Token::Kind::Literal;
  } else if (starts_component(character_at(text_, offset_).code)) {
    token.kind = Token::Kind::Word;
    skip_word();
  } else {
    token.kind = Token::Kind::Symbol;
    skip_symbol();
  }
  token.text = text_.substr(token.offset, offset_ - token.offset);
  before_previous_ = std::exchange(previous_, token);
  return token;
}

void Lexer::skip_past(std::string_view end) {
  const std::size_t found = text_.find(end, offset_);
  offset_ = found == std::string_view::npos ? text_.size() : found + end.size();
}

void Lexer::skip_blanks() {
  while (true) {
    offset_ = std::min(text_.find_first_not_of(" \t\r\n", offset_), text_.size());
    if (at("--")) {
      skip_past("\n");
    } else if (at("/-")) {
      skip_block_comment();
    } else {
      return;
    }
  }
}

void Lexer::skip_block_comment() {
  // Lean passes over the character that tells a comment from documentation, whatever it is.
  offset_ = std::min(offset_ + 3, text_.size());
  for (std::size_t depth = 1; depth > 0 && offset_ < text_.size();) {
    if (at("/-") || at("-/")) {
      depth = at("/-") ? depth + 1 : depth - 1;
      ++offset_;
    }
    ++offset_;
  }
}

void Lexer::skip_word() {
  while (true) {
    if (at("«")) {
      skip_past("»");
    } else {
      for (Character next = character_at(text_, offset_); continues_name(next.code);
           next = character_at(text_, offset_)) {
        offset_ += next.size;
      }
    }
    if (!at(".") || !starts_component(character_at(text_, offset_ + 1).code)) {
      return;
    }
    ++offset_;
  }
}

bool Lexer::skip_literal() {
  const bool resumes = at("}") && !interpolations_.empty() && interpolations_.back() == 0;
  if (!resumes && !at("\"")) {
    return skip_raw_string() || skip_character();
  }
  if (resumes) {
    interpolations_.pop_back();
  }
  skip_string_part(resumes || expects_interpolation());
  return true;
}

bool Lexer::skip_raw_string() {
  if (!at("r")) {
    return false;
  }
  const std::size_t quote = text_.find_first_not_of('#', offset_ + 1);
  if (quote == std::string_view::npos || text_[quote] != '"') {
    return false;
  }
  const std::string end = '"' + std::string(quote - offset_ - 1, '#');
  offset_ = quote + 1;
  skip_past(end);
  return true;
}

bool Lexer::skip_character() {
  if (!at("'") || at("''")) {
    return false;
  }
  const std::size_t content = offset_ + (at("'\\") ? 2 : 1);
  const std::size_t digits = at("'\\x") ? 2 : 0;
  const std::size_t end =
      content + character_at(text_, content).size + (at("'\\u") ? std::size_t{4} : digits);
  if (end >= text_.size() || text_[end] != '\'') {
    return false;
  }
  offset_ = end + 1;
  return true;
}

void Lexer::skip_string_part(bool interpolated) {
  for (++offset_; offset_ < text_.size();) {
    const char next = text_[offset_];
    offset_ = std::min(offset_ + (next == '\\' ? 2 : 1), text_.size());
    if (next == '"') {
      return;
    }
    if (next == '{' && interpolated) {
      interpolations_.push_back(0);
      return;
    }
  }
}

bool Lexer::expects_interpolation() const {
  constexpr auto takers = std::to_array<std::string_view>(
      {"s!", "m!", "f!", "println!", "dbg_trace", "throwError", "reportIssue!"});
  return std::ranges::find(takers, previous_.text) != takers.end() ||
         before_previous_.text == "throwErrorAt";
}

void Lexer::skip_symbol() {
  if (!interpolations_.empty() && (at("{") || at("}"))) {
    interpolations_.back() = at("{") ? interpolations_.back() + 1 : interpolations_.back() - 1;
  }
  offset_ += character_at(text_, offset_).size;
}

}  // namespace assay::verify::lean
