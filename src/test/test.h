// The job: do this package's tests pass?
#pragma once

#include <string>
#include <vector>

#include "base/survey.h"
#include "lang/move/coverage.h"
#include "lang/move/suite.h"
#include "report/finding.h"
#include "settings/settings.h"

namespace assay::test {

struct Options {
  settings::Settings settings;
  move::Options move;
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
  /// If it did not pass.
  std::optional<report::Finding> finding;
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

/// Throws if no test is found or, without `keep_going`, a package does not compile.
Result run_tests(std::span<const fs::path> packages, const Options& options);

}  // namespace assay::test
