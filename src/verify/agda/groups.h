#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "verify/agda/page.h"

namespace assay::verify::agda {

/// How a page's statements make up definitions. Both lists follow the statements.
struct Groups {
  /// The earlier statements that this one completes, as a clause does its signature.
  std::vector<std::vector<std::size_t>> owners;
  /// The first statement of those that Agda checks together with this one. Until such a group
  /// ends, any part can solve another's metas, so nothing less is safe to call independent.
  std::vector<std::size_t> leaders;
};

Groups find_groups(const Page& page);

/// The statement whose own tokens reach up to or past this position.
std::optional<std::size_t> statement_at(const Outline& outline, std::size_t position);
/// The first statement from this one on that is not a pragma, or else the last.
std::size_t skip_pragmas(const Outline& outline, std::size_t statement);

}  // namespace assay::verify::agda
