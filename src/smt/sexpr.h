// SMT-LIB's S-expressions, as views of their text. Nothing here recurses, so depth costs nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::smt {

struct Token {
  enum class Kind : std::uint8_t { Open, Close, Atom, End, Fault };

  Kind kind = Kind::End;
  std::string_view text;
};

/// Text that solvers would split in different ways is a fault, so that none of them can find a
/// command where this lexer found none.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) {}

  Token next();
  /// The cause of the last `Fault`.
  std::string_view fault() const { return fault_; }

 private:
  Token take(Token::Kind kind, std::size_t size);
  Token fail(std::string_view cause);
  bool skip_comment();
  Token string_literal();
  Token quoted_symbol();
  Token word();

  std::string_view rest_;
  std::string_view fault_;
};

/// One well-formed expression.
struct Sexpr {
  std::string_view text;

  bool is_list() const { return text.starts_with('('); }
  bool is_string() const { return text.starts_with('"'); }
  /// An atom's text, without a quoted symbol's bars; empty for a list.
  std::string_view symbol() const;
  /// What a string literal stands for.
  std::string string_value() const;
  /// The symbol that a list starts with, if any.
  std::string_view head() const;
  /// Empty for an atom. Takes time in proportion to the whole text.
  std::vector<Sexpr> items() const;
};

struct SyntaxError {
  std::size_t offset = 0;
  std::string message;
};

struct Reading {
  /// Those before the error, if there is one.
  std::vector<Sexpr> expressions;
  std::optional<SyntaxError> error;
};

Reading read_sexprs(std::string_view text);

}  // namespace assay::smt
