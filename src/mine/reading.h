// Candidates, out of a file or a model's answer.
#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "lang/p/program.h"
#include "mine/candidate.h"

namespace assay::mine {

inline constexpr std::size_t most_candidates = 5000;

/// The `spec` blocks of P or of prose, or those of the mining toolkit's JSON, fixed up. Each gets
/// the functions and types beside it that it uses, unless the program has them.
std::vector<Candidate> candidates_in(std::string_view text, const std::string& file, Origin origin,
                                     const p::Program& program);

/// Throws if it holds none.
std::vector<Candidate> read_candidates(const fs::path& file, const p::Program& program);

/// The outermost JSON objects that are whole, among prose or in a list that was cut short.
std::vector<nlohmann::json> objects_in(std::string_view text);

void rename(Candidate& candidate, const std::string& spec);

/// Gives each a `spec` of its own. Drops those from a model that repeat an earlier one.
void settle_names(std::vector<Candidate>& candidates, const p::Program& program);

}  // namespace assay::mine
