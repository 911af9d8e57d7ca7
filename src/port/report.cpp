#include "port/report.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "port/findings.h"
#include "port/html.h"

namespace assay::port {
namespace {

using report::Finding;
using report::JsonWriter;
using report::Terminal;
using report::Tone;

class PortReport : public report::Report {
 public:
  using Fields = std::function<void(JsonWriter&)>;
  using Summary = std::function<void(Terminal&)>;

  using Drawing = std::function<std::string(const report::PathStyle&)>;

  PortReport(std::string_view verb, std::vector<Finding> findings, Fields fields, Summary summary,
             Drawing drawing = {})
      : verb_(verb),
        findings_(std::move(findings)),
        fields_(std::move(fields)),
        summary_(std::move(summary)),
        drawing_(std::move(drawing)) {}

  std::string_view job() const override { return "port"; }
  std::span<const Finding> findings() const override { return findings_; }

  void write_fields(JsonWriter& json) const override {
    json.field("verb", verb_);
    fields_(json);
  }

  void print_summary(Terminal& terminal) const override {
    constexpr std::size_t most_named = 12;
    std::vector<std::string> unreached;
    for (const Finding& finding : findings_) {
      if (finding.rule == "unreached") {
        unreached.push_back(fmt::format("  {}  {}", terminal.show(finding.place), finding.message));
      }
    }
    for (const std::string& line : unreached | std::views::take(most_named)) {
      terminal.write("warning:", Tone::Doubtful).line(line.substr(1));
    }
    if (unreached.size() > most_named) {
      terminal.line(fmt::format("and {} more such; --json has all", unreached.size() - most_named));
    }
    summary_(terminal);
  }

  std::string illustrate(const report::PathStyle& paths) const override {
    return drawing_ ? drawing_(paths) : "";
  }

 private:
  std::string_view verb_;
  std::vector<Finding> findings_;
  Fields fields_;
  Summary summary_;
  Drawing drawing_;
};

void write_comparison(const Comparison& comparison, JsonWriter& json) {
  json.objects_field("tests", comparison.tests, [&](const Verdict& test) {
    json.field("number", test.number);
    json.field("result", name_of(test.result));
    json.field("title", test.title);
    json.field("line", test.line);
    json.field("reason", fmt::to_string(fmt::join(test.reasons, "; ")));
  });
  json.objects_field("suspects", comparison.suspects, [&](const Suspect& suspect) {
    json.field("function", suspect.rust.name);
    json.place_fields(suspect.rust.place);
    json.field("last_line", suspect.rust.last_line);
    json.field("evidence", suspect.evidence);
    json.field("likelihood", suspect.likelihood);
    json.field("test", suspect.test);
    if (!suspect.c.name.empty()) {
      json.field("c_function", suspect.c.name);
      json.path_field("c_file", suspect.c.place.file);
      json.field("c_line", suspect.c.place.line);
    }
    json.array_field("call_path", suspect.call_path,
                     [&](const std::string& name) { json.value(name); });
    json.objects_field("values", suspect.values, [&](const ValueRow& row) {
      json.field("direction", row.is_output ? "out" : "in");
      json.field("c_name", row.c_name);
      json.field("c", row.c_value);
      json.field("rust_name", row.rust_name);
      json.field("rust", row.rust_value);
      json.field("differs", row.differs);
    });
  });
  json.objects_field("unreached", comparison.unreached, [&](const Origin& function) {
    json.field("function", function.name);
    json.place_fields(function.place);
  });
  json.objects_field("pairs", comparison.pairs, [&](const auto& pair) {
    json.field("c", pair.first);
    json.field("rust", pair.second);
  });
  json.field("c_calls", comparison.c_calls);
  json.field("rust_calls", comparison.rust_calls);
}

void print_source(std::string_view side, const Origin& function, int most_lines,
                  Terminal& terminal) {
  if (function.name.empty()) {
    return;
  }
  terminal.write(fmt::format("   {} {}  ", side, function.name))
      .line(terminal.show(function.place), Tone::Faint);
  if (most_lines == 0 || !fs::is_regular_file(function.place.file)) {
    return;
  }
  const Source source{fs::path(function.place.file)};
  for (int line = function.place.line;
       line <= std::min(function.last_line, function.place.line + most_lines); ++line) {
    const bool is_cut = line == function.place.line + most_lines && line < function.last_line;
    terminal.write(fmt::format("{:>8} | ", line), Tone::Faint)
        .line(is_cut ? "..." : shorten(source.line(line), 160));
  }
}

void print_suspect(const Suspect& suspect, std::size_t rank, bool repeats_values,
                   Terminal& terminal) {
  terminal
      .write(fmt::format("{}. {}", rank, suspect.rust.name), rank == 1 ? Tone::Bad : Tone::Strong)
      .line(fmt::format("  {:.0f}% of the evidence", 100 * suspect.likelihood), Tone::Faint);
  terminal.line(fmt::format("   test {}: {}", suspect.test, suspect.evidence));
  if (!repeats_values) {
    terminal.write("   call path: ", Tone::Faint).line(call_path_of(suspect));
    for (const std::string& row : side_by_side(suspect.values)) {
      for (const std::string_view line : split_lines(row)) {
        terminal.line(fmt::format("   {}", line), row.starts_with('!') ? Tone::Bad : Tone::Plain);
      }
    }
  }
  print_source("C:", suspect.c, rank == 1 ? 24 : 0, terminal);
  print_source("Rust:", suspect.rust, rank == 1 ? 24 : 0, terminal);
  terminal.line();
}

void print_totals(const Comparison& comparison, Terminal& terminal) {
  std::vector<int> failing;
  for (const Verdict& test : comparison.tests) {
    if (test.result != TestResult::Pass) {
      failing.push_back(test.number);
    }
  }
  terminal.write("port: ", Tone::Strong);
  if (failing.empty()) {
    terminal.line(fmt::format("{} passed, with the C program's output and exit statuses",
                              count_of(comparison.tests.size(), "test")),
                  Tone::Good);
    return;
  }
  terminal.line(fmt::format("{} of {} do not pass ({}); {}", failing.size(),
                            count_of(comparison.tests.size(), "test"),
                            shorten(fmt::to_string(fmt::join(failing, ", ")), 100),
                            comparison.suspects.empty()
                                ? "no suspect"
                                : "look first at " + comparison.suspects.front().rust.name),
                Tone::Bad);
}

void print_comparison(const Comparison& comparison, Terminal& terminal) {
  const std::vector<Suspect>& suspects = comparison.suspects;
  if (!suspects.empty()) {
    terminal.line("Suspects, likeliest first", Tone::Strong);
    if (std::ranges::count(comparison.tests, TestResult::Pass, &Verdict::result) == 0) {
      terminal.line(
          "No test passes, so the port's own way of working cannot be told from a fault. Add one "
          "that does.",
          Tone::Doubtful);
    }
  }
  for (std::size_t index = 0; index < suspects.size(); ++index) {
    const bool repeats =
        std::any_of(suspects.begin(), suspects.begin() + index, [&](const Suspect& earlier) {
          return earlier.test == suspects[index].test &&
                 earlier.call_path == suspects[index].call_path;
        });
    print_suspect(suspects[index], index + 1, repeats, terminal);
  }
  print_totals(comparison, terminal);
}

}  // namespace

std::unique_ptr<report::Report> make_report(Comparison comparison) {
  const auto shared = std::make_shared<Comparison>(std::move(comparison));
  return std::make_unique<PortReport>(
      "check", findings_of(*shared),
      [shared](JsonWriter& json) { write_comparison(*shared, json); },
      [shared](Terminal& terminal) { print_comparison(*shared, terminal); },
      [shared](const report::PathStyle& paths) { return as_html(*shared, paths); });
}

std::unique_ptr<report::Report> make_report(Recorded recorded) {
  const auto fields = [sides = recorded.sides](JsonWriter& json) {
    Recorded::Side all;
    json.objects_field("sides", sides, [&](const Recorded::Side& side) {
      json.path_field("folder", side.folder);
      json.field("tests", side.tests);
      json.field("calls", side.calls);
      json.field("bytes", side.bytes);
      all.calls += side.calls;
      all.bytes += side.bytes;
    });
    json.field("calls", all.calls);
    json.field("bytes", all.bytes);
  };
  const auto summary = [sides = recorded.sides](Terminal& terminal) {
    for (const Recorded::Side& side : sides) {
      terminal.write("port: ", Tone::Strong)
          .line(fmt::format("saved {} with {} in {} ({})", count_of(side.tests, "test"),
                            count_of(side.calls, "call"), terminal.show(side.folder),
                            count_of(side.bytes, "byte")));
    }
  };
  return std::make_unique<PortReport>("record", std::move(recorded.findings), fields, summary);
}

std::unique_ptr<report::Report> make_report(Reformatted reformatted) {
  std::vector<Finding> findings = std::move(reformatted.findings);
  const auto fields = [reformatted](JsonWriter& json) {
    json.path_field("output", reformatted.file);
    json.field("method", reformatted.method);
    json.field("test_count", reformatted.tests);
    json.field("programs_tried", reformatted.programs);
  };
  const auto summary = [reformatted](Terminal& terminal) {
    terminal.write("port: ", Tone::Strong)
        .line(fmt::format("wrote {} with {}. It gives the original's verdict on the real program "
                          "and on {} broken ones",
                          terminal.show(reformatted.file), count_of(reformatted.tests, "test"),
                          reformatted.programs - 1),
              Tone::Good);
  };
  return std::make_unique<PortReport>("reformat", std::move(findings), fields, summary);
}

std::unique_ptr<report::Report> make_report(Repair repair) {
  const auto shared = std::make_shared<Repair>(std::move(repair));
  const auto fields = [shared](JsonWriter& json) {
    write_comparison(shared->comparison, json);
    json.field("diff", shared->diff);
    json.field("applied", shared->is_applied);
    json.objects_field("rounds", shared->rounds, [&](const Round& round) {
      json.field("function", round.suspect);
      json.field("kept", round.is_kept);
      json.field("outcome", round.outcome);
    });
  };
  const auto summary = [shared](Terminal& terminal) {
    for (const Round& round : shared->rounds) {
      terminal
          .write(fmt::format("round {}, {}: ", &round - shared->rounds.data() + 1, round.suspect))
          .line(round.outcome.substr(0, round.outcome.find('\n')),
                round.is_kept ? Tone::Good : Tone::Doubtful);
    }
    terminal.diff(shared->diff);
    if (!shared->diff.empty()) {
      terminal.line(shared->is_applied ? "This change is applied. With it:"
                                       : "This change is not applied; --apply does that. With it:");
    }
    print_comparison(shared->comparison, terminal);
  };
  return std::make_unique<PortReport>("repair", findings_of(shared->comparison), fields, summary);
}

std::unique_ptr<report::Report> make_lint_report(std::vector<Finding> findings) {
  const auto errors =
      static_cast<std::size_t>(std::ranges::count(findings, report::Level::Error, &Finding::level));
  const auto summary = [errors](Terminal& terminal) {
    terminal.write("port: ", Tone::Strong)
        .line(errors == 0 ? "the script meets the contract"
                          : "the script breaks the contract in " + count_of(errors, "way"),
              errors == 0 ? Tone::Good : Tone::Bad);
  };
  return std::make_unique<PortReport>("lint", std::move(findings), [](JsonWriter&) {}, summary);
}

}  // namespace assay::port
