#include "test/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.h"
#include "test/html.h"

namespace assay::test {
namespace {

using move::FileCoverage;
using move::TestVerdict;
using report::Tone;

/// Past this many tests, a terminal lists only those that did not pass, or that printed.
constexpr std::size_t most_tests_listed = 60;

constexpr std::size_t most_notes_listed = 20;

void write_explored(const Explored& explored, report::JsonWriter& json) {
  json.field("strategy", explored.strategy);
  json.field("schedules", explored.schedules);
  json.field("cut_off", explored.cut_off);
  json.field("seconds", std::optional(explored.seconds));
  json.field("states", explored.states);
  json.field("complete", explored.is_complete);
  json.field("schedule_file", explored.schedule_file.native());
  json.field("trace_left_out", explored.trace.left_out);
  json.objects_field("trace", explored.trace.entries, [&](const p::Trace::Entry& entry) {
    json.field("text", describe(entry));
    json.place_fields(entry.place);
  });
}

Tone tone_of(TestVerdict verdict) {
  constexpr std::array tones{Tone::Good, Tone::Bad, Tone::Doubtful};
  return tones.at(static_cast<std::size_t>(verdict));
}

std::size_t covered_lines(const FileCoverage& file) {
  return std::ranges::count(file.lines | std::views::values, true);
}

/// Such as "3, 7-12". A run ends only at a line that is covered.
std::string missed_runs(const FileCoverage& file) {
  std::vector<std::string> runs;
  for (auto at = file.lines.begin(); at != file.lines.end();) {
    const auto end =
        std::find_if(at, file.lines.end(), [&](auto line) { return line.second != at->second; });
    if (const int last = std::prev(end)->first; !at->second) {
      runs.push_back(last == at->first ? std::to_string(last)
                                       : fmt::format("{}-{}", at->first, last));
    }
    at = end;
  }
  return fmt::format("{}", fmt::join(runs, ", "));
}

std::vector<report::Finding> findings_of(const Result& result) {
  std::vector<report::Finding> findings = result.findings;
  for (const TestResult& test : result.tests) {
    std::ranges::copy(test.findings, std::back_inserter(findings));
  }
  for (const Site& site : result.sites) {
    if (site.is_judged && !site.is_reached &&
        (!site.outer || result.sites.at(*site.outer).is_reached)) {
      findings.push_back(site.finding);
    }
  }
  return findings;
}

class TestReport : public report::Report {
 public:
  explicit TestReport(Result result)
      : result_(std::move(result)), findings_(findings_of(result_)) {}

  std::string_view job() const override { return "test"; }
  std::span<const report::Finding> findings() const override { return findings_; }

  void write_fields(report::JsonWriter& json) const override {
    json.objects_field("tests", result_.tests, [&](const TestResult& test) {
      json.field("name", test.name);
      json.field("result", name_of(test.verdict));
      json.field("reason", test.reason);
      json.path_field("package", test.package);
      json.place_fields(test.place);
      json.field("steps", test.steps);
      json.field("output", test.output);
      if (test.explored) {
        write_explored(*test.explored, json);
      }
    });
    json.objects_field("coverage", result_.coverage, [&](const FileCoverage& file) {
      json.path_field("file", file.file);
      for (const bool has_run : {true, false}) {
        json.array_field(has_run ? "covered" : "uncovered", file.lines, [&](const auto& line) {
          if (line.second == has_run) {
            json.value(line.first);
          }
        });
      }
    });
    report::write_passed_over(result_.passed_over, json);
  }

  void print_summary(report::Terminal& terminal) const override {
    report::print_passed_over(result_.passed_over, terminal);
    for (const TestResult& test : result_.tests) {
      if (result_.tests.size() <= most_tests_listed || test.verdict != TestVerdict::Pass ||
          !test.output.empty()) {
        terminal.write(fmt::format("  {:<9}", name_of(test.verdict)), tone_of(test.verdict))
            .write(test.name)
            .line(test.explored && test.verdict == TestVerdict::Pass ? "  " + test.reason : "",
                  Tone::Faint);
      }
      for (const std::string_view line : split_lines(test.output)) {
        terminal.write("           ").line(line);
      }
    }
    terminal.line();
    print_unreached(terminal);
    print_coverage(terminal);
    const auto count = [&](TestVerdict verdict) {
      return std::ranges::count(result_.tests, verdict, &TestResult::verdict);
    };
    terminal.write("test: ", Tone::Strong)
        .write(fmt::format("{} passed, {} failed, {} not run", count(TestVerdict::Pass),
                           count(TestVerdict::Fail), count(TestVerdict::NotRun)),
               fails(findings(), report::FailOn::Error) ? Tone::Bad : Tone::Good)
        .line(fmt::format("  ({:.2f} s)", result_.seconds), Tone::Faint);
  }

  std::string illustrate(const report::PathStyle& paths) const override {
    std::vector<Counterexample> found;
    for (const TestResult& test : result_.tests) {
      if (test.explored) {
        found.push_back({test.name, test.reason, &test.explored->trace});
      }
    }
    return draw_counterexamples(found, paths);
  }

 private:
  void print_unreached(report::Terminal& terminal) const {
    std::size_t count = 0;
    for (const report::Finding& finding : findings_) {
      if (finding.is_in_summary && ++count <= most_notes_listed) {
        terminal.write("  " + finding.message)
            .line("  " + terminal.show(finding.place), Tone::Faint);
      }
    }
    if (count > most_notes_listed) {
      terminal.line(fmt::format("  and {} more; --json has all", count - most_notes_listed));
    }
    if (count > 0) {
      terminal.line();
    }
  }

  void print_coverage(report::Terminal& terminal) const {
    const auto print_share = [&](std::size_t covered, std::size_t lines) -> report::Terminal& {
      const std::size_t thousandths = covered * 1000 / lines;
      return terminal.write(
          fmt::format("  {:3}.{}% of {:<5} ", thousandths / 10, thousandths % 10, lines));
    };
    std::size_t covered = 0;
    std::size_t lines = 0;
    for (const FileCoverage& file : result_.coverage) {
      covered += covered_lines(file);
      lines += file.lines.size();
      const std::string missed = missed_runs(file);
      print_share(covered_lines(file), file.lines.size())
          .write(terminal.show(fs::path(file.file)))
          .line(missed.empty() ? "" : shorten("  not run: " + missed, 100), Tone::Faint);
    }
    if (lines > 0) {
      print_share(covered, lines).line("lines were run", Tone::Strong);
      terminal.line();
    }
  }

  Result result_;
  std::vector<report::Finding> findings_;
};

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"pass", "fail", "not-run"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::unique_ptr<report::Report> make_report(Result result) {
  return std::make_unique<TestReport>(std::move(result));
}

std::string as_lcov(std::span<const FileCoverage> coverage) {
  std::string text;
  for (const FileCoverage& file : coverage) {
    text += fmt::format("SF:{}\n", report::printable(file.file));
    for (const FileCoverage::Entry& function : file.functions) {
      text += fmt::format("FN:{0},{1}\nFNDA:{2:d},{1}\n", function.line, function.name,
                          function.has_run);
    }
    text += fmt::format("FNF:{}\nFNH:{}\n", file.functions.size(),
                        std::ranges::count(file.functions, true, &FileCoverage::Entry::has_run));
    for (const auto& [line, has_run] : file.lines) {
      text += fmt::format("DA:{},{:d}\n", line, has_run);
    }
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(), covered_lines(file));
  }
  return text;
}

}  // namespace assay::test
