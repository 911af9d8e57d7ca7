#include "report/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace assay::report {

std::string as_percentage(std::optional<double> share) {
  constexpr double rounding_error = 1e-9;
  return share ? fmt::format("{:.1f}%", std::floor(*share * 1000 + rounding_error) / 10) : "-";
}

}  // namespace assay::report
