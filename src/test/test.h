// The job: do this package's tests pass?
#pragma once

#include <string>
#include <vector>

#include "base/survey.h"
#include "lang/move/coverage.h"
#include "lang/move/package/load.h"
#include "lang/move/unit_tests.h"
#include "report/finding.h"
#include "settings/settings.h"

namespace assay::test {

/// What flags say about Move packages, for any job that reads them.
struct MoveOptions {
  move::LoadOptions load;
  std::optional<move::Version> version;
  /// Part of `module::test`.
  std::string filter;
  std::optional<std::uint64_t> max_steps;
};

struct Options {
  settings::Settings settings;
  MoveOptions move;
  bool records_coverage = false;
  /// A package that cannot be tested is a finding, and the others go on.
  bool keep_going = false;
};

struct TestResult {
  std::string name;
  fs::path package;
  Place place;
  move::TestVerdict verdict = move::TestVerdict::NotRun;
  std::string reason;
  /// The innermost place in the package itself at which it stopped.
  Place stopped_at;
  /// Innermost first.
  std::vector<report::Evidence> trace;
  std::string output;
  std::uint64_t steps = 0;
};

struct Result {
  std::vector<TestResult> tests;
  std::vector<move::FileCoverage> coverage;
  /// Why packages could not be tested.
  std::vector<report::Finding> obstacles;
  std::vector<PassedOver> passed_over;
  double seconds = 0;
};

bool is_manifest(const fs::path& file);
/// The folder of the package that `path` lies in, or else of each that lies beneath it.
std::vector<fs::path> find_packages(const fs::path& path, const IgnoreRules& excluded);

/// Throws if no test is found or, without `keep_going`, a package does not compile.
Result run_tests(std::span<const fs::path> packages, const Options& options);

}  // namespace assay::test
