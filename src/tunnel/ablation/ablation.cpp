#include "tunnel/ablation/ablation.h"

#include "base/text.h"
#include "mutate/mutate.h"
#include "tunnel/ablation/statistics.h"
#include "tunnel/ablation/subject.h"
#include "tunnel/graph/load.h"

namespace assay::tunnel {
namespace {

using report::Level;

void record(const mutate::Judgement& judgement, AblatedUnit& unit) {
  using mutate::Status;
  unit.need = judgement.status == Status::Killed      ? Need::Needed
              : judgement.status == Status::Survived  ? Need::Purposeless
              : judgement.status == Status::Uncovered ? Need::NotReached
                                                      : Need::Undetermined;
  unit.reason = judgement.reason;
  unit.runs = static_cast<unsigned>(judgement.killers.size());
  unit.failures = static_cast<unsigned>(std::ranges::count(judgement.killers, "fail"));
}

void add_findings(const fs::path& project, Ablation& result) {
  for (const AblatedUnit& unit : result.units) {
    if (unit.need == Need::Purposeless) {
      result.findings.push_back(
          {"purposeless",
           Level::Warning,
           fmt::format("{} is purposeless under this load: it runs, but {} passed without it",
                       unit.id, count_of(unit.runs, "run")),
           unit.place,
           {},
           "test what it is for, or remove it"});
    } else if (unit.need == Need::NotReached) {
      result.findings.push_back({.rule = "not-reached",
                                 .level = Level::Warning,
                                 .message = fmt::format("the command does not reach {}", unit.id),
                                 .place = unit.place,
                                 .is_in_summary = true});
    } else if (unit.need == Need::Undetermined && result.baseline_failures == 0) {
      result.findings.push_back({"undetermined", Level::Note,
                                 fmt::format("{} is undetermined: {}", unit.id, unit.reason),
                                 unit.place});
    }
  }
  if (result.baseline_failures == 0 &&
      std::ranges::all_of(result.units, [](auto& unit) { return unit.need >= Need::NotReached; })) {
    result.findings.push_back(
        {.rule = "no-evidence",
         .message = "no function was shown to be either needed or purposeless",
         .place = {project},
         .next_step = "see that the command builds and tests the folder that it runs in"});
  }
}

}  // namespace

Ablation ablate(const fs::path& project, const Options& options, const AblationOptions& ablation) {
  Survey survey = survey_sources(project, options.settings);
  std::erase_if(survey.files, [&](const fs::path& file) {
    return source::is_test_file(file.lexically_relative(project).native());
  });
  Ablation result{.alpha = options.alpha.value_or(default_alpha),
                  .margin = ablation.margin,
                  .passed_over = std::move(survey.passed_over)};
  result.baseline_runs = ablation.runs.value_or(runs_needed(result.alpha, result.margin));
  const auto open = [&](const fs::path&, Workers& workers) {
    source::Project read = source::read_project(project, survey.files, workers);
    for (const source::Gap& gap : read.coverage.unreadable) {
      result.passed_over.push_back({gap.place.file, gap.text});
    }
    return std::make_unique<AblationSubject>(std::move(read), options, ablation, workers, result);
  };
  const mutate::Result mutated = mutate::run_mutants(
      {&project, 1}, open,
      {.settings = options.settings, .use_cache = options.use_cache, .activity = "ablate"});
  for (const mutate::Mutant& mutant : mutated.mutants) {
    record(mutant.judgement, result.units[mutant.unit]);
  }
  add_findings(project, result);
  return result;
}

}  // namespace assay::tunnel
