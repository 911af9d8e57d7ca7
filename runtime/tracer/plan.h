// What to trace in this process, and the patches that do it.
#pragma once

#include <span>

#include "log.h"

namespace assay::tracer {

struct Plan {
  PlanHead head{};
  const PlannedModule* modules = nullptr;
  const Site* sites = nullptr;
  const Pad* pads = nullptr;
  const Step* steps = nullptr;
  /// For each site, where its module is loaded.
  std::uint64_t* bases = nullptr;
};

inline Plan plan;

/// Reads TRACE_PLAN. False unless it covers the running executable.
bool load_plan();
/// Makes the pads of every loaded module that it covers call the hooks.
void patch_modules();
/// Of the planned function that holds this address, or null.
const Site* site_holding(std::uint64_t address);
/// A line for each loaded module, as `ProcessHead` has them. Gives the size.
std::size_t list_modules(std::span<char> text);

}  // namespace assay::tracer
