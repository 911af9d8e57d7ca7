#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verify/agda/lexer.h"

namespace assay::verify::agda {

/// A stretch of source as Agda classed it. Positions are those of `Token`.
struct Span {
  std::size_t start = 0;
  std::size_t end = 0;
  /// Such as "Postulate Operator".
  std::string classes;
  /// For a name, the module that binds it, and where. The position is 0 for a file's own module.
  std::string module;
  std::size_t target = 0;

  bool has_class(std::initializer_list<std::string_view> wanted) const;
};

/// What `agda --html` says of one module.
class Highlighting {
 public:
  explicit Highlighting(std::string_view html);

  /// Null where Agda said nothing.
  const Span* at(std::size_t position) const;
  /// Those that start in [start, end).
  std::span<const Span> between(std::size_t start, std::size_t end) const;
  /// Whether Agda and our lexer agree on what is code.
  bool agrees_with(std::span<const Token> tokens) const;

 private:
  std::vector<Span> spans_;
};

}  // namespace assay::verify::agda
