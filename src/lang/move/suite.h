// A package that compiles, with its tests.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "lang/move/coverage.h"
#include "lang/move/options.h"
#include "lang/move/unit_tests.h"
#include "report/finding.h"
#include "settings/settings.h"

namespace assay::move {

class Suite {
 public:
  /// The first package is the root. Throws `Refusal` if it does not compile.
  Suite(std::vector<Package> packages, const Options& options, const settings::Settings& settings,
        Workers& workers);

  const Program& program() const { return program_; }
  /// Those that the filter selects.
  std::span<const UnitTest> tests() const { return tests_; }
  const Machine::Options& machine_options() const { return machine_options_; }

  /// Leaves only the tests at these indexes.
  void keep_tests(std::span<const std::size_t> kept);

  using OnOutcome = std::function<void(std::size_t test, const Outcome&, World&)>;
  /// Runs each test once. `on_outcome` is called from several threads.
  Visits run(Workers& workers, bool records_coverage, const OnOutcome& on_outcome) const;

 private:
  Diagnostics diagnostics_;
  Program program_;
  std::vector<UnitTest> tests_;
  Machine::Options machine_options_;
};

/// Why a test did not pass, with its stack trace, at the innermost place in the package itself.
report::Finding finding_of(const UnitTest& test, const Outcome& outcome);

report::Finding no_tests(const fs::path& package, const Options& options);

}  // namespace assay::move
