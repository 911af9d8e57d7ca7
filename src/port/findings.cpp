#include "port/findings.h"

#include <fmt/ranges.h>

#include "base/text.h"

namespace assay::port {
namespace {

using report::Finding;
using report::Level;

constexpr std::size_t most_failures_shown = 4;

std::string last_lines(std::string_view log) {
  constexpr std::size_t most = 5;
  std::vector<std::string> kept;
  const std::vector<std::string_view> lines = split_lines(trim(log));
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), most))) {
    kept.push_back("| " + shorten(line, 160));
  }
  return fmt::to_string(fmt::join(kept, "\n"));
}

std::string label_of(int number, std::string_view title) {
  return title.empty() ? fmt::format("test {}", number)
                       : fmt::format("test {} ({})", number, title);
}

Finding failure_of(const Verdict& test, const fs::path& script) {
  Finding finding{.rule = "port-departs",
                  .message = label_of(test.number, test.title) + " fails on the port",
                  .place = {script, test.line}};
  if (test.cause == Verdict::Cause::Original) {
    finding.rule = "fails-on-original";
    finding.message =
        label_of(test.number, test.title) + " does not pass on the C program, so it blames nobody";
    finding.next_step = "mend the test or the C";
  } else if (test.cause == Verdict::Cause::Instability) {
    finding.rule = "unstable-test";
    finding.message = label_of(test.number, test.title) +
                      " fails, but is unsteady on the C program too, so it blames nobody";
    finding.next_step = "take the clock, process ids and randomness out of the test";
  } else if (test.result == TestResult::NotRun) {
    finding.rule = "test-not-run";
    finding.message = label_of(test.number, test.title) + " did not run on the port";
  }
  for (const std::string& reason : test.reasons) {
    finding.evidence.push_back({reason});
  }
  if (!trim(test.log).empty()) {
    finding.evidence.push_back({last_lines(test.log)});
  }
  return finding;
}

}  // namespace

std::vector<std::string> side_by_side(std::span<const ValueRow> rows) {
  constexpr std::size_t most_agreeing = 8;
  constexpr std::size_t widest = 56;
  const auto cell = [](const std::string& name, const std::string& value) {
    return name.empty() ? "" : fmt::format("{} = {}", name, value);
  };
  std::vector<const ValueRow*> shown;
  std::size_t width = 1;
  for (const ValueRow& row : rows) {
    if (row.differs || row.is_output || shown.size() < most_agreeing) {
      shown.push_back(&row);
      width = std::max(width, std::min(widest, cell(row.c_name, row.c_value).size()));
    }
  }
  std::vector<std::string> lines{fmt::format("      {:<{}}   Rust", "C", width)};
  for (const ValueRow* row : shown) {
    const std::string c = cell(row->c_name, row->c_value);
    lines.push_back(fmt::format("{} {:<3} {:<{}}{}   {}", row->differs ? '!' : ' ',
                                row->is_output ? "out" : "in", c, width,
                                c.size() > width ? '\n' + std::string(6 + width, ' ') : "",
                                cell(row->rust_name, row->rust_value)));
  }
  return shown.empty() ? std::vector<std::string>() : lines;
}

std::string call_path_of(const Suspect& suspect) {
  constexpr std::size_t most_at_an_end = 6;
  std::vector<std::string> names = suspect.call_path;
  if (names.size() > 2 * most_at_an_end + 1) {
    names[most_at_an_end] = fmt::format("({} more)", names.size() - 2 * most_at_an_end);
    names.erase(names.begin() + most_at_an_end + 1, names.end() - most_at_an_end);
  }
  return fmt::to_string(fmt::join(names, " > "));
}

void add_unreached(std::span<const Origin> functions, std::vector<Finding>& findings) {
  for (const Origin& function : functions) {
    findings.push_back(
        {.rule = "unreached",
         .level = Level::Warning,
         .message = fmt::format("no test reaches {}, so its port is unchecked", function.name),
         .place = function.place,
         .is_in_summary = true});
  }
}

std::vector<Finding> findings_of(const Comparison& comparison) {
  std::vector<Finding> findings;
  for (const Verdict& test : comparison.tests) {
    if (test.result != TestResult::Pass) {
      findings.push_back(failure_of(test, comparison.script));
      findings.back().is_in_summary = findings.size() > most_failures_shown;
    }
  }
  for (const Suspect& suspect : comparison.suspects) {
    findings.push_back(
        {.rule = "suspect",
         .level = &suspect == comparison.suspects.data() ? Level::Error : Level::Note,
         .message = fmt::format("{} is suspect {}: {}", suspect.rust.name,
                                &suspect - comparison.suspects.data() + 1, suspect.evidence),
         .place = suspect.rust.place,
         .evidence = {{"call path: " + call_path_of(suspect)}},
         .is_in_summary = true});
    if (!suspect.c.name.empty()) {
      findings.back().evidence.push_back({"in C: " + suspect.c.name, suspect.c.place});
    }
    for (std::string& line : side_by_side(suspect.values)) {
      findings.back().evidence.push_back({std::move(line)});
    }
  }
  for (const std::string& caveat : comparison.caveats) {
    findings.push_back({.rule = "partial-trace",
                        .level = Level::Warning,
                        .message = caveat,
                        .place = {comparison.script}});
  }
  add_unreached(comparison.unreached, findings);
  return findings;
}

std::vector<Finding> findings_of(const Recording& recording) {
  std::vector<Finding> findings;
  for (const TestRecord& test : recording.tests) {
    const Place place{recording.script, test.line};
    const std::string label = label_of(test.number, test.title);
    if (!test.passes()) {
      findings.push_back({.rule = "test-fails",
                          .message = fmt::format(
                              "{} fails in {}: {}", label, recording.folder.filename().string(),
                              test.failure.empty() ? "the script did not reach it" : test.failure),
                          .place = place,
                          .evidence = {{last_lines(test.log)}}});
    }
    if (!test.instability.empty()) {
      findings.push_back(
          {.rule = "unstable-test",
           .level = Level::Warning,
           .message = fmt::format("{} will blame nobody: {}", label, test.instability),
           .place = place});
    }
    const auto trace = recording.open(test);
    for (const trace::Run& run : trace ? std::span(trace->runs()) : std::span<const trace::Run>()) {
      if (run.head.gaps != 0) {
        findings.push_back(
            {.rule = "partial-trace",
             .level = Level::Warning,
             .message = fmt::format("the trace of {} is cut short: {}", label, describe_gaps(run)),
             .place = place});
        break;
      }
    }
  }
  return findings;
}

}  // namespace assay::port
