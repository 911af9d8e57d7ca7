#include "tunnel/ablation/subject.h"

#include <csignal>

#include "base/error.h"
#include "base/text.h"
#include "mutate/command_runs.h"
#include "tunnel/ablation/statistics.h"

namespace assay::tunnel {
namespace {

using mutate::Judgement;
using mutate::Status;
using process::Outcome;
using source::Stub;

/// An abort or a fault is how many tests fail. A limit, a kill from outside or a program that could
/// not start says nothing of the code.
bool has_failed(const Outcome& outcome) {
  if (outcome.ending == process::Ending::Signalled) {
    return outcome.code != SIGKILL && outcome.code != SIGTERM;
  }
  constexpr std::array silent{0, 126, 127, 128 + SIGKILL, 128 + SIGTERM};
  return outcome.exited() && std::ranges::count(silent, outcome.code) == 0;
}

bool met_limit(const Outcome& outcome) {
  return !outcome.exited() && outcome.ending != process::Ending::Signalled;
}

}  // namespace

AblationSubject::AblationSubject(source::Project project, const Options& options,
                                 const AblationOptions& ablation, Workers& workers,
                                 Ablation& result)
    : project_(std::move(project)),
      options_(options),
      ablation_(ablation),
      workers_(workers),
      result_(result),
      rig_(project_.root, options.settings, ablation) {
  for (const source::File& file : project_.files) {
    const std::vector<std::string> ids = function_ids(file);
    const Source* text = nullptr;
    for (std::size_t at = 0; at < ids.size(); ++at) {
      const source::Function& function = file.facts.functions[at];
      // Without `main`, a test program would pass by running nothing.
      if (function.is_test || function.name == "main" || !contains(ids[at], ablation.filter)) {
        continue;
      }
      text = text != nullptr ? text : &sources_.emplace_back(project_.root / file.path);
      units_.push_back({ids[at], {text, function.body_begin, function.body_end}});
      targets_.push_back({file.language.value_or(source::Language::C), &function});
      result.units.push_back({ids[at], {text->file(), function.at.line, function.at.column}});
    }
  }
  if (units_.empty()) {
    throw Error(
        "found no function to ablate in {}{}", project_.root.string(),
        ablation.filter.empty() ? ", other than tests and `main`" : " that --filter selects");
  }
}

std::string AblationSubject::body_of(std::size_t unit, Stub stub) const {
  return stubbed_body(stub, targets_[unit].language, *targets_[unit].function,
                      units_[unit].body.source->text());
}

std::vector<mutate::Mutant> AblationSubject::mutants_of(std::size_t unit) const {
  return {{.span = units_[unit].body,
           .replacement = body_of(unit, Stub::Default),
           .operator_name = "ablate",
           .unit = unit,
           .function = units_[unit].name}};
}

fs::path AblationSubject::copy_into(const fs::path& scratch) const {
  rig_.tree().make(scratch);
  return scratch;
}

std::vector<std::string> AblationSubject::run_baseline(std::span<const mutate::Mutant>) {
  std::vector<Outcome> outcomes(result_.baseline_runs);
  outcomes[0] = rig_.warm_up();
  if (!met_limit(outcomes[0])) {
    workers_.for_each(outcomes.size() - 1, [&](std::size_t at) {
      outcomes[at + 1] = rig_.run(static_cast<unsigned>(at + 2), nullptr);
    });
  }
  const std::string command = fmt::format("{}", fmt::join(ablation_.command, " "));
  const auto failed = std::ranges::find_if_not(outcomes, &Outcome::succeeded);
  if (met_limit(outcomes[0]) || std::ranges::none_of(outcomes, &Outcome::succeeded)) {
    throw Error("the baseline fails: on an unchanged copy, in the sandbox, `{}` {}\n{}", command,
                describe(*failed, rig_.limits()), mutate::tail_of(*failed, 20));
  }
  if (failed != outcomes.end()) {
    result_.baseline_failures =
        static_cast<unsigned>(std::ranges::count(outcomes, false, &Outcome::succeeded));
    result_.findings.push_back(
        {.rule = "flaky-baseline",
         .message =
             fmt::format("the tests are flaky: on unchanged code, `{}` failed {} of {}", command,
                         result_.baseline_failures, count_of(outcomes.size(), "run")),
         .place = {project_.root},
         .evidence = {{mutate::tail_of(*failed, 10)}},
         .next_step = "mend or leave out the flaky tests; until then a failure shows nothing"});
  }
  rig_.limits().time = mutate::patience_after(
      std::ranges::max(outcomes, {}, &Outcome::elapsed).elapsed, options_.settings);
  return {command};
}

mutate::Judge AblationSubject::make_judge(mutate::Memo& memo) {
  const Digest key = digest_parts(
      {folder().native(), digest(), rig_.description(),
       mutate::fingerprints_in(fmt::format("{}", fmt::join(ablation_.command, " ")), memo),
       fmt::format("{} {} {}", result_.baseline_runs, result_.alpha, result_.margin)});
  return [this, key, &memo](const mutate::Mutant& mutant) {
    if (result_.baseline_failures > 0) {
      return Judgement{.reason = "the baseline is flaky"};
    }
    return memo.recall(key + mutant.function + digest_bytes(mutant.span.source->text()),
                       [&] { return judge(mutant.unit); });
  };
}

Outcome AblationSubject::run(std::size_t unit, Stub stub, unsigned trial) {
  const Span body = units_[unit].body;
  const Rig::Edit edit{body.source->file(),
                       mutate::Mutant{body, body_of(unit, stub)}.mutated_file()};
  return rig_.run(trial, &edit);
}

Judgement AblationSubject::judge(std::size_t unit) {
  const Outcome trapped = run(unit, Stub::Trap, 1);
  if (trapped.succeeded()) {
    return {Status::Uncovered};
  }
  if (met_limit(trapped)) {
    return {.reason =
                fmt::format("with a trap in it, the command {}", describe(trapped, rig_.limits()))};
  }
  if (is_already_default(targets_[unit].language, *targets_[unit].function,
                         units_[unit].body.source->text())) {
    return {.reason = "its body is already the default"};
  }
  if (const Outcome control = run(unit, Stub::Control, 1); !control.succeeded()) {
    return {.reason = fmt::format(
                "it has no default that builds: with a stub that never runs, the command {}\n{}",
                describe(control, rig_.limits()), mutate::tail_of(control, 5))};
  }
  return judge_reached(unit);
}

Judgement AblationSubject::judge_reached(std::size_t unit) {
  Judgement judgement;
  const unsigned runs = result_.baseline_runs;
  unsigned failures = 0;
  for (unsigned trial = 1; trial <= runs; ++trial) {
    const Outcome outcome = run(unit, Stub::Default, trial);
    if (!outcome.succeeded() && !has_failed(outcome)) {
      return {.reason =
                  fmt::format("without it, the command {}", describe(outcome, rig_.limits()))};
    }
    judgement.killers.emplace_back(outcome.succeeded() ? "pass" : "fail");
    if (!outcome.succeeded() && ++failures == 1) {
      judgement.reason = mutate::tail_of(outcome, 5);
    }
  }
  if (p_value_of(failures) <= result_.alpha) {
    judgement.status = Status::Killed;
  } else if (failures == 0 &&
             failure_interval(0, runs, result_.alpha).high <= result_.margin + 1e-12) {
    judgement.status = Status::Survived;
  } else {
    judgement.reason =
        fmt::format("without it {} of {} failed, which settles nothing; raise --runs", failures,
                    count_of(runs, "run"));
  }
  return judgement;
}

}  // namespace assay::tunnel
