#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "verify/agda/outline.h"

namespace assay::verify::agda {

/// Types that anything inhabits for no reason, such as the numbers, by their unqualified names.
using PlainTypes = std::set<std::string, std::less<>>;

/// Those of Agda's own modules and its standard library.
PlainTypes standard_plain_types();
/// Adds the module's plain data types, and removes any name that it gives another meaning.
void update_plain_types(const Outline& outline, PlainTypes& plain);

struct Definition {
  std::string name;
  /// The token of its name.
  std::size_t token = 0;
};

/// The typed definitions outside `where` blocks. None if each is named and only makes a type or
/// a plain value: such a file states nothing.
std::vector<Definition> find_claims(const Outline& outline, const PlainTypes& plain);

}  // namespace assay::verify::agda
