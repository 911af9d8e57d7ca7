#include "report/refusal.h"

namespace assay::report {
namespace {

constexpr std::size_t most_shown = 100;

std::vector<Finding> findings_of(const Diagnostics& diagnostics) {
  const std::vector<Diagnostic> all = diagnostics.sorted();
  std::vector<Finding> findings;
  for (const Diagnostic& one : std::span(all).first(std::min(all.size(), most_shown))) {
    Finding& finding = findings.emplace_back(Finding{.rule = "compile-error",
                                                     .message = one.message,
                                                     .place = one.span.place(),
                                                     .next_step = one.next_step});
    for (const Diagnostic::Note& note : one.notes) {
      finding.evidence.push_back({note.text, note.span.place()});
    }
  }
  if (all.size() > most_shown) {
    findings.push_back({.rule = "compile-error",
                        .message = fmt::format("and {} more errors", all.size() - most_shown),
                        .place = all[most_shown].span.place()});
  }
  return findings;
}

}  // namespace

Refusal::Refusal(std::vector<Finding> reasons)
    : Error("{}", reasons.at(0).message), findings_(std::move(reasons)) {}

Refusal::Refusal(const Diagnostics& diagnostics) : Refusal(findings_of(diagnostics)) {}

void require_none(const Diagnostics& diagnostics) {
  if (!diagnostics.empty()) {
    throw Refusal(diagnostics);
  }
}

}  // namespace assay::report
