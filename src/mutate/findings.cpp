#include "mutate/findings.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "mutate/acceptance.h"

namespace assay::mutate {
namespace {

using report::Finding;
using report::Level;

Finding survivor_finding(const Mutant& mutant, const Options& options) {
  Wording wording = mutant.wording;
  if (wording.meaning.empty()) {
    wording.meaning =
        fmt::format("no {} notices when {} in {}", options.against_specs ? "spec" : "test",
                    describe(mutant), mutant.function);
    wording.next_step =
        fmt::format("write a {} that fails on it", options.against_specs ? "condition" : "test");
  }
  return {.rule = "mutant-survived",
          .level = Level::Warning,
          .message = std::move(wording.meaning),
          .place = mutant.span.place(),
          .evidence = mutant.difference.empty()
                          ? std::vector<report::Evidence>()
                          : std::vector<report::Evidence>{{mutant.difference}},
          .next_step =
              fmt::format("{}, or accept it with {}", wording.next_step, acceptance_of(mutant)),
          .is_in_summary = true};
}

void add_gaps(std::span<const Mutant> function, const Options& options,
              std::vector<Finding>& findings) {
  const Tally tally = tally_of(function);
  const auto first = [&](Status status) -> const Mutant& {
    return *std::ranges::find_if(function, [&](const Mutant& one) { return one.is(status); });
  };
  if (const std::size_t count = tally.of(Status::Uncovered); count > 0) {
    findings.push_back({.rule = "mutant-uncovered",
                        .level = Level::Warning,
                        .message = fmt::format("no {} {} of {}",
                                               options.against_specs ? "spec sees" : "test reaches",
                                               count_of(count, "mutant"), function[0].function),
                        .place = first(Status::Uncovered).span.place(),
                        .is_in_summary = true});
  }
  if (const std::size_t count = tally.of(Status::Unknown); count > 0) {
    findings.push_back(
        {.rule = "mutant-unknown",
         .level = Level::Warning,
         .message = fmt::format("{} of {} could not be judged: {}", count_of(count, "mutant"),
                                function[0].function, first(Status::Unknown).judgement.reason),
         .place = first(Status::Unknown).span.place(),
         .is_in_summary = true});
  }
}

Finding tests_written(std::span<const Mutant> mutants) {
  std::set<std::string_view> tests;
  std::size_t killed = 0;
  for (const Mutant& mutant : mutants) {
    if (!mutant.killing_test.empty()) {
      tests.insert(mutant.killing_test);
      ++killed;
    }
  }
  return {
      .rule = "tests-written",
      .level = Level::Note,
      .message = fmt::format("wrote {}, to kill {} of the {} that were missed. They record what "
                             "the code does, which may not be what was meant",
                             count_of(tests.size(), "test"), killed,
                             count_of(tally_of(mutants).missed(), "mutant")),
      .next_step = "check each expected value, and apply the file with `patch -p1` in the package"};
}

void add_verdict(const Result& result, const Options& options, std::vector<Finding>& findings) {
  const Tally tally = tally_of(result.mutants);
  const Place place{result.mutants.front().span.source->file()};
  if (!tally.score()) {
    findings.push_back({"no-score", Level::Error,
                        fmt::format("there is no score: of the mutants, {} do not compile, {} are "
                                    "equivalent and {} could not be judged",
                                    tally.of(Status::Invalid), tally.of(Status::Equivalent),
                                    tally.of(Status::Unknown)),
                        place});
  } else if (options.min_score && tally.assured_score().value_or(1) < *options.min_score) {
    findings.push_back(
        {"low-score", Level::Error,
         fmt::format("the score is {}{}, below the --min-score of {}",
                     as_percentage(tally.assured_score()),
                     tally.assured_score() == tally.score()
                         ? ""
                         : " with unknown mutants as not killed and without accepted ones",
                     as_percentage(options.min_score)),
         place});
  }
}

}  // namespace

std::vector<std::span<const Mutant>> by_function(std::span<const Mutant> mutants) {
  std::vector<std::span<const Mutant>> groups;
  for (auto first = mutants.begin(); first != mutants.end(); first += groups.back().size()) {
    groups.emplace_back(first, std::find_if(first, mutants.end(), [&](const Mutant& one) {
                          return one.unit != first->unit || one.span.source != first->span.source;
                        }));
  }
  return groups;
}

std::vector<const Mutant*> ranked_survivors(std::span<const Mutant> mutants) {
  std::vector<const Mutant*> survivors;
  for (const Mutant& mutant : mutants) {
    if (mutant.is(Status::Survived) && !mutant.is_accepted) {
      survivors.push_back(&mutant);
    }
  }
  std::ranges::stable_sort(survivors, std::greater(), &Mutant::weight);
  std::set<std::pair<const Source*, int>> lines;
  std::vector<const Mutant*> firsts;
  std::vector<const Mutant*> others;
  for (const Mutant* mutant : survivors) {
    (lines.emplace(mutant->span.source, mutant->span.place().line).second ? firsts : others)
        .push_back(mutant);
  }
  firsts.insert(firsts.end(), others.begin(), others.end());
  return firsts;
}

std::string in_brief(std::string_view text) {
  constexpr std::size_t longest = 60;
  return shorten(fmt::format("{}", fmt::join(split(text.substr(0, 1000)), " ")), longest);
}

std::string describe(const Mutant& mutant) {
  return mutant.operator_name.starts_with("delete") || trim(mutant.replacement).empty()
             ? fmt::format("`{}` is deleted", in_brief(mutant.span.text()))
             : fmt::format("`{}` becomes `{}`", in_brief(mutant.span.text()),
                           in_brief(mutant.replacement));
}

std::vector<Finding> findings_of(const Result& result, const Options& options) {
  std::vector<Finding> findings = result.findings;
  if (options.only_generates || result.mutants.empty()) {
    return findings;
  }
  for (const Mutant& mutant : result.mutants) {
    if (mutant.is_disputed) {
      findings.push_back(
          {"not-confirmed", Level::Warning,
           fmt::format("this mutant survives in assay's own run, but by the command it is {}",
                       name_of(mutant.judgement.status)),
           mutant.span.place()});
    }
  }
  if (!options.shard) {
    add_verdict(result, options, findings);
  }
  if (options.writes_tests) {
    findings.push_back(tests_written(result.mutants));
  }
  for (const Mutant* mutant : ranked_survivors(result.mutants)) {
    findings.push_back(survivor_finding(*mutant, options));
  }
  for (const std::span<const Mutant> function : by_function(result.mutants)) {
    add_gaps(function, options, findings);
  }
  return findings;
}

}  // namespace assay::mutate
