// What a job and the reports made from its document must say alike.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace assay::report {

/// Best to worst.
inline constexpr std::array<std::string_view, 7> proof_verdicts{
    "proved", "conditional", "vacuous", "unknown", "incomplete", "refuted", "rejected"};

/// Rounded down, so that only a perfect score shows as 100%.
std::string as_percentage(std::optional<double> share);

}  // namespace assay::report
