// The job: which invariants does this P model keep, and which matter?
#pragma once

#include "agent/agent.h"
#include "mine/rank.h"

namespace assay::mine {

struct Options {
  settings::Settings settings;
  p::Choice choice;
  /// Just these are checked, unless it is empty.
  fs::path candidates;
  agent::Options agent;
  std::string intent;
  std::optional<unsigned> repair_rounds;
  bool skips_learning = false;
  bool skips_ranking = false;
  bool uses_real_checker = false;
  bool use_cache = true;
  /// Of the invariants learned; 0 for all.
  std::size_t most_shown = 25;
  std::optional<shard::Shard> shard;

  bool ranks() const { return !skips_ranking && !uses_real_checker; }
};

struct Groundwork;

struct Result {
  /// Those that hold, by rank, and then the rest.
  std::vector<Candidate> candidates;
  Ranking ranking;
  std::vector<report::Finding> findings;
  /// How many formulas were left after each stage of learning.
  std::vector<std::pair<std::string, std::size_t>> stages;
  unsigned agent_calls = 0;
  double seconds = 0;
  /// A shard's, which ranks nothing.
  std::shared_ptr<Groundwork> groundwork;
};

/// Throws if the project does not compile, or has no test.
Result mine(const fs::path& project, const Options& options);

/// Whether the projects' own monitors check anything. One that cannot run is left out.
Result audit_monitors(std::span<const fs::path> projects, const Options& options);

/// The chosen set, as a P file; with no kills to choose by, all that hold.
std::string as_monitors(const Result& result);
/// Throws if the file exists, and is not one that `as_monitors` wrote.
void require_replaceable(const fs::path& file);

}  // namespace assay::mine
