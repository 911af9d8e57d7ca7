#include "verify/merge.h"

#include <set>

#include "verify/judge.h"
#include "verify/stored.h"

// NOLINTBEGIN(misc-use-internal-linkage)
namespace assay::settings {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Allowance, axiom, place)
}  // namespace assay::settings

namespace assay::verify {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checked, claims, problems, goals, tactics, trust, tool,
                                   confirmed_by, certificates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileResult, path, project, group, checked, verdict, trust,
                                   counted, from_cache, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BrokenPin, prover, file, pinned, found)
// NOLINTEND(misc-use-internal-linkage)

using shard::Json;

shard::Handover hand_over(Result& result) {
  std::vector<fs::path> all = result.elsewhere;
  std::ranges::transform(result.files, std::back_inserter(all), &FileResult::path);
  std::ranges::sort(all);
  Json files = Json::array();
  for (const FileResult& file : result.files) {
    Json stored = file;
    stored["language"] = file.language->name;
    files.push_back({std::ranges::lower_bound(all, file.path) - all.begin(), std::move(stored)});
  }
  if (std::ranges::none_of(result.files, &FileResult::counted)) {
    result.verdict = Verdict::Unknown;
    result.trust = trust_not_proved;
  }
  // Under a challenge, they include those that this share has used.
  std::set<std::string> allowed;
  if (result.challenge.empty()) {
    std::ranges::transform(result.allowances, std::inserter(allowed, allowed.end()),
                           &settings::Allowance::axiom);
  }
  return {{{"files", all},
           {"sources", result.sources},
           {"allowed axioms", allowed},
           {"challenge", result.challenge},
           {"min_trust", result.min_trust},
           {"cross_checked", result.cross_checked}},
          {{"files", std::move(files)},
           {"passed_over", result.passed_over},
           {"allowances", result.allowances},
           {"broken_pins", result.broken_pins},
           {"cache_trouble", result.cache_trouble},
           {"seconds", result.seconds}}};
}

Result merge(std::span<const shard::Handover> shards) {
  const Json& common = shards.front().common;
  // What is passed over may be a build folder that only one checkout has.
  Result result{.min_trust = common.at("min_trust"),
                .cross_checked = common.at("cross_checked"),
                .broken_pins = unite(shards, "broken_pins"),
                .passed_over = unite(shards, "passed_over"),
                .allowances = unite(shards, "allowances"),
                .challenge = common.at("challenge"),
                .seconds = shard::sum<double>(shards, "seconds")};
  if (!result.challenge.empty()) {
    std::ranges::sort(result.allowances, {}, &settings::Allowance::axiom);
  }
  for (const shard::Handover& shard : shards) {
    result.cache_trouble =
        std::max(result.cache_trouble, shard.own.at("cache_trouble").get<std::string>());
  }
  std::set<std::size_t> claiming;
  for (const auto& parts : gather(shards, "files", common.at("files").size())) {
    FileResult& file = result.files.emplace_back(parts[0]->get<FileResult>());
    file.language = find_prover(parts[0]->at("language").get<std::string>()).language;
    if (may_have_claims(file.checked)) {
      claiming.insert(file.group);
    }
  }
  for (FileResult& file : result.files) {
    file.counted |= !claiming.contains(file.group);
  }
  judge_run(result);
  return result;
}

}  // namespace assay::verify
