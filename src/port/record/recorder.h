// Records the golden flows and the port's.
#pragma once

#include "port/record/trial.h"

namespace assay::port {

class Recorder {
 public:
  explicit Recorder(const Options& options);

  Workbench& bench() { return bench_; }
  const Suite& suite() const { return suite_; }
  /// Built when first needed. Without `--c`, the program as it is.
  const Build& original();

  /// Runs the script twice: once to find its tests, and once traced. Throws if it never runs the
  /// program.
  Trial record_original(bool records_calls = true);
  /// Takes the script's tests from flows that were saved. Throws if the script has changed since.
  void adopt(const Recording& golden);
  /// A flaky test may have agreed with itself by chance, so this runs the original a few times
  /// more.
  void repeat_original(Recording& golden);
  /// `golden` may be null.
  Trial record_port(const Recording* golden, const Edits& edits = {});

 private:
  Trial find_tests(const Build& build);
  void expect_counters(const Recording& golden);

  Workbench bench_;
  Suite suite_;
  std::optional<Build> original_;
  std::unique_ptr<Build> port_;
};

}  // namespace assay::port
