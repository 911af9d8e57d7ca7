// A scenario as a test: what can be asserted of its outcome, and its text.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "lang/move/killing/scenario.h"

namespace assay::move::killing {

/// What a test in the function's own module can see of a scenario that returns.
struct Observation {
  /// Conditions that hold, in Move.
  std::vector<std::string> checks;
  /// The resources that they borrow.
  std::set<const Struct*> borrowed;
};

Observation observe(const Scenario& scenario, Machine& machine);

inline constexpr std::string_view name_mark = "<name>";

/// The function, from its attributes on, with LF and indented by four.
std::string test_text(const Program& program, const Scenario& scenario, const Playback& playback,
                      const Observation& observation);
/// Its statements on one line.
std::string brief_text(const Program& program, const Scenario& scenario);

}  // namespace assay::move::killing
