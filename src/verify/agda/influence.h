#pragma once

#include <cstdint>
#include <span>

#include "verify/agda/outline.h"

namespace assay::verify::agda {

/// How far a statement can act on later ones that do not name it.
enum class Influence : std::uint8_t { None, Module, Importers };

/// Instances and some pragmas act so. So does applying a module: Agda links the names of
/// `open M x` to their definitions in M, which hides `x`.
Influence influence_of(const Statement& statement, std::span<const Token> tokens);

}  // namespace assay::verify::agda
