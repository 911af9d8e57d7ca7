// Where does this Rust port depart from its C original?
#pragma once

#include "port/compare/comparison.h"
#include "port/options.h"
#include "port/record/recorder.h"

namespace assay::port {

/// Throws unless each of these is given, by flag or in assay.toml, and is there.
struct Needs {
  bool c = false;
  bool rust = false;
  bool program = true;
};
void require(const Options& options, Needs needs);

/// Throws if no test passes on the C program.
void require_baseline(const Recording& golden);

/// Compares, and where that would blame someone, first makes sure that the original is steady.
Comparison compare_steadily(Recorder& recorder, Recording& golden, const Recording& port,
                            bool wants_flows);

/// Builds, records and compares both sides.
Comparison check(const Options& options, bool wants_flows);

struct Recorded {
  struct Side {
    fs::path folder;
    std::size_t tests = 0;
    std::uint64_t calls = 0;
    std::uint64_t bytes = 0;
  };

  std::vector<Side> sides;
  std::vector<report::Finding> findings;
};

/// Saves the C side in `flows`/c and the Rust side in `flows`/rust, as far as each is given.
Recorded record(const Options& options, const fs::path& flows);

/// Compares with the saved golden flows the port in `--rust`, or else the port's saved flows.
Comparison compare_saved(const Options& options, const fs::path& golden, const fs::path& port,
                         bool wants_flows);

}  // namespace assay::port
