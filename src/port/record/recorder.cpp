#include "port/record/recorder.h"

#include <re2/re2.h>

#include "base/digest.h"
#include "base/text.h"
#include "port/record/behaviour.h"

namespace assay::port {
namespace {

/// The port is built without optimisation, which costs Rust far more than C.
constexpr double port_slowdown = 40;
constexpr double least_port_seconds = 10;
constexpr std::uint64_t port_growth = 20;
constexpr std::uint64_t least_port_bytes = 64 * process::mebibyte;

void require_runs(const Recording& recording, const Workbench& bench) {
  if (!std::ranges::all_of(recording.tests, &std::string::empty, &TestRecord::trace)) {
    return;
  }
  const auto failed =
      std::ranges::find_if_not(recording.tests, &std::string::empty, &TestRecord::failure);
  const settings::PortSettings& port = bench.options().settings.port;
  throw Error(
      "{} never ran {}{}", port.tests.string(), port.program,
      failed == recording.tests.end()
          ? ". --program names the binary as the script calls it"
          : fmt::format(". At line {}, {}\n{}", failed->line, failed->failure, failed->log));
}

bool counts_failures(const std::string& name) {
  static const RE2 failure("(?i)fail|err|bad|wrong|broken|^(rc|ret|status|result|exit_?code)$");
  return RE2::PartialMatch(name, failure);
}

/// A script that counts its failures ends in one, which belongs to the tests that it counted.
void find_counted_failures(Recording& golden) {
  if (golden.tests.empty() || golden.tests.back().failure.empty()) {
    return;
  }
  Counters before;
  std::set<int> counted;
  for (TestRecord& test : golden.tests) {
    for (const auto& [name, value] : test.counters) {
      const bool is_nothing = value == "0" || value == "''" || value == "false";
      if (counts_failures(name) && !is_nothing && value != before[name]) {
        test.failure = test.failure.empty() ? fmt::format("the script sets {} to {}", name, value)
                                            : test.failure;
        counted.insert(test.number);
      }
    }
    before = test.counters;
  }
  if (!counted.empty() && !counted.contains(golden.tests.back().number)) {
    golden.tests.back().has_verdict_of_others = true;
  }
}

}  // namespace

Recorder::Recorder(const Options& options)
    : bench_(options), suite_(read_suite(bench_, read_script(options.settings.port.tests))) {}

const Build& Recorder::original() {
  if (!original_) {
    original_.emplace(bench_.options().settings.port.c.empty() ? take_as_built(bench_)
                                                               : build_original(bench_));
  }
  return *original_;
}

Trial Recorder::find_tests(const Build& build) {
  Trial trial = run_trial(bench_, build, suite_, {.records_calls = false});
  require_runs(trial.recording, bench_);
  if (suite_.form == Suite::Form::Statements) {
    for (std::size_t index = 0; index < suite_.statements.size(); ++index) {
      suite_.statements[index].runs_program = !trial.recording.tests[index].trace.empty();
    }
    group_statements(suite_);
  }
  return trial;
}

Trial Recorder::record_original(bool records_calls) {
  const Trial first = find_tests(original());
  if (!first.recording.interruption.empty()) {
    throw Error("on the C program, {}", first.recording.interruption);
  }
  Trial golden = run_trial(bench_, original(), suite_, {.records_calls = records_calls});
  require_runs(golden.recording, bench_);
  std::vector<int> test_of;
  for (std::size_t number = 1;
       suite_.form == Suite::Form::Statements && number <= suite_.tests.size(); ++number) {
    test_of.resize(suite_.tests[number - 1].end, static_cast<int>(number));
  }
  note_variations(golden.recording, first.recording, test_of);
  for (const Statement& statement : suite_.statements) {
    golden.recording.statements.push_back(statement.runs_program);
  }
  find_counted_failures(golden.recording);
  expect_counters(golden.recording);
  return golden;
}

void Recorder::expect_counters(const Recording& golden) {
  static const RE2 plain(R"(-?\d{1,5}|true|false|yes|no|'')");
  static const RE2 timing("(?i)time|sec|elapsed|start|duration|pid|port");
  for (std::size_t index = 0; index < std::min(suite_.tests.size(), golden.tests.size()); ++index) {
    for (const auto& [name, value] : golden.tests[index].counters) {
      if (std::ranges::count(suite_.counters, name) > 0 && RE2::FullMatch(value, plain) &&
          !RE2::PartialMatch(name, timing)) {
        suite_.tests[index].expected[name] = value;
      }
    }
  }
}

void Recorder::adopt(const Recording& golden) {
  if (golden.digest != digest_bytes(suite_.text) ||
      golden.statements.size() != suite_.statements.size()) {
    throw Error("{} is not the script that the golden flows were recorded with; record them again",
                bench_.options().settings.port.tests.string());
  }
  if (suite_.form == Suite::Form::Statements) {
    for (std::size_t index = 0; index < suite_.statements.size(); ++index) {
      suite_.statements[index].runs_program = golden.statements[index];
    }
    group_statements(suite_);
    expect_counters(golden);
  }
}

void Recorder::repeat_original(Recording& golden) {
  constexpr int most_repeats = 6;
  constexpr double budget_seconds = 1.5;
  double spent = 0;
  for (int repeat = 0; repeat < most_repeats && spent < budget_seconds; ++repeat) {
    Trial again = run_trial(bench_, original(), suite_, {.records_calls = false});
    find_counted_failures(again.recording);
    note_variations(golden, again.recording, {});
    spent += again.recording.seconds;
  }
}

Trial Recorder::record_port(const Recording* golden, const Edits& edits) {
  const bool has_c = !bench_.options().settings.port.c.empty();
  port_ = std::make_unique<Build>(
      build_port(bench_, has_c ? &original() : nullptr, port_.get(), edits));
  Tracing tracing;
  if (golden == nullptr) {
    find_tests(*port_);
  } else {
    tracing.seconds =
        static_cast<std::uint64_t>(std::min(least_port_seconds + port_slowdown * golden->seconds,
                                            bench_.limits().time.count() / 2) +
                                   1);
    for (const TestRecord& test : golden->tests) {
      const auto trace = golden->open(test);
      tracing.bytes =
          std::max(tracing.bytes, least_port_bytes + port_growth * (trace ? trace->bytes() : 0));
    }
    tracing.bytes = std::min(tracing.bytes, 4096 * process::mebibyte);
  }
  return run_trial(bench_, *port_, suite_, tracing);
}

}  // namespace assay::port
