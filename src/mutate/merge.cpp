#include "mutate/merge.h"

#include "base/digest.h"
#include "mutate/acceptance.h"
#include "shard/handover.h"

namespace assay::mutate {

// NOLINTBEGIN(misc-use-internal-linkage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judgement, status, killers, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Wording, meaning, next_step, comment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mutant, replacement, operator_name, unit, function, weight,
                                   judgement, is_disputed, occurrence, difference, killing_test,
                                   wording)
// NOLINTEND(misc-use-internal-linkage)

namespace {

using shard::Json;

void accept(Result& result, std::vector<report::Finding>& findings) {
  const std::vector<std::string_view> operators(result.operators.begin(), result.operators.end());
  apply_acceptances(result.mutants, operators, findings);
}

Mutant load_mutant(const Json& stored, const std::deque<Source>& sources) {
  Mutant mutant = stored;
  const Json& span = stored.at("span");
  mutant.span = {&sources.at(span.at(0)), span.at(1), span.at(2)};
  if (mutant.span.begin > mutant.span.end || mutant.span.end > mutant.span.source->text().size()) {
    throw Error("a shard holds a mutant that lies outside {}", mutant.span.source->file());
  }
  return mutant;
}

}  // namespace

shard::Handover hand_over(Result& result, const Options& options) {
  std::map<const Source*, std::size_t> numbers;
  for (const Source& source : result.sources) {
    numbers.emplace(&source, numbers.size());
  }
  Json mutants = Json::array();
  std::string all;
  for (const Mutant& mutant : result.mutants) {
    const Json span{numbers.at(mutant.span.source), mutant.span.begin, mutant.span.end};
    all += span.dump() + mutant.operator_name;
    if (!mutant.is_elsewhere) {
      Json stored = mutant;
      stored["span"] = span;
      mutants.push_back({&mutant - result.mutants.data(), std::move(stored)});
    }
  }
  Json subjects = Json::array();
  for (const Score& score : result.scores) {
    subjects.push_back({{"path", score.path}, {"mutants", score.tally.total()}});
  }
  shard::Handover handover{{{"mutants", {result.mutants.size(), digest_bytes(all)}},
                            {"home", result.home},
                            {"sources", shard::store_sources(result.sources)},
                            {"subjects", std::move(subjects)},
                            {"checks", result.checks},
                            {"operators", result.operators},
                            {"against_specs", options.against_specs},
                            {"matrix", options.matrix},
                            {"min_score", options.min_score},
                            {"top", options.most_shown}},
                           {{"mutants", std::move(mutants)},
                            {"findings", result.findings},
                            {"passed_over", result.passed_over},
                            {"recalled", result.recalled},
                            {"seconds", result.seconds}}};
  // Only the merge can tell whether a comment is stale.
  std::vector<report::Finding> unsure;
  accept(result, unsure);
  std::erase_if(result.mutants, [](const Mutant& one) { return one.is_elsewhere; });
  return handover;
}

Result merge(std::span<const shard::Handover> shards, Options& options) {
  const Json& common = shards.front().common;
  options.against_specs = common.at("against_specs");
  options.matrix = common.at("matrix");
  options.most_shown = common.at("top");
  if (!options.min_score) {
    common.at("min_score").get_to(options.min_score);
  }
  Result result{.home = common.at("home"),
                .sources = shard::load_sources(common.at("sources")),
                .checks = common.at("checks"),
                .operators = common.at("operators"),
                .findings = unite(shards, "findings"),
                .passed_over = unite(shards, "passed_over"),
                .recalled = shard::sum<std::size_t>(shards, "recalled"),
                .seconds = shard::sum<double>(shards, "seconds")};
  for (const auto& parts : gather(shards, "mutants", common.at("mutants").at(0))) {
    result.mutants.push_back(load_mutant(*parts[0], result.sources));
  }
  std::span<const Mutant> rest = result.mutants;
  for (const Json& subject : common.at("subjects")) {
    const std::size_t count = std::min(subject.at("mutants").get<std::size_t>(), rest.size());
    result.scores.push_back({subject.at("path"), tally_of(rest.first(count))});
    rest = rest.subspan(count);
  }
  accept(result, result.findings);
  return result;
}

}  // namespace assay::mutate
