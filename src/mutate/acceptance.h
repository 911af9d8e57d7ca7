// Comments that accept a known survivor:  // assay-accept OPERATOR `REPLACEMENT` #2 why
#pragma once

#include "mutate/mutant.h"
#include "report/finding.h"

namespace assay::mutate {

/// The comment that accepts this mutant.
std::string acceptance_of(const Mutant& mutant);

/// Each comment accepts one survivor on its line or, if it stands alone, on the next line of code.
/// Reports those whose mutant is now killed, or whose operator is unknown.
void apply_acceptances(std::span<Mutant> mutants, std::span<const std::string_view> operators,
                       std::vector<report::Finding>& findings);

}  // namespace assay::mutate
