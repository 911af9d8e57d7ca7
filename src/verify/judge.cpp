#include "verify/judge.h"

#include <algorithm>

namespace assay::verify {
namespace {

/// An allowance gives an axiom's full name, or its last parts.
bool names(std::string_view allowed, std::string_view axiom) {
  return axiom.ends_with(allowed) && !allowed.empty() &&
         (axiom.size() == allowed.size() || axiom[axiom.size() - allowed.size() - 1] == '.');
}

void apply_allowances(Assumption& assumption, std::span<const settings::Allowance> allowances) {
  const bool allowable =
      assumption.kind == Assumption::Kind::Axiom || assumption.kind == Assumption::Kind::Compiler;
  if (allowable && std::ranges::any_of(allowances, [&](const settings::Allowance& allowance) {
        return names(allowance.axiom, assumption.name) ||
               names(allowance.axiom, assumption.full_name);
      })) {
    assumption.kind = Assumption::Kind::Allowed;
  }
}

/// The best that any claim of the file can be.
Verdict ceiling_for_claims(const Checked& checked) {
  Verdict ceiling = Verdict::Proved;
  for (const Problem& problem : checked.problems) {
    // A part that was never checked, or is false, says nothing against the parts that passed.
    if (problem.verdict != Verdict::Incomplete && problem.verdict != Verdict::Refuted) {
      ceiling = std::max(ceiling, std::min(problem.verdict, Verdict::Unknown));
    }
  }
  return ceiling;
}

}  // namespace

Verdict best_verdict_on(const Assumption& assumption) {
  switch (assumption.kind) {
    case Assumption::Kind::Standard:
    case Assumption::Kind::Allowed:
      return Verdict::Proved;
    case Assumption::Kind::Hole:
      return Verdict::Incomplete;
    default:
      return Verdict::Conditional;
  }
}

bool may_have_claims(const Checked& checked) {
  return !checked.claims.empty() || std::ranges::any_of(checked.problems, [](const Problem& one) {
    return one.verdict > Verdict::Vacuous;
  });
}

void judge_file(FileResult& file, std::span<const settings::Allowance> allowances,
                bool project_has_claims) {
  Checked& checked = file.checked;
  file.verdict = Verdict::Proved;
  for (Problem& problem : checked.problems) {
    problem.place.file = problem.place.file.empty() ? file.path.native() : problem.place.file;
    file.verdict = std::max(file.verdict, problem.verdict);
  }
  if (checked.claims.empty()) {
    file.counted = file.verdict != Verdict::Proved || !project_has_claims;
    file.verdict = std::max(file.verdict, Verdict::Vacuous);
  }
  const Verdict ceiling = ceiling_for_claims(checked);
  for (Claim& claim : checked.claims) {
    claim.verdict = std::max(claim.verdict, ceiling);
    for (Assumption& assumption : claim.assumptions) {
      apply_allowances(assumption, allowances);
      claim.verdict = std::max(claim.verdict, best_verdict_on(assumption));
    }
    claim.trust = claim.verdict == Verdict::Proved ? checked.trust : trust_not_proved;
    file.verdict = std::max(file.verdict, claim.verdict);
  }
  file.trust = file.verdict == Verdict::Proved ? checked.trust : trust_not_proved;
}

void judge_run(Result& result) {
  result.verdict = Verdict::Proved;
  result.trust = settings::highest_trust;
  for (const FileResult& file : result.files) {
    if (file.counted) {
      result.verdict = std::max(result.verdict, file.verdict);
      result.trust = std::min(result.trust, file.trust);
    }
  }
}

}  // namespace assay::verify
