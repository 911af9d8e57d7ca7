#include "test/test.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "report/refusal.h"

namespace assay::test {
namespace {

void test_package(std::vector<move::Package> packages, const Options& options, Workers& workers,
                  Result& result) {
  const move::Suite suite(std::move(packages), options.move, options.settings, workers);
  std::vector<TestResult> results(suite.tests().size());
  const auto record = [&](std::size_t at, const move::Outcome& outcome, move::World& world) {
    const move::UnitTest& test = suite.tests()[at];
    results[at] = {.name = full_name(*test.function),
                   .package = suite.program().root().folder,
                   .place = test.function->name.place(),
                   .verdict = judge(test, outcome),
                   .output = std::move(world.output),
                   .steps = outcome.steps};
    if (results[at].verdict != move::TestVerdict::Pass) {
      results[at].reason = explain(test, outcome);
      results[at].finding = finding_of(test, outcome);
    }
  };
  const move::Visits visits = suite.run(workers, options.records_coverage, record);
  std::ranges::move(results, std::back_inserter(result.tests));
  if (options.records_coverage) {
    std::ranges::move(line_coverage(suite.program(), visits), std::back_inserter(result.coverage));
  }
}

}  // namespace

Result run_tests(std::span<const fs::path> packages, const Options& options) {
  const auto start = std::chrono::steady_clock::now();
  Result result;
  Workers workers(options.settings.jobs.value_or(available_cores()));
  const Workers::Slot own(workers);
  std::set<fs::path> depended_on;
  std::vector<fs::path> without_tests;
  for (const fs::path& folder : packages) {
    const std::size_t before = result.tests.size();
    try {
      std::vector<move::Package> loaded = move::load_packages(folder, options.move.load);
      for (const move::Package& dependency : std::span(loaded).subspan(1)) {
        depended_on.insert(dependency.folder);
      }
      test_package(std::move(loaded), options, workers, result);
    } catch (const report::Refusal& refusal) {
      std::ranges::copy(refusal.findings(), std::back_inserter(result.obstacles));
      continue;
    }
    if (result.tests.size() == before) {
      without_tests.push_back(folder);
    }
  }
  for (const fs::path& folder : without_tests) {
    if (depended_on.contains(folder)) {
      result.passed_over.push_back({folder, "a dependency with no tests of its own"});
    } else if (options.move.filter.empty() || result.tests.empty()) {
      result.obstacles.push_back(no_tests(folder, options.move));
    }
  }
  if (!result.obstacles.empty() && !options.keep_going) {
    throw report::Refusal(std::move(result.obstacles));
  }
  result.seconds = process::Seconds(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace assay::test
