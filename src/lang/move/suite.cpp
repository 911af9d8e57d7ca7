#include "lang/move/suite.h"

#include <atomic>
#include <mutex>

#include "base/interrupt.h"
#include "base/text.h"
#include "lang/move/natives/natives.h"
#include "lang/move/package/manifest.h"
#include "report/progress.h"
#include "report/refusal.h"

namespace assay::move {
namespace {

/// Deep recursion keeps this many calls at each end of its trace.
constexpr std::size_t calls_at_each_end = 10;
constexpr std::size_t widest_source_line = 100;

bool is_selected(const UnitTest& test, std::string_view filter) {
  const std::string name = full_name(*test.function);
  return contains(filter.starts_with("0x") ? name : name.substr(name.find("::") + 2), filter);
}

void add_trace(const Failure& failure, report::Finding& finding) {
  const std::size_t depth = failure.trace.size();
  bool has_place = false;
  for (std::size_t at = 0; at < depth; ++at) {
    const auto& [function, written] = failure.trace[at];
    const Span span = written ? written : function->name;
    if (function->module->is_in_root && !std::exchange(has_place, true)) {
      finding.place = span.place();
    }
    if (at < calls_at_each_end || depth - at <= calls_at_each_end) {
      const Place place = span.place();
      const std::string line = shorten(trim(span.source->line(place.line)), widest_source_line);
      finding.evidence.push_back({fmt::format("in {}: {}", full_name(*function), line), place});
    } else if (at == calls_at_each_end) {
      finding.evidence.push_back({fmt::format("{} more calls", depth - 2 * calls_at_each_end), {}});
    }
  }
}

}  // namespace

Suite::Suite(std::vector<Package> packages, const Options& options,
             const settings::Settings& settings, Workers& workers)
    : program_(std::move(packages), {.version = options.version.value_or(Version::Latest)},
               diagnostics_),
      machine_options_{.seed = settings.seed.value_or(0), .find_native = find_native} {
  check_root(program_, workers, diagnostics_);
  report::require_none(diagnostics_);
  tests_ = find_tests(program_.model(), diagnostics_);
  report::require_none(diagnostics_);
  std::erase_if(tests_, [&](const UnitTest& test) { return !is_selected(test, options.filter); });

  Limits& limits = machine_options_.limits;
  limits.steps = options.max_steps.value_or(limits.steps);
  limits.time = process::Seconds(settings.timeout.value_or(limits.time.count()));
  limits.memory = settings.memory.value_or(limits.memory / process::mebibyte) * process::mebibyte;
}

void Suite::keep_tests(std::span<const std::size_t> kept) {
  std::vector<UnitTest> tests;
  std::ranges::transform(kept, std::back_inserter(tests), [&](auto at) { return tests_[at]; });
  tests_ = std::move(tests);
}

Visits Suite::run(Workers& workers, bool records_coverage, const OnOutcome& on_outcome) const {
  Machine::Options options = machine_options_;
  options.records_coverage = records_coverage;
  Visits visits;
  std::mutex mutex;
  std::atomic<std::size_t> next = 0;
  report::Progress progress("test", tests_.size());
  try {
    workers.for_each(std::min<std::size_t>(workers.count(), tests_.size()), [&](std::size_t) {
      Machine machine(program_, options);
      for (std::size_t at = next++; at < tests_.size(); at = next++) {
        throw_if_interrupted();
        on_outcome(at, run_test(machine, tests_[at]), machine.world());
        for (auto& [code, hits] : machine.take_hits()) {
          const std::scoped_lock lock(mutex);
          visits[code].push_back({at, std::move(hits)});
        }
        progress.advance();
      }
    });
  } catch (const BadDependency& fault) {
    throw report::Refusal(fault.diagnostics);
  }
  return visits;
}

report::Finding finding_of(const UnitTest& test, const Outcome& outcome) {
  const bool has_failed = judge(test, outcome) == TestVerdict::Fail;
  report::Finding finding{.rule = has_failed ? "test-failed" : "test-not-run",
                          .message = fmt::format("{} {}: {}", full_name(*test.function),
                                                 has_failed ? "failed" : "was not run to its end",
                                                 explain(test, outcome)),
                          .place = test.function->name.place()};
  if (outcome.failure) {
    add_trace(*outcome.failure, finding);
  }
  return finding;
}

report::Finding no_tests(const fs::path& package, const Options& options) {
  return {.rule = "no-tests",
          .message = options.filter.empty()
                         ? "this package has no tests"
                         : fmt::format("no test's name holds `{}`", options.filter),
          .place = {package / manifest_name}};
}

}  // namespace assay::move
