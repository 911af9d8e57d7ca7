#include "report/finding.h"

#include <algorithm>
#include <array>

namespace assay::report {

std::string_view name_of(Level level) {
  constexpr std::array<std::string_view, 3> names{"note", "warning", "error"};
  return names.at(static_cast<std::size_t>(level));
}

bool fails(std::span<const Finding> findings, FailOn threshold) {
  const Level lowest = threshold == FailOn::Warning ? Level::Warning : Level::Error;
  return threshold != FailOn::Never &&
         std::ranges::any_of(findings, [&](const Finding& one) { return one.level >= lowest; });
}

}  // namespace assay::report
