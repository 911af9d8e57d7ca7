// Turns an ordinary test script into a run_test.sh, and holds it to the original's verdicts.
#pragma once

#include "agent/agent.h"
#include "port/options.h"
#include "report/finding.h"

namespace assay::port {

struct Reformatted {
  fs::path file;
  /// `statements`, `agent`, `whole`, or `unchanged` for a script that met the contract already.
  std::string method;
  std::size_t tests = 0;
  /// The real one and the broken ones.
  std::size_t programs = 0;
  std::vector<report::Finding> findings;
};

/// Throws rather than write a script that fails the check, or replace one that assay did not write.
Reformatted reformat(const Options& options, const agent::Options& agent, const fs::path& output);

}  // namespace assay::port
