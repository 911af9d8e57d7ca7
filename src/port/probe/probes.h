// What to read when a function is entered and when it returns.
#pragma once

#include "port/probe/passing.h"

namespace assay::port {

struct Variable {
  std::string name;
  const Type* type = nullptr;
  Passed place;
  trace::Leaf::Root root = trace::Leaf::Root::Argument;
};

struct Probe {
  std::vector<trace::Leaf> leaves;
  std::vector<trace::format::Step> steps;
};

struct Probes {
  Probe on_entry;
  /// The result, and whatever the function may have written.
  Probe on_return;
  /// The leaves' and steps' slots count from 0.
  std::uint32_t slots = 0;
};

/// Shallow values come first, since there is a limit to how many a call records.
Probes plan_probes(std::span<const Variable> variables, bool is_rust);

}  // namespace assay::port
