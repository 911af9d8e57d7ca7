#include "report/overview.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "report/appraisal.h"

namespace assay::report {
namespace {

constexpr std::size_t most_findings = 5;
constexpr std::size_t most_rows = 24;
constexpr std::size_t widest_column = 40;

Tone tone_of(Level level) {
  return level == Level::Error ? Tone::Bad : level == Level::Warning ? Tone::Doubtful : Tone::Good;
}

FailOn threshold_of(const Document& document, std::optional<FailOn> given) {
  const bool has_baseline = text_in(document, "job") == "audit" && document.contains("baseline");
  return given.value_or(has_baseline ? FailOn::Warning : FailOn::Error) == FailOn::Warning
             ? FailOn::Warning
             : FailOn::Error;
}

class Overview : public Report {
 public:
  Overview(Document document, const fs::path& root, std::string illustration, bool shows_all,
           std::optional<FailOn> fail_on)
      : document_(std::move(document)),
        root_(root),
        job_(text_in(document_, "job")),
        findings_(findings_in(document_, root)),
        illustration_(std::move(illustration)),
        shows_all_(shows_all),
        threshold_(threshold_of(document_, fail_on)) {
    std::size_t errors = 0;
    // Errors have the first call on the room.
    std::size_t failures = std::ranges::count(findings_, Level::Error, &Finding::level);
    for (Finding& finding : findings_) {
      const bool is_shown =
          shows_all || must_be_said(finding.rule) ||
          (fails({&finding, 1}, threshold_) &&
           ++(finding.level == Level::Error ? errors : failures) <= most_findings);
      finding.is_in_summary = !is_shown;
    }
  }

  std::string_view job() const override { return job_; }
  std::span<const Finding> findings() const override { return findings_; }
  void write_fields(JsonWriter& json) const override { write_own_fields(document_, json); }
  std::string illustrate(const PathStyle& /*paths*/) const override { return illustration_; }

  void print_summary(Terminal& terminal) const override {
    std::vector<PassedOver> passed_over;
    for (const Document& one : list_in(document_, "passed_over")) {
      passed_over.push_back(
          {(root_ / text_in(one, "path")).lexically_normal(), text_in(one, "reason")});
    }
    print_passed_over(passed_over, terminal);
    print_table(terminal);
    if (const auto baseline = document_.find("baseline");
        job_ == "audit" && baseline != document_.end()) {
      const std::string gone = text_in(*baseline, "gone");
      terminal.line(
          fmt::format("The baseline accepts {} of the findings{}.", text_in(*baseline, "accepted"),
                      gone.empty() ? "" : fmt::format("; {} of its own have gone", gone)));
    }
    const bool has_hidden = std::ranges::any_of(findings_, &Finding::is_in_summary);
    terminal.write(job_ + ": ", Tone::Strong)
        .write(count_findings(document_), fails(findings_, threshold_) ? Tone::Bad : Tone::Good)
        .line(has_hidden ? "  (--all or --html FILE shows each)" : "", Tone::Faint);
  }

 private:
  void print_table(Terminal& terminal) const {
    std::vector<Appraisal> rows = appraise(document_);
    const std::size_t left_out = shows_all_ ? 0 : rows.size() - std::min(rows.size(), most_rows);
    rows.resize(rows.size() - left_out);
    std::size_t path_width = 0;
    std::size_t claims_width = 0;
    for (const Appraisal& row : rows) {
      path_width = std::clamp(row.path.size(), path_width, widest_column);
      claims_width = std::clamp(row.claims.size(), claims_width, widest_column);
    }
    for (const Appraisal& row : rows) {
      terminal.write(fmt::format("  {:<7}", row.job), Tone::Faint)
          .write(fmt::format("{:<{}}  {:<{}}  ", row.path, path_width, row.claims, claims_width))
          .line(row.worth, tone_of(row.level));
      if (!row.next_step.empty()) {
        terminal.line(shorten("         next: " + row.next_step, 160), Tone::Faint);
      }
    }
    if (left_out > 0) {
      terminal.line(fmt::format("  and {} more, none of them worse", left_out));
    }
    terminal.line();
  }

  Document document_;
  fs::path root_;
  std::string job_;
  std::vector<Finding> findings_;
  std::string illustration_;
  bool shows_all_;
  FailOn threshold_;
};

}  // namespace

std::unique_ptr<Report> make_overview(Document document, const fs::path& root,
                                      std::string illustration, bool shows_all,
                                      std::optional<FailOn> fail_on) {
  return std::make_unique<Overview>(std::move(document), root, std::move(illustration), shows_all,
                                    fail_on);
}

}  // namespace assay::report
