#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/budget.h"
#include "report/formats/cases.h"
#include "report/formats/formats.h"
#include "report/html.h"

namespace assay::report {
namespace {

class Suite {
 public:
  Suite(const Document& job, Level least) : name_(text_in(job, "job")), least_(least) {
    const auto gates = [&](const Document& finding) { return level_of(finding) >= least; };
    const bool has_failed = std::ranges::any_of(list_in(job, "findings"), gates);
    for (const Case& one : cases_of(job)) {
      add(one, has_failed);
    }
    for (const Document& finding : list_in(job, "findings")) {
      // What the budget cut shows as skipped, where it does not fail.
      if (gates(finding) ? !failed_places_.contains(place_text(finding))
                         : text_in(finding, "rule") == budget_rule) {
        add_finding(finding);
      }
    }
    if (cases_ == 0) {
      add({.group = name_, .name = "no finding fails the job", .place = &job}, false);
    }
  }

  std::size_t cases() const { return cases_; }
  std::size_t failures() const { return failures_; }

  std::string text() const {
    return fmt::format(
        "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{}"
        "</testsuite>\n",
        escaped(name_), cases_, failures_, skipped_, rows_);
  }

 private:
  void add_finding(const Document& finding) {
    std::string detail = text_in(finding, "message");
    for (const Document& evidence : list_in(finding, "evidence")) {
      detail += '\n' + text_in(evidence, "text");
    }
    add({name_, text_in(finding, "rule") + " at " + place_text(finding), text_in(finding, "rule"),
         detail, &finding, level_of(finding)},
        true);
  }

  void add(const Case& one, bool job_has_failed) {
    ++cases_;
    rows_ +=
        fmt::format(R"(<testcase classname="{}" name="{}")", escaped(one.group), escaped(one.name));
    if (one.place->contains("file")) {
      rows_ += fmt::format(R"( file="{}" line="{}")", escaped(text_in(*one.place, "file")),
                           escaped(text_in(*one.place, "line")));
    }
    if (!one.level) {
      rows_ += "/>\n";
      return;
    }
    const bool fails = job_has_failed && *one.level >= least_;
    ++(fails ? failures_ : skipped_);
    if (fails && !one.place->contains("rule")) {
      failed_places_.insert(place_text(*one.place));
    }
    rows_ +=
        fmt::format("><{0} message=\"{1}\">{2}</{0}></testcase>\n", fails ? "failure" : "skipped",
                    escaped(one.outcome), escaped_lines(one.detail));
  }

  std::string name_;
  Level least_;
  std::string rows_;
  std::set<std::string> failed_places_;
  std::size_t cases_ = 0;
  std::size_t failures_ = 0;
  std::size_t skipped_ = 0;
};

}  // namespace

std::string as_junit(const Document& document, FailOn threshold) {
  std::vector<const Document*> jobs = jobs_in(document);
  Document unfinished{{"job", "audit"}};
  for (const Document& job : list_in(document, "unfinished")) {
    unfinished["findings"].push_back(
        {{"rule", level_of(job) == Level::Error ? "unfinished" : budget_rule},
         {"level", text_in(job, "level")},
         {"message", text_in(job, "reason")},
         {"file", text_in(job, "job")}});
  }
  if (unfinished.contains("findings") || jobs.empty()) {
    jobs.push_back(&unfinished);
  }
  std::string suites;
  std::size_t cases = 0;
  std::size_t failures = 0;
  for (const Document* job : jobs) {
    const Suite suite(*job, threshold == FailOn::Warning ? Level::Warning : Level::Error);
    suites += suite.text();
    cases += suite.cases();
    failures += suite.failures();
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{} {}\" tests=\"{}\" failures=\"{}\" "
      "errors=\"0\">\n{}</testsuites>\n",
      junit_mark, escaped(text_in(document, "job")), cases, failures, suites);
}

}  // namespace assay::report
