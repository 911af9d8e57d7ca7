// A file cut into statements by Agda's layout rule. Expressions stay unparsed: that would take
// the fixity of every operator in scope.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verify/agda/lexer.h"

namespace assay::verify::agda {

struct Statement {
  enum class Kind : std::uint8_t {
    Block,   ///< A keyword such as `private` or `postulate`.
    Module,  ///< A header, up to its `where`; so are the next two.
    Data,
    Record,
    Open,  ///< `open`, `import` or `module M = N`.
    Signature,
    Clause,  ///< With its `where` block.
    Unquote,
    Pragma,
    Other,
  };

  Kind kind = Kind::Other;
  /// Its own tokens are [first, last); those of the statements inside it follow.
  std::size_t first = 0;
  std::size_t last = 0;
  std::optional<std::size_t> parent;
  /// The first later statement that is not inside this one.
  std::size_t end = 0;
  /// The tokens of the names that it declares.
  std::vector<std::size_t> names;
  /// The modules and records around it, each with a dot, without the file's own module.
  std::string prefix;
  /// What its block makes of a signature. Only a definition has clauses.
  enum class Role : std::uint8_t { Definition, Postulate, Constructor, Other };
  Role role = Role::Definition;
  bool is_instance = false;
};

struct Outline {
  std::vector<Token> tokens;
  /// In the order of the text.
  std::vector<Statement> statements;
  /// The name in the file's header; empty if it has none, or `_`.
  std::string module_name;

  std::span<const Token> tokens_of(const Statement& statement) const {
    return std::span(tokens).subspan(statement.first, statement.last - statement.first);
  }
};

Outline read_outline(std::string_view text, std::string_view extension);

/// The index of the first of these words that is outside all brackets, or else the size.
std::size_t find_outside_brackets(std::span<const Token> tokens,
                                  std::initializer_list<std::string_view> words);

}  // namespace assay::verify::agda
