// One run of the test script on one build.
#pragma once

#include "port/record/builds.h"
#include "port/record/recording.h"

namespace assay::port {

struct Tracing {
  bool records_calls = true;
  /// For each run of the program, and for each test's trace. 0 for the tracer's own.
  std::uint64_t seconds = 0;
  std::uint64_t bytes = 0;
};

struct Trial {
  /// Holds the recording until it is saved.
  process::Scratch scratch;
  Recording recording;
};

Trial run_trial(Workbench& bench, const Build& build, const Suite& suite, const Tracing& tracing);

/// A run_test.sh calls a binary for each test, which its build may not have made.
void supply_test_binaries(Workbench& bench, const Build& build, std::string_view script);

/// Puts `script` in the tree, and runs it as its user would. A blank line above `#!` is forgiven.
process::Outcome run_script(Workbench& bench, const Build& build, const fs::path& file,
                            std::string_view script, Environment environment,
                            std::optional<process::Seconds> time = {});

}  // namespace assay::port
