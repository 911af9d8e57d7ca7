// From what provers found to verdicts and trust. The rules are the same for every language.
#pragma once

#include <span>

#include "verify/verify.h"

namespace assay::verify {

/// The best that a claim which rests on this can be.
Verdict best_verdict_on(const Assumption& assumption);

/// A file that failed had no chance to show its claims.
bool may_have_claims(const Checked& checked);

void judge_file(FileResult& file, std::span<const settings::Allowance> allowances,
                bool project_has_claims);
void judge_run(Result& result);

}  // namespace assay::verify
