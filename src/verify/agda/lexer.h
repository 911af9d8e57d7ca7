#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace assay::verify::agda {

struct Token {
  enum class Kind : std::uint8_t {
    Word,  ///< A name, with its qualifiers, or a keyword, number or symbol.
    Literal,
    Hole,
    Pragma,
  };

  Kind kind = Kind::Word;
  std::string text;
  /// Where it starts and where it has ended, in characters from 1, as Agda counts positions.
  std::size_t start = 0;
  std::size_t end = 0;
  int line = 0;
  int column = 0;
  bool starts_line = false;

  bool is(std::string_view word) const { return text == word; }
  bool is_any(std::initializer_list<std::string_view> words) const;
  /// 1 for an opening bracket, -1 for a closing one, else 0.
  int nesting() const;
  /// The name without its qualifiers.
  std::string_view base_name() const;
  /// What stands between `{-#` and `#-}`; empty unless this is a pragma.
  std::vector<std::string_view> pragma_words() const;
  std::string_view pragma_name() const;
};

/// Takes what `extract_code` gives. Never fails: what is malformed is left for Agda to refuse.
std::vector<Token> tokenize(std::string_view code);

}  // namespace assay::verify::agda
