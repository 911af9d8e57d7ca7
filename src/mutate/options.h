#pragma once

#include <optional>
#include <string>
#include <vector>

#include "settings/settings.h"
#include "shard/shard.h"

namespace assay::mutate {

/// An empty list selects all.
struct Selection {
  std::vector<std::string> modules;
  std::vector<std::string> functions;
  std::vector<std::string> operators;
  /// Only this file or folder, unless empty.
  fs::path within;
  /// A git revision.
  std::optional<std::string> since;
  std::optional<unsigned> percent_dropped;
  /// A folder of mutants written earlier, which then stand in for the operators.
  fs::path generated;
};

/// Shell commands, in which `{}` is the folder of a mutated copy.
struct Commands {
  std::string run;
  std::string build;
  /// The exit status by which `run` says that a test failed.
  int kill_status = 1;
  /// They judge only the mutants that survive assay's own run.
  bool confirms = false;
};

struct Options {
  settings::Settings settings;
  bool against_specs = false;
  /// Look for an input that tells each missed mutant from the original, or prove that none does.
  bool explains = false;
  bool writes_tests = false;
  /// For all that needs a solver.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  Selection selection;
  /// The language's.
  std::span<const std::string_view> known_operators;
  Commands commands;
  bool use_cache = true;
  /// Find every check that kills each mutant.
  bool matrix = false;
  /// Run every check on every mutant, with no regard to coverage.
  bool exhaustive = false;
  bool only_generates = false;
  /// With `only_generates`, leave out mutants that nothing reaches.
  bool only_covered = false;
  /// From 0 to 1.
  std::optional<double> min_score;
  /// How many survivors a terminal shows; 0 for all.
  std::size_t most_shown = 20;
  /// A subject that cannot be judged is a finding, and the others go on.
  bool keep_going = false;
  std::optional<shard::Shard> shard;
  /// What its progress is called.
  std::string_view activity = "mutate";
};

}  // namespace assay::mutate
