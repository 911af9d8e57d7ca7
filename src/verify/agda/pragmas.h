#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "verify/agda/lexer.h"

namespace assay::verify::agda {

/// A pragma that `--safe` refuses.
struct UnsafePragma {
  enum class Reach : std::uint8_t {
    NextDeclaration,
    NamedDeclaration,
    AllThatFollows,
  };

  std::string_view name;
  Reach reach = Reach::AllThatFollows;
  std::string_view effect;
};

/// A pragma that is not known to be harmless counts as unsafe.
std::optional<UnsafePragma> as_unsafe_pragma(const Token& token);

}  // namespace assay::verify::agda
