#pragma once

#include "mine/candidate.h"

namespace assay::mine {

/// HTML's entities, outside strings and comments.
std::string decode_entities(std::string text);

/// Mends the slips that language models make in P, and notes each kind among its repairs.
void fix_up(Candidate& candidate);

/// How `after` claims less than `before`, as far as tokens show; empty if it does not. Only names
/// that `errors` quotes may change within a claim.
std::string weakening_in(const std::string& before, const std::string& after,
                         std::string_view errors);

}  // namespace assay::mine
