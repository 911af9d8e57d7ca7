// Runs the tests without each function.
#pragma once

#include "base/survey.h"
#include "tunnel/options.h"

namespace assay::tunnel {

enum class Need : std::uint8_t { Needed, Purposeless, NotReached, Undetermined };

inline constexpr std::array<std::string_view, 4> need_names{"needed", "purposeless", "not-reached",
                                                            "undetermined"};

struct AblationOptions {
  /// One word is a shell command; several are a program and its arguments.
  std::vector<std::string> command;
  /// For each function, and for the baseline. By default, the fewest that can settle both ways.
  std::optional<unsigned> runs;
  /// A function is purposeless if the chance of a failure without it is shown to be under this.
  double margin = 0.5;
  /// Part of the ids to try.
  std::string filter;
  /// `NAME` or `NAME=VALUE`.
  std::vector<std::string> environment;
};

struct AblatedUnit {
  std::string id;
  Place place;
  Need need = Need::Undetermined;
  std::string reason;
  /// Without it.
  unsigned runs = 0;
  unsigned failures = 0;

  /// δS: the share of runs that pass with it, less the share that pass without.
  std::optional<double> score() const {
    return runs == 0 ? std::nullopt : std::optional(static_cast<double>(failures) / runs);
  }
};

struct Ablation {
  double alpha = 0;
  double margin = 0;
  unsigned baseline_runs = 0;
  unsigned baseline_failures = 0;
  std::vector<AblatedUnit> units;
  std::vector<report::Finding> findings;
  std::vector<PassedOver> passed_over;
};

/// Throws if there is no function to try, or the command never passes.
Ablation ablate(const fs::path& project, const Options& options, const AblationOptions& ablation);

}  // namespace assay::tunnel
