#include "test/move_package.h"

#include <algorithm>
#include <atomic>

#include "base/interrupt.h"
#include "base/text.h"
#include "lang/move/natives/natives.h"
#include "report/progress.h"
#include "report/refusal.h"

namespace assay::test {
namespace {

/// Deep recursion keeps this many calls at each end of its trace.
constexpr std::size_t calls_at_each_end = 10;
constexpr std::size_t widest_source_line = 100;

bool is_selected(const move::UnitTest& test, std::string_view filter) {
  const std::string name = full_name(*test.function);
  return contains(filter.starts_with("0x") ? name : name.substr(name.find("::") + 2), filter);
}

void add_trace(const move::Failure& failure, TestResult& result) {
  const std::size_t depth = failure.trace.size();
  bool has_place = false;
  for (std::size_t at = 0; at < depth; ++at) {
    const auto& [function, written] = failure.trace[at];
    const Span span = written ? written : function->name;
    if (function->module->is_in_root && !std::exchange(has_place, true)) {
      result.stopped_at = span.place();
    }
    if (at < calls_at_each_end || depth - at <= calls_at_each_end) {
      const Place place = span.place();
      result.trace.push_back(
          {fmt::format("in {}: {}", full_name(*function),
                       shorten(trim(span.source->line(place.line)), widest_source_line)),
           place});
    } else if (at == calls_at_each_end) {
      result.trace.push_back({fmt::format("{} more calls", depth - 2 * calls_at_each_end), {}});
    }
  }
}

TestResult run_one(move::Machine& machine, const move::UnitTest& test) {
  const move::Outcome outcome = run_test(machine, test);
  TestResult result{.name = full_name(*test.function),
                    .package = machine.program().root().folder,
                    .place = test.function->name.place(),
                    .verdict = judge(test, outcome),
                    .output = std::move(machine.world().output),
                    .steps = outcome.steps};
  if (result.verdict != move::TestVerdict::Pass) {
    result.reason = explain(test, outcome);
    result.stopped_at = result.place;
    if (outcome.failure) {
      add_trace(*outcome.failure, result);
    }
  }
  return result;
}

move::Machine::Options machine_options(const Options& options) {
  move::Machine::Options chosen{.seed = options.settings.seed.value_or(0),
                                .records_coverage = options.records_coverage,
                                .find_native = move::find_native};
  chosen.limits.steps = options.move.max_steps.value_or(chosen.limits.steps);
  chosen.limits.time =
      process::Seconds(options.settings.timeout.value_or(chosen.limits.time.count()));
  chosen.limits.memory =
      options.settings.memory.value_or(chosen.limits.memory / process::mebibyte) *
      process::mebibyte;
  return chosen;
}

void require_none(const Diagnostics& diagnostics) {
  if (!diagnostics.empty()) {
    throw report::Refusal(diagnostics);
  }
}

}  // namespace

void test_move_package(std::vector<move::Package> packages, const Options& options,
                       Workers& workers, Result& result) {
  Diagnostics diagnostics;
  const move::Program program(std::move(packages),
                              {.version = options.move.version.value_or(move::Version::Latest)},
                              diagnostics);
  check_root(program, workers, diagnostics);
  require_none(diagnostics);
  std::vector<move::UnitTest> tests = find_tests(program.model(), diagnostics);
  require_none(diagnostics);
  std::erase_if(
      tests, [&](const move::UnitTest& test) { return !is_selected(test, options.move.filter); });

  std::vector<TestResult> results(tests.size());
  std::vector<move::Hits> hits(std::min<std::size_t>(workers.count(), tests.size()));
  std::atomic<std::size_t> next = 0;
  report::Progress progress("test", tests.size());
  try {
    workers.for_each(hits.size(), [&](std::size_t worker) {
      move::Machine machine(program, machine_options(options));
      for (std::size_t at = next++; at < tests.size(); at = next++) {
        throw_if_interrupted();
        results[at] = run_one(machine, tests[at]);
        progress.advance();
      }
      hits[worker] = machine.hits();
    });
  } catch (const move::BadDependency& fault) {
    require_none(fault.diagnostics);
    throw;
  }
  std::ranges::move(results, std::back_inserter(result.tests));
  if (options.records_coverage) {
    std::ranges::move(line_coverage(program, hits), std::back_inserter(result.coverage));
  }
}

}  // namespace assay::test
