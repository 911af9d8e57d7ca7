#pragma once

#include <vector>

#include "base/arena.h"
#include "lang/move/syntax/declarations.h"
#include "lang/move/version.h"

namespace assay::move {

struct Dialect {
  Version version = Version::Latest;
  /// Whether `#[test]` and `#[test_only]` items are kept.
  bool with_tests = true;
  /// Whether `#[verify_only]` items are kept.
  bool with_verification = false;
};

/// Steps over function bodies and specs, which most of a dependency's never need more than.
std::vector<ModuleSyntax> parse_file(const Source& source, Dialect dialect, Arena& arena,
                                     Diagnostics& diagnostics);
/// These give null after a syntax error.
Expr* parse_body(Span body, Dialect dialect, Arena& arena, Diagnostics& diagnostics);
SpecBlock* parse_spec(Span spec, Dialect dialect, Arena& arena, Diagnostics& diagnostics);

}  // namespace assay::move
