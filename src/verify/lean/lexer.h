// Lean's grammar can be extended, so only Lean can parse it. Its comments, strings and names
// cannot, which is enough to read a header and to find keywords.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace assay::verify::lean {

struct Token {
  enum class Kind : std::uint8_t { End, Word, Literal, Symbol };

  Kind kind = Kind::End;
  /// A word is a keyword or a name, with its dots. A symbol is one character.
  std::string_view text;
  std::size_t offset = 0;
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  Token next();

 private:
  bool at(std::string_view part) const { return text_.substr(offset_).starts_with(part); }
  void skip_past(std::string_view end);
  void skip_blanks();
  void skip_block_comment();
  void skip_word();
  bool skip_literal();
  bool skip_raw_string();
  bool skip_character();
  void skip_string_part(bool interpolated);
  bool expects_interpolation() const;
  void skip_symbol();

  std::string_view text_;
  std::size_t offset_ = 0;
  Token previous_;
  Token before_previous_;
  /// For each string that we are inside the braces of, how many more braces are open.
  std::vector<std::size_t> interpolations_;
};

}  // namespace assay::verify::lean
