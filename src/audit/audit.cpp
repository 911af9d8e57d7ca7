#include "audit/audit.h"

#include <algorithm>

#include "audit/jobs.h"
#include "base/error.h"
#include "base/text.h"

namespace assay::audit {
namespace {

using report::Finding;
using report::Level;

bool is_wanted(const fs::path& file) {
  return std::ranges::any_of(jobs(), [&](const Job& job) { return job.wants(file); });
}

class AuditReport : public report::Report {
 public:
  AuditReport(const fs::path& path, const Options& options) {
    Survey survey = fs::is_directory(path)
                        ? survey_folder(path, is_wanted, options.settings.excluded)
                        : Survey{.files = {path}};
    passed_over_ = std::move(survey.passed_over);
    for (const Job& job : jobs()) {
      run(job, survey.files, options, path);
    }
    std::ranges::sort(passed_over_, {}, &PassedOver::path);
    if (reports_.empty() && findings_.empty()) {
      throw Error("found nothing to check in {}{}", path.string(),
                  report::describe_passed_over(passed_over_, {fs::current_path(), {}}));
    }
  }

  std::string_view job() const override { return "audit"; }
  std::span<const Finding> findings() const override { return findings_; }

  void write_fields(report::JsonWriter& json) const override {
    json.array_field("jobs", reports_, [&](const auto& one) { report::write_json(*one, json); });
    report::write_passed_over(passed_over_, json);
  }

  void print_summary(report::Terminal& terminal) const override {
    report::print_passed_over(passed_over_, terminal);
    for (const auto& one : reports_) {
      one->print_summary(terminal);
    }
    const auto errors = std::ranges::count(findings_, Level::Error, &Finding::level);
    const auto warnings = std::ranges::count(findings_, Level::Warning, &Finding::level);
    terminal.write("audit: ", report::Tone::Strong)
        .line(fmt::format("{}, {}", count_of(errors, "error"), count_of(warnings, "warning")),
              errors > 0 ? report::Tone::Bad : report::Tone::Good);
  }

 private:
  void run(const Job& job, std::span<const fs::path> files, const Options& options,
           const fs::path& root) {
    try {
      if (auto result = job.run(files, options, passed_over_)) {
        std::ranges::copy(result->findings(), std::back_inserter(findings_));
        reports_.push_back(std::move(result));
      }
    } catch (const std::exception& error) {
      findings_.push_back({.rule = "cannot-run",
                           .message = fmt::format("{} could not run: {}", job.name, error.what()),
                           .place = {root}});
    }
  }

  std::vector<std::unique_ptr<report::Report>> reports_;
  std::vector<Finding> findings_;
  std::vector<PassedOver> passed_over_;
};

}  // namespace

std::unique_ptr<report::Report> audit(const fs::path& path, const Options& options) {
  Options rooted = options;
  rooted.root = path;
  return std::make_unique<AuditReport>(path, rooted);
}

}  // namespace assay::audit
