// Handing a package to a real Move toolchain, and reading its answer.
#pragma once

#include <string>
#include <vector>

#include "lang/move/suite.h"

namespace assay::move {

/// Copies the packages into `folder`, each manifest naming the copies of its dependencies, so
/// that nothing is downloaded and the originals are not written to. Gives the root's copy.
fs::path copy_packages(std::span<const Package> packages, const fs::path& folder);

/// `aptos move VERB` for the package `{}`.
std::string aptos_command(std::string_view verb, const Options& options);

/// The Move Prover's time limit in seconds, if its flags or its settings file give one.
std::optional<double> prover_time_in(std::span<const std::string> arguments);
std::optional<double> prover_time_in(const fs::path& settings);

/// What the output of `aptos move test`, or of its kin, says.
struct Transcript {
  /// Its last line says that tests ran, and that all passed.
  bool has_passed = false;
  bool has_no_tests = false;
  std::vector<std::string> failed;
  std::vector<std::string> out_of_gas;
};

Transcript read_transcript(std::string_view output);
/// The same of `aptos move prove`, where `failed` holds the conditions that do not hold.
Transcript read_prover_transcript(std::string_view output);

}  // namespace assay::move
