#include "verify/agda/pragmas.h"

#include <algorithm>
#include <array>

namespace assay::verify::agda {
namespace {

using enum UnsafePragma::Reach;

constexpr auto unsafe_pragmas = std::to_array<UnsafePragma>({
    {"TERMINATING", NextDeclaration, "termination checking was off"},
    {"NON_TERMINATING", NextDeclaration, "termination checking was off"},
    {"NO_POSITIVITY_CHECK", NextDeclaration, "positivity checking was off"},
    {"NO_UNIVERSE_CHECK", NextDeclaration, "universe checking was off"},
    {"NON_COVERING", NextDeclaration, "coverage checking was off"},
    {"POLARITY", NamedDeclaration, "its polarity is assumed"},
    {"INJECTIVE", NamedDeclaration, "its injectivity is assumed"},
    {"ETA", NamedDeclaration, "eta equality is forced on it"},
    {"REWRITE", AllThatFollows, "it is a rewrite rule"},
});

/// OPTIONS are judged apart, by Agda itself.
constexpr auto harmless_pragmas = std::to_array<std::string_view>(
    {"BUILTIN", "CATCHALL", "COMPILE", "DISPLAY", "FOREIGN", "INCOHERENT",
     "INJECTIVE_FOR_INFERENCE", "INLINE", "LINE", "NOINLINE", "NOT_PROJECTION_LIKE", "OPTIONS",
     "OVERLAPPABLE", "OVERLAPPING", "OVERLAPS", "STATIC", "WARNING_ON_IMPORT", "WARNING_ON_USAGE"});

}  // namespace

std::optional<UnsafePragma> as_unsafe_pragma(const Token& token) {
  const std::string_view name = token.pragma_name();
  if (token.kind != Token::Kind::Pragma || std::ranges::count(harmless_pragmas, name) > 0) {
    return std::nullopt;
  }
  const auto* known = std::ranges::find(unsafe_pragmas, name, &UnsafePragma::name);
  if (known == unsafe_pragmas.end()) {
    return UnsafePragma{name, AllThatFollows, "assay does not know this pragma"};
  }
  return *known;
}

}  // namespace assay::verify::agda
