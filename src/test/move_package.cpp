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
  const move::Suite suite(std::move(packages), options.move, options.settings, workers);
  const std::size_t first = result.tests.size();
  for (const move::UnitTest& test : suite.tests()) {
    result.tests.push_back(
        {full_name(*test.function), manifest.parent_path(), test.function->name.place()});
  }
  if (options.only_lists) {
    return;
  }
  std::vector<report::Finding> findings(suite.tests().size());
  const auto record = [&](std::size_t at, const move::Outcome& outcome, move::World& world) {
    const move::UnitTest& test = suite.tests()[at];
    TestResult& own = result.tests[first + at];
    own.verdict = judge(test, outcome);
    own.output = std::move(world.output);
    own.steps = outcome.steps;
    if (own.verdict != Verdict::Pass) {
      own.reason = explain(test, outcome);
      findings[at] = finding_of(test, outcome);
    }
  };
  const move::Visits visits = suite.run(workers, options.records_coverage, record);
  std::ranges::copy_if(findings, std::back_inserter(result.findings),
                       [](const report::Finding& one) { return !one.rule.empty(); });
  if (options.records_coverage) {
    std::ranges::move(line_coverage(suite.program(), visits), std::back_inserter(result.coverage));
  }
}

}  // namespace assay::test
