// A baseline names findings by what they say and by the text of their line, so that they stay
// accepted when code moves, and another of the same kind is still new.
#pragma once

#include <set>
#include <string>

#include "report/document.h"

namespace assay::audit {

/// Near the start of every baseline.
inline constexpr std::string_view baseline_mark = R"("assay_baseline")";

/// One broken file is one finding, however many it stops. This gives each of those a finding of its
/// own, so that a baseline accepts only the ones that it has seen.
void name_blocked_proofs(report::Document& audit);

/// The audit's errors and warnings, except those which say that something was not checked.
std::string as_baseline(const report::Document& audit, const fs::path& root);

/// False if a finding says that something was not checked.
bool is_complete(const report::Document& audit);

class Baseline {
 public:
  /// Throws if the text is no baseline. `name` is for that message.
  Baseline(std::string_view text, std::string_view name);

  /// Turns the findings that it accepts into notes.
  void apply(report::Document& audit, const fs::path& root) const;

 private:
  std::multiset<std::string> accepted_;
};

}  // namespace assay::audit
