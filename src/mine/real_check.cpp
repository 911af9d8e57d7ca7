// `--engine p`. The real checker says only whether a run failed, so each thing that a candidate
// must reach gets a canary: a copy that fails there.
#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "lang/p/vacuity.h"
#include "mine/check.h"
#include "mine/reading.h"
#include "mine/tokens.h"
#include "process/scratch.h"
#include "test/languages.h"

namespace assay::mine {
namespace {

using Kind = p::Witness::Kind;

struct Trial {
  Candidate monitor;
  Candidate* owner = nullptr;
  /// Of a canary: the verdict if it does not fail.
  std::optional<Outcome> if_silent;
};

/// Each selected test's main machine and module.
std::vector<std::pair<std::string, std::string>> setups_of(const p::Model& model) {
  const p::Syntax& syntax = model.program().syntax;
  std::vector<std::pair<std::string, std::string>> setups;
  for (const p::Course& course : model.plan(1, 1).courses) {
    for (const p::TestSyntax& test : syntax.tests) {
      if (test.name.text() == model.program().tests[course.test].name) {
        setups.emplace_back(test.main.text(), test.module.span.text());
      }
    }
  }
  if (setups.empty()) {
    throw Error("--engine p needs a test without parameters; or give --main and --assert-in");
  }
  return setups;
}

std::string canary_code(const Candidate& candidate, const p::Witness& witness) {
  if (witness.kind <= Kind::Conjunct) {
    const Span site = witness.sites.front();
    constexpr std::array replacements{"assert false", "false", "true"};
    return std::string(candidate.code)
        .replace(site.begin, site.end - site.begin,
                 fmt::format("{}{}", replacements.at(static_cast<std::size_t>(witness.kind)),
                             site.text().ends_with('}') || site.text().ends_with(';') ? ";" : ""));
  }
  Tokens code(candidate.code);
  const std::size_t open = code.find(0, {"{"});
  if (witness.kind == Kind::Handler) {
    code.replace(open, code.size(),
                 fmt::format("{{ start state S {{ on {} do {{ assert false; }} }} }}",
                             code.in_one_line(3, open)));
  }
  for (std::size_t at = open; witness.kind == Kind::State && at < code.size(); ++at) {
    if (code[at] == "state" && code[at + 1] == witness.sites.front().text()) {
      const std::size_t entry = code.find(at + 3, {"entry"});
      const std::size_t parameter = code[entry + 1] == "(" ? code.partner(entry + 1) + 1 : entry;
      code.replace(
          at + 3, code.partner(at + 2),
          fmt::format("entry {} {{ assert false; }}", code.in_one_line(entry + 1, parameter)));
    }
  }
  return code.edited();
}

std::vector<Trial> trials_of(const p::Model& model, const Candidates& candidates) {
  const Ensemble ensemble(model, candidates);
  std::vector<Trial> trials;
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    Candidate& candidate = *candidates[at];
    const std::vector<p::Witness> witnesses =
        witnesses_of(*ensemble.monitors()[at], ensemble.program());
    candidate.outcome = {witnesses.empty() ? Verdict::Vacuous : Verdict::Holds, asserts_nothing,
                         candidate.place};
    trials.push_back({candidate, &candidate});
    for (const p::Witness& witness : witnesses) {
      const bool is_own = witness.span.source == ensemble.monitors()[at]->name.source;
      Trial canary{
          candidate, &candidate,
          Outcome{Verdict::Vacuous, witness.complaint, ensemble.relocated(witness.span.place())}};
      canary.monitor.code = is_own ? canary_code(candidate, witness) : "";
      rename(canary.monitor, fmt::format("Canary{}x", trials.size()));
      if (!is_own || Ensemble(model, {&canary.monitor}).fault()) {
        candidate.outcome = {Verdict::Inconclusive,
                             "the real `p` cannot be asked whether " + witness.complaint,
                             candidate.place};
      } else {
        trials.push_back(std::move(canary));
      }
    }
  }
  return trials;
}

void conclude(const Trial& trial, std::span<const test::TestResult> runs, Failures& failures,
              const Place& project) {
  Outcome& outcome = trial.owner->outcome;
  std::uint64_t schedules = 0;
  const test::TestResult* other = nullptr;
  for (const test::TestResult& run : runs) {
    schedules += run.explored ? run.explored->schedules : 0;
    const bool is_own = contains(run.reason, trial.monitor.spec + ".p:") ||
                        contains(run.reason, trial.monitor.spec + ' ') ||
                        contains(run.reason, trial.monitor.spec + '\'');
    if (run.verdict == test::Verdict::Fail && is_own) {
      if (!trial.if_silent) {
        outcome = {Verdict::Fails, run.reason, trial.owner->place, schedules};
      }
      return;
    }
    other = run.verdict == test::Verdict::Pass ? other : &run;
  }
  if (other != nullptr && failures.is_new(project, "real")) {
    failures.findings.push_back({.rule = "test-failed",
                                 .message = "apart from any candidate, " + other->reason,
                                 .place = project});
  }
  if (outcome.verdict != Verdict::Holds) {
    return;
  }
  outcome = other != nullptr
                ? Outcome{Verdict::Inconclusive, "apart from any candidate, " + other->reason,
                          outcome.place}
                : trial.if_silent.value_or(Outcome{Verdict::Holds,
                                                   fmt::format("`p check` found no violation in {}",
                                                               count_of(schedules, "schedule")),
                                                   outcome.place});
  outcome.schedules = schedules;
}

}  // namespace

void check_with_real_p(const p::Model& model, const Candidates& candidates,
                       const test::Options& options, Failures& failures) {
  const auto setups = setups_of(model);
  std::vector<Trial> trials = trials_of(model, candidates);
  Candidates monitors;
  std::ranges::transform(trials, std::back_inserter(monitors),
                         [](Trial& one) { return &one.monitor; });
  const std::vector<Source> sources = sources_of(monitors);

  const process::Scratch scratch;
  p::Project project = model.project();
  std::vector<test::TestResult> runs;
  for (std::size_t at = 0; at < trials.size(); ++at) {
    std::string text(sources[at].text());
    for (const auto& [main, module] : setups) {
      // No name starts another, since `p check` selects by prefix.
      runs.push_back({fmt::format("tcAssay{}x", runs.size())});
      text += fmt::format("test {} [main = {}]: assert {} in ({});\n", runs.back().name, main,
                          monitors[at]->spec, module);
    }
    write_file(project.sources.emplace_back(scratch.path() / (monitors[at]->spec + ".p")), text);
  }

  test::run_real_checker(project, options, runs);
  for (std::size_t at = 0; at < trials.size(); ++at) {
    conclude(trials[at], std::span(runs).subspan(at * setups.size(), setups.size()), failures,
             {project.path});
  }
}

}  // namespace assay::mine
