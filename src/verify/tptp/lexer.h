#pragma once

#include <cstdint>
#include <string_view>

namespace assay::verify::tptp {

struct Token {
  enum class Kind : std::uint8_t {
    Word,
    Defined,  ///< `$true`, `$less`.
    Number,
    Quoted,          ///< 'a name'
    DistinctObject,  ///< "an object"
    Mark,            ///< One character of punctuation.
    End,
    Fault,
  };

  Kind kind = Kind::End;
  std::string_view text;

  /// Without its quotes, if it has any.
  std::string_view name() const {
    return kind == Kind::Quoted ? text.substr(1, text.size() - 2) : text;
  }
};

/// Skips `%` and `/* */` comments, and E's `#` comments.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) {}

  Token next();

 private:
  void skip_blanks();
  Token quoted(Token::Kind kind);
  Token take(Token::Kind kind, std::size_t size);

  std::string_view rest_;
};

}  // namespace assay::verify::tptp
