#include "mine/merge.h"

#include "mine/groundwork.h"
#include "mutate/merge.h"
#include "test/stored.h"

// NOLINTBEGIN(misc-use-internal-linkage)
namespace assay::p {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Strategy, kind, depth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bounds, unfair_steps, fair_steps, temperature, fails_at_bound)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Search, strategy, bounds, schedules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Choice, search, filter, prefix, foreign, main, module)
}  // namespace assay::p

namespace assay::mine {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, verdict, reason, place, schedules, is_near, test,
                                   counterexample)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, name, spec, code, declarations, words, formula,
                                   origin, place, repairs, is_classic, is_liveness, outcome)
// NOLINTEND(misc-use-internal-linkage)

using shard::Json;

shard::Handover hand_over(Result& result, const Options& options) {
  Groundwork& work = *result.groundwork;
  const shard::Handover trial = hand_over(work.result.ranking.trial, {});
  Json names = Json::array();
  Json candidates = Json::array();
  for (const Candidate& candidate : work.candidates) {
    if (options.shard.value_or(shard::Shard{}).owns(names.size())) {
      candidates.push_back({names.size(), candidate});
    }
    names.push_back(candidate.spec);
  }
  const settings::Settings& settings = options.settings;
  return {{{"project", work.model->project().path},
           {"sources", shard::store_sources(work.model->program().sources)},
           {"choice", options.choice},
           {"seed", std::to_string(settings.seed.value_or(0))},
           {"timeout", settings.timeout},
           {"memory", settings.memory},
           {"top", options.most_shown},
           {"is_given", work.is_given},
           {"candidates", std::move(names)},
           {"mutants", trial.common}},
          {{"candidates", std::move(candidates)},
           {"mutants", trial.own},
           {"near", work.near},
           {"stages", work.result.stages},
           {"findings", work.result.findings},
           {"failures", work.failures.findings},
           {"seen", work.failures.seen},
           {"seconds", result.seconds}}};
}

Result merge(std::span<const shard::Handover> shards, std::optional<unsigned> jobs) {
  const auto& [common, first] = shards.front();
  Options options{
      .settings = {.jobs = jobs, .seed = std::stoull(common.at("seed").get<std::string>())},
      .choice = common.at("choice"),
      .most_shown = common.at("top")};
  common.at("timeout").get_to(options.settings.timeout);
  common.at("memory").get_to(options.settings.memory);
  Groundwork work{.model = std::make_shared<const p::Model>(
                      common.at("project").get<fs::path>(), options.choice, options.settings,
                      shard::load_sources(common.at("sources"))),
                  .is_given = common.at("is_given"),
                  .near = first.at("near"),
                  .failures = {unite(shards, "failures"), unite(shards, "seen")},
                  .result = {.findings = unite(shards, "findings"),
                             .stages = first.at("stages"),
                             .seconds = shard::sum<double>(shards, "seconds")}};
  for (const auto& parts : gather(shards, "candidates", common.at("candidates").size())) {
    work.candidates.push_back(*parts[0]);
  }
  std::vector<shard::Handover> trials;
  for (const shard::Handover& shard : shards) {
    trials.push_back({shard.common.at("mutants"), shard.own.at("mutants")});
  }
  mutate::Options unused;
  work.result.ranking.trial = mutate::merge(trials, unused);
  return complete(std::move(work), options);
}

}  // namespace assay::mine
