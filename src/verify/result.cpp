#include "verify/result.h"

#include <algorithm>
#include <array>

#include "report/wording.h"

namespace assay::verify {

std::string_view name_of(Verdict verdict) {
  return report::proof_verdicts.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(Assumption::Kind kind) {
  constexpr std::array<std::string_view, 6> names{"standard", "allowed",        "axiom",
                                                  "compiler", "disabled-check", "hole"};
  return names.at(static_cast<std::size_t>(kind));
}

const Problem* refusal_in(const Checked& checked) {
  for (const Verdict verdict : {Verdict::Rejected, Verdict::Unknown}) {
    const auto found = std::ranges::find(checked.problems, verdict, &Problem::verdict);
    if (found != checked.problems.end()) {
      return &*found;
    }
  }
  return nullptr;
}

}  // namespace assay::verify
