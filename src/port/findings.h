#pragma once

#include "port/compare/comparison.h"
#include "report/finding.h"

namespace assay::port {

std::vector<report::Finding> findings_of(const Comparison& comparison);
/// The tests that fail, and the traces that are cut short.
std::vector<report::Finding> findings_of(const Recording& recording);
void add_unreached(std::span<const Origin> functions, std::vector<report::Finding>& findings);

/// The values in two columns, a line each.
std::vector<std::string> side_by_side(std::span<const ValueRow> rows);
std::string call_path_of(const Suspect& suspect);

}  // namespace assay::port
