// Has a language model mend the port, and keeps only what the tests bear out.
#pragma once

#include "agent/agent.h"
#include "port/compare/comparison.h"

namespace assay::port {

struct RepairOptions {
  agent::Options agent;
  std::optional<unsigned> rounds;
  bool applies = false;
};

struct Round {
  std::string suspect;
  bool is_kept = false;
  std::string outcome;
};

struct Repair {
  /// Of the port with the diff.
  Comparison comparison;
  std::vector<Round> rounds;
  /// For `patch -p1` in the current folder, or else in the port's.
  std::string diff;
  bool is_applied = false;
};

Repair repair(const Options& options, const RepairOptions& how);

}  // namespace assay::port
