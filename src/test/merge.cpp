#include "test/merge.h"

#include "test/languages.h"
#include "test/stored.h"

// NOLINTBEGIN(misc-use-internal-linkage)
namespace assay::move {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileCoverage::Entry, name, line, has_run)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileCoverage, file, lines, functions)
}  // namespace assay::move

namespace assay::test {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Explored, strategy, schedules, cut_off, seconds, states,
                                   is_complete, is_out_of_time, leaves_liveness_open, schedule,
                                   trace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestResult, name, package, place, verdict, reason, output, steps,
                                   explored, findings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, finding, outer, is_reached, is_judged)
// NOLINTEND(misc-use-internal-linkage)

namespace {

using shard::Json;

/// From the stretches of a P test's schedules, in order. A single run ends at the first that stops.
TestResult join(std::span<const Json* const> stored) {
  std::vector<TestResult> parts;
  std::ranges::transform(stored, std::back_inserter(parts),
                         [](const Json* one) { return one->get<TestResult>(); });
  // One that had no time for any schedule must not hide a later one's bug.
  const auto last = std::ranges::min_element(parts, {}, [](const TestResult& part) {
    return std::pair(part.verdict == Verdict::Pass, part.explored && part.explored->schedules == 0);
  });
  TestResult whole = *last;
  const auto end = whole.verdict == Verdict::Pass ? parts.end() : last;
  for (const TestResult& part : std::span(parts.begin(), end)) {
    if (&part != &*last && whole.explored && part.explored) {
      whole.steps += part.steps;
      whole.explored->schedules += part.explored->schedules;
      whole.explored->cut_off += part.explored->cut_off;
      whole.explored->seconds += part.explored->seconds;
      whole.explored->is_out_of_time |= part.explored->is_out_of_time;
    }
  }
  if (parts.size() > 1 && whole.verdict == Verdict::Pass) {
    state_bound(whole, {});
  }
  return whole;
}

void add_reach(const Json& own, Result& result) {
  for (std::size_t at = 0; at < result.sites.size(); ++at) {
    result.sites[at].is_reached |= own.at("sites").at(at).at("is_reached").get<bool>();
    result.sites[at].is_judged &= own.at("sites").at(at).at("is_judged").get<bool>();
  }
  for (std::size_t at = 0; at < result.coverage.size(); ++at) {
    move::FileCoverage& file = result.coverage[at];
    const move::FileCoverage part = own.at("coverage").at(at);
    for (const auto& [line, has_run] : part.lines) {
      file.lines[line] |= has_run;
    }
    for (std::size_t function = 0; function < file.functions.size(); ++function) {
      file.functions[function].has_run |= part.functions.at(function).has_run;
    }
  }
}

}  // namespace

shard::Handover hand_over(Result& result) {
  Json names = Json::array();
  Json tests = Json::array();
  for (const TestResult& test : result.tests) {
    if (!test.is_elsewhere) {
      tests.push_back({names.size(), test});
    }
    names.push_back(test.name);
  }
  std::erase_if(result.tests, [](const TestResult& test) { return test.is_elsewhere; });
  return {{{"tests", std::move(names)}},
          {{"tests", std::move(tests)},
           {"sites", std::exchange(result.sites, {})},
           {"coverage", std::exchange(result.coverage, {})},
           {"findings", result.findings},
           {"passed_over", result.passed_over},
           {"seconds", result.seconds}}};
}

Result merge(std::span<const shard::Handover> shards, const fs::path& schedule_folder) {
  const shard::Handover& first = shards.front();
  Result result{.coverage = first.own.at("coverage"),
                .sites = first.own.at("sites"),
                .findings = unite(shards, "findings"),
                .passed_over = unite(shards, "passed_over"),
                .seconds = shard::sum<double>(shards, "seconds")};
  for (const auto& parts :
       gather(shards, "tests", first.common.at("tests").size(), shards.size())) {
    save_schedule(result.tests.emplace_back(join(parts)), {.schedule_folder = schedule_folder});
  }
  for (const shard::Handover& shard : shards) {
    add_reach(shard.own, result);
  }
  return result;
}

}  // namespace assay::test
