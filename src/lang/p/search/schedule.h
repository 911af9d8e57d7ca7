// A schedule's decisions, and PChecker's file of them.
#pragma once

#include <string>
#include <vector>

#include "lang/p/run/runner.h"

namespace assay::p {

struct Schedule {
  /// Empty if its file names none.
  std::string test;
  bool is_fair = false;
  std::uint64_t most_temperature = 0;
  std::vector<Decision> decisions;
};

std::string as_text(const Schedule& schedule);
/// Throws if it is faulty.
Schedule read_schedule(const fs::path& file);

/// Ends as `Dropped`, with the reason, if the decisions do not fit the program.
Ending replay(Runner& runner, const Schedule& schedule, bool fails_at_bound, Trace& trace);

}  // namespace assay::p
