#pragma once

#include <vector>

#include "base/diagnostic.h"

namespace assay::p {

struct Token {
  /// Words that only P 3 reserves are identifiers, since older projects use them as names.
  enum class Kind : std::uint8_t { End, Identifier, Keyword, Number, String, Mark };

  Kind kind = Kind::End;
  Span span;
};

/// The last is `End`.
std::vector<Token> lex(const Source& source, Diagnostics& diagnostics);
/// For text that may not be P. What cannot start a token is a mark, and a string ends on its line.
std::vector<Token> lex_loosely(const Source& source);

}  // namespace assay::p
