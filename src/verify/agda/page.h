#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/agda/highlighting.h"
#include "verify/agda/outline.h"
#include "verify/result.h"

namespace assay::verify::agda {

/// A module that Agda accepted, but not under `--safe`.
struct Page {
  std::string name;
  fs::path file;
  Outline outline;
  Highlighting highlighting;
  /// The modules that it imports directly.
  std::vector<std::string> imports;
  /// What everything in it rests on, such as an unsafe option. Each chain has one link.
  std::vector<Assumption> blanket;
  /// The option that let it have holes. It covers the module unless they can all be placed.
  std::optional<Assumption> allows_holes;

  Place place(const Token& token) const { return {file.string(), token.line, token.column}; }
  /// Whether Agda says that a name is bound at this very token.
  bool binds(const Token& token) const {
    const Span* span = highlighting.at(token.start);
    return span != nullptr && span->module == name && span->target == token.start;
  }
};

}  // namespace assay::verify::agda
