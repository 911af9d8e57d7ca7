// The annotated formulas of a TPTP problem. What is inside each is left to the prover.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "verify/includes.h"

namespace assay::verify::tptp {

enum class Role : std::uint8_t { Premise, Type, Conjecture, NegatedConjecture };

struct Formula {
  const Source* source = nullptr;
  /// All are views of the source. `text` runs from `fof` to the full stop.
  std::string_view text;
  std::string_view language;
  std::string_view name;
  std::string_view role_word;
  /// Without the annotations.
  std::string_view body;
  Role role = Role::Premise;

  Place place() const { return place_of(*source, text); }
};

/// With each `include` replaced by what it selects. `library` is the folder that $TPTP names.
std::variant<std::vector<Formula>, Problem> read_formulas(Includes& includes,
                                                          const std::optional<fs::path>& library);

}  // namespace assay::verify::tptp
