#include "port/record/trial.h"

#include <re2/re2.h>

#include "base/digest.h"
#include "base/text.h"
#include "port/script/harness.h"

namespace assay::port {
namespace {

constexpr std::size_t most_log_bytes = 2000;

std::string tail_of(std::string_view log) {
  return std::string(log.substr(log.size() - std::min(log.size(), most_log_bytes)));
}

/// Some scripts say FAIL and still exit 0.
std::string failure_in(std::string_view log) {
  static const RE2 failure(
      R"((?m)^((?:\x1b\[[0-9;]*m|[^\w\n])*(?:FAIL(?:ED|URE)?\b|not ok\b)[^\n]*))", RE2::Latin1);
  static const RE2 tally(R"(FAIL\w*(?:\x1b\[[0-9;]*m|\W)*\d+(?:\x1b\[[0-9;]*m|\W)*$)", RE2::Latin1);
  std::string line;
  for (re2::StringPiece rest(log); RE2::FindAndConsume(&rest, failure, &line);) {
    if (!RE2::PartialMatch(line, tally)) {
      return "the script says: " + shorten(trim(line), 200);
    }
  }
  return {};
}

class Collector {
 public:
  Collector(Workbench& bench, Recording& recording) : bench_(bench), recording_(recording) {}

  void from_journal(const Suite& suite, const fs::path& logs) {
    for (const Test& test : suite.tests) {
      const int number = static_cast<int>(recording_.tests.size()) + 1;
      const auto file = [&](std::string_view end) {
        return logs / fmt::format("test{}{}", number, end);
      };
      const std::string log = bench_.read(file(".log"));
      const std::string failure = bench_.read(file(".failed"));
      TestRecord record{
          number,          line_of(suite, test), title_of(suite, test), bench_.owns(file(".ended")),
          failure_in(log), tail_of(log)};
      if (record.failure.empty()) {
        record.failure = failure.substr(0, failure.find('\n'));
      }
      const std::string counters = bench_.read(file(".counters"));
      for (const std::string_view line : split_lines(counters)) {
        record.counters.emplace(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
      }
      add(std::move(record), file("_trace.log"), bench_.owns(file(".log")));
    }
  }

  void from_whole(const process::Outcome& outcome, const fs::path& logs) {
    const std::string log = bench_.read(logs / "output");
    TestRecord record{1, 1, "the whole script", outcome.exited(), failure_in(log), tail_of(log)};
    if (record.failure.empty() && outcome.exited() && outcome.code != 0) {
      record.failure = fmt::format("the script ended with status {}", outcome.code);
    }
    add(std::move(record), logs / "stray_trace.log", true);
  }

  void from_contract(const process::Outcome& outcome, const fs::path& logs) {
    static const RE2 verdict(R"(Test #?(\d{1,6}):? (started|passed|failed))", RE2::Latin1);
    std::map<int, std::set<std::string>> said;
    const std::string output = bench_.read(logs / "output");
    re2::StringPiece rest(output);
    int number = 0;
    for (std::string word; RE2::FindAndConsume(&rest, verdict, &number, &word);) {
      said[number].insert(word);
    }
    const fs::path results = results_folder();
    for (const auto& [own, words] : said) {
      const auto file = [&, test = own](std::string_view end) {
        return results / fmt::format("test{}_{}.log", test, end);
      };
      const bool has_failed = words.contains("failed") || bench_.owns(file("fail"));
      add({.number = own,
           .has_ended = has_failed || words.contains("passed"),
           .failure = has_failed ? "the script says that it failed" : "",
           .log = tail_of(bench_.read(file(has_failed ? "fail" : "success")))},
          file("trace"), true);
    }
    // Runs without the prefix, and a failure that no test owns, count as one more test.
    const bool is_unexplained =
        outcome.exited() && outcome.code != 0 &&
        std::ranges::all_of(recording_.tests, &std::string::empty, &TestRecord::failure);
    if (is_unexplained || bench_.owns(logs / "stray_trace.log")) {
      add({.number = said.empty() ? 1 : said.rbegin()->first + 1,
           .title = "the rest of the script",
           .has_ended = outcome.exited(),
           .failure =
               is_unexplained ? fmt::format("the script ended with status {}", outcome.code) : "",
           .log = tail_of(output)},
          logs / "stray_trace.log", true);
    }
  }

 private:
  fs::path results_folder() const {
    for (const fs::path& path : fs::recursive_directory_iterator(bench_.tree())) {
      if (path.filename() == "flow_results") {
        return path;
      }
    }
    return bench_.tree();
  }

  void add(TestRecord record, const fs::path& trace, bool has_started) {
    const std::string name = fmt::format("test{}_trace.log", record.number);
    if (bench_.owns(trace) && trace::is_trace(trace) &&
        process::take_file(fs::canonical(trace), recording_.folder / name)) {
      record.trace = name;
    }
    if (has_started && !record.has_ended && record.failure.empty()) {
      record.failure =
          recording_.interruption.empty() ? "the script gave no verdict" : recording_.interruption;
    }
    recording_.tests.push_back(std::move(record));
  }

  Workbench& bench_;
  Recording& recording_;
};

}  // namespace

void supply_test_binaries(Workbench& bench, const Build& build, std::string_view script) {
  static const RE2 numbered(R"((?:_t|Test )(\d{1,4})\b)");
  int most = 256;
  int number = 0;
  for (re2::StringPiece rest(script); RE2::FindAndConsume(&rest, numbered, &number);) {
    most = std::max(most, number);
  }
  std::string name = build.program.filename();
  RE2::Replace(&name, R"(_t\d+$)", "");
  const fs::path first = build.folder / "test_binaries" / ".program";
  bench.place(build.program, first);
  for (number = 1; number <= most; ++number) {
    std::error_code is_there;
    fs::create_hard_link(first, first.parent_path() / fmt::format("{}_t{}", name, number),
                         is_there);
  }
}

process::Outcome run_script(Workbench& bench, const Build& build, const fs::path& file,
                            std::string_view script, Environment environment,
                            std::optional<process::Seconds> time) {
  bench.write(file,
              bench.relocate(std::string(
                  trim(script).starts_with("#!") ? script.substr(script.find("#!")) : script)));
  if (!contains(bench.options().settings.port.program, "/")) {
    environment["PATH"] =
        fmt::format("{}:{}", build.program.parent_path().string(), bench.search_path());
  }
  const std::string log = environment.contains("ASSAY_LOGS") ? R"(>"$ASSAY_LOGS/output" 2>&1)" : "";
  return bench.shell(
      build.folder,
      fmt::format("{} {}",
                  shell_quoted((fs::path(".") / file.lexically_relative(build.folder)).native()),
                  log),
      std::move(environment), time);
}

Trial run_trial(Workbench& bench, const Build& build, const Suite& suite, const Tracing& tracing) {
  const fs::path& script = bench.options().settings.port.tests;
  bench.bring_back(build.tree, Workbench::Purpose::Running);
  const fs::path logs = bench.fresh("logs");
  bench.write(logs / "plan", build.plan.bytes);
  const auto limit = [](std::uint64_t value) { return value == 0 ? "" : std::to_string(value); };
  const Environment environment{{"ASSAY_LOGS", logs},
                                {"ASSAY_TRACER", tracer_folder()},
                                {"LD_LIBRARY_PATH", tracer_folder()},
                                {"LD_PRELOAD", "libtracer.so"},
                                {"TRACE_OUTPUT", logs / "stray_trace.log"},
                                {"TRACE_PLAN", logs / "plan"},
                                {"TRACE_PROGRAM", build.program},
                                {"TRACE_MAX_ENTRIES", tracing.records_calls ? "" : "0"},
                                {"TRACE_MAX_BYTES", limit(tracing.bytes)},
                                {"TRACE_SECONDS", limit(tracing.seconds)}};
  std::string text = suite.form == Suite::Form::Statements ? as_journal(suite) : suite.text;
  if (suite.form == Suite::Form::Contract) {
    RE2::GlobalReplace(&text, R"(LD_PRELOAD="?[^\s"]*/libtracer\.so"?)", "LD_PRELOAD=libtracer.so");
    supply_test_binaries(bench, build, text);
  }
  const process::Outcome outcome =
      run_script(bench, build, bench.mirror(script), text, environment);

  Trial trial;
  trial.recording = {
      .folder = trial.scratch.path(),
      .origin = bench.origin(),
      .script = script,
      .digest = digest_bytes(suite.text),
      .scratch = bench.folder(),
      .seconds = outcome.elapsed.count(),
      .interruption = outcome.exited() ? "" : "the script " + describe(outcome, bench.limits()),
      .catalogue = std::make_shared<trace::Catalogue>(build.plan.catalogue)};
  Collector collector(bench, trial.recording);
  if (suite.form == Suite::Form::Statements) {
    collector.from_journal(suite, logs);
  } else if (suite.form == Suite::Form::Contract) {
    collector.from_contract(outcome, logs);
  } else {
    collector.from_whole(outcome, logs);
  }
  return trial;
}

}  // namespace assay::port
