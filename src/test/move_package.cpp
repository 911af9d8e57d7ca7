#include "lang/move/package/manifest.h"
#include "test/languages.h"

namespace assay::test {

void test_move_package(const fs::path& manifest, const Options& options, Workers& workers,
                       Result& result, std::set<fs::path>& used) {
  std::vector<move::Package> packages =
      move::load_packages(manifest.parent_path(), options.move.load);
  for (const move::Package& dependency : std::span(packages).subspan(1)) {
    used.insert(dependency.folder / move::manifest_name);
  }
  move::Suite suite(std::move(packages), options.move, options.settings, workers);
  const std::size_t first = result.tests.size();
  std::vector<std::size_t> kept;
  for (const move::UnitTest& test : suite.tests()) {
    const bool is_own = options.shard.owns(result.tests.size());
    if (is_own) {
      kept.push_back(result.tests.size() - first);
    }
    result.tests.push_back({.name = full_name(*test.function),
                            .package = manifest.parent_path(),
                            .place = test.function->name.place(),
                            .is_elsewhere = !is_own});
  }
  if (options.only_lists) {
    return;
  }
  suite.keep_tests(kept);
  const auto record = [&](std::size_t at, const move::Outcome& outcome, move::World& world) {
    const move::UnitTest& test = suite.tests()[at];
    TestResult& own = result.tests[first + kept[at]];
    own.verdict = judge(test, outcome);
    own.output = std::move(world.output);
    own.steps = outcome.steps;
    if (own.verdict != Verdict::Pass) {
      own.reason = explain(test, outcome);
      own.findings.push_back(finding_of(test, outcome));
    }
  };
  const move::Visits visits = suite.run(workers, options.records_coverage, record);
  if (options.records_coverage) {
    std::ranges::move(line_coverage(suite.program(), visits), std::back_inserter(result.coverage));
  }
}

}  // namespace assay::test
