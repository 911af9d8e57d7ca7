// Move packages, judged by their unit tests.
#pragma once

#include "lang/move/suite.h"
#include "mutate/mutate.h"

namespace assay::mutate {

struct MoveOptions {
  move::Options package;
  /// Files that belong to no package, and are compiled together.
  std::vector<fs::path> loose_files;
  /// One of move-mutator's sets of operators.
  std::string mode;
  /// How many steps a test may take on a mutant, beyond a multiple of what it took unchanged.
  std::optional<std::uint64_t> spare_steps;
  /// For `aptos move prove`.
  std::vector<std::string> prover_arguments;
};

/// `aptos` as the test command stands for that toolchain's own commands.
void apply_move_presets(const MoveOptions& move_options, Options& options);

/// Null if it `needs_tests` and has none.
std::unique_ptr<Subject> open_move_package(const fs::path& folder, const MoveOptions& move_options,
                                           const Options& options, Workers& workers,
                                           bool needs_tests);

}  // namespace assay::mutate
