#include "mutate/mutate.h"

#include <atomic>
#include <map>
#include <set>

#include "base/budget.h"
#include "base/interrupt.h"
#include "mutate/acceptance.h"
#include "mutate/command_judge.h"
#include "mutate/selection.h"
#include "report/progress.h"
#include "report/refusal.h"

namespace assay::mutate {
namespace {

using report::Level;

class Run {
 public:
  explicit Run(const Options& options)
      : options_(options),
        workers_(options.settings.jobs.value_or(available_cores())),
        memo_(options.use_cache && !options.exhaustive && !options.only_generates) {}

  Result over(std::span<const fs::path> paths, const OpenSubject& open) {
    const auto start = std::chrono::steady_clock::now();
    const Workers::Slot own(workers_);
    for (const fs::path& path : paths) {
      try {
        throw_if_interrupted();
        add(path, open(path, workers_), &path == &paths.back());
      } catch (const report::Refusal& refusal) {
        if (!options_.keep_going) {
          throw;
        }
        result_.findings.push_back(
            {.rule = "cannot-run",
             .message = fmt::format("mutate could not run: {}", refusal.what()),
             .place = refusal.findings().front().place});
      } catch (const OutOfBudget&) {
        note_cut(path);
      }
    }
    if (result_.mutants.empty()) {
      explain_emptiness(paths.front());
    }
    if (const std::string trouble = memo_.trouble(); !trouble.empty()) {
      result_.findings.push_back({"cache", Level::Note, trouble, {paths.front()}});
    }
    result_.operators.assign(options_.known_operators.begin(), options_.known_operators.end());
    // Which mutant a comment accepts depends on the others of its line.
    if (!options_.shard) {
      apply_acceptances(result_.mutants, options_.known_operators, result_.findings);
    }
    result_.recalled = memo_.recalled();
    result_.seconds = process::Seconds(std::chrono::steady_clock::now() - start).count();
    return std::move(result_);
  }

 private:
  void add(const fs::path& path, const std::unique_ptr<Subject>& subject, bool is_last) {
    for (const Unit& unit : subject ? subject->units() : std::span<const Unit>()) {
      names_.insert(unit.name);
    }
    if (is_last) {
      require_known(options_.selection.modules, options_.selection.functions, names_);
    }
    if (!subject) {
      result_.passed_over.push_back(
          {path, fmt::format("not mutated, since it has no {}",
                             options_.against_specs ? "specs" : "tests")});
      return;
    }
    std::vector<Mutant> mutants = select_mutants(*subject, options_, workers_);
    has_selected_ |= !mutants.empty();
    if (const auto percent = options_.selection.percent_dropped) {
      downsample(mutants, *subject, *percent, options_.settings.seed.value_or(0));
    }
    if (!mutants.empty()) {
      divide(mutants);
      Remarks remarks;
      try {
        judge(*subject, mutants);
        remarks = options_.only_generates ? Remarks() : subject->conclude(mutants);
      } catch (const OutOfBudget&) {
        note_cut(path);
        for (Mutant& mutant : mutants) {
          if (mutant.is(Status::Unknown) && mutant.judgement.reason.empty()) {
            mutant.judgement.reason = "the budget ran out";
          }
        }
        // With none judged there is no score to give.
        if (!tally_of(mutants).score()) {
          return;
        }
      }
      std::ranges::move(remarks.findings, std::back_inserter(result_.findings));
      result_.diff += remarks.diff;
      result_.scores.push_back({path, tally_of(mutants)});
      keep(std::move(mutants));
    }
  }

  void divide(std::span<Mutant> mutants) const {
    // A search for differing inputs takes a function's mutants together.
    std::size_t item = result_.mutants.size();
    for (std::size_t at = 0; options_.shard && at < mutants.size(); ++at) {
      item += at > 0 && (!options_.explains || mutants[at].unit != mutants[at - 1].unit) ? 1 : 0;
      mutants[at].is_elsewhere = !options_.shard->owns(item);
    }
  }

  void note_cut(const fs::path& path) {
    result_.findings.push_back({.rule = budget_rule,
                                .level = options_.min_score ? Level::Error : Level::Warning,
                                .message = "the budget ran out before these mutants were done",
                                .place = {path},
                                .next_step = budget_next_step});
  }

  void judge(Subject& subject, std::vector<Mutant>& mutants) {
    const Commands& commands = options_.commands;
    if (options_.only_generates) {
      if (options_.only_covered) {
        subject.run_baseline(mutants);
        std::erase_if(mutants, [&](const Mutant& one) { return !subject.is_covered(one); });
      }
      return;
    }
    std::vector<Mutant*> waiting;
    std::ranges::transform(mutants, std::back_inserter(waiting), [](Mutant& one) { return &one; });
    std::erase_if(waiting, [](const Mutant* one) { return one->is_elsewhere; });
    if (commands.run.empty() || commands.confirms) {
      std::ranges::move(subject.run_baseline(mutants), std::back_inserter(result_.checks));
      if (!subject.judge_together(waiting, memo_)) {
        judge_all(options_.activity, waiting, [&] { return subject.make_judge(memo_); });
      }
      std::erase_if(waiting, [](const Mutant* one) { return !one->is(Status::Survived); });
    }
    if (!commands.run.empty()) {
      const CommandJudge by_command(subject, options_, memo_);
      judge_all(commands.confirms ? "confirm" : options_.activity, waiting,
                [&] { return by_command.make_judge(); });
    }
    for (Mutant* mutant : waiting) {
      mutant->is_disputed = commands.confirms && !mutant->is(Status::Survived);
    }
  }

  void judge_all(std::string_view label, std::span<Mutant* const> mutants,
                 const std::function<Judge()>& make_judge) {
    report::Progress progress(std::string(label), mutants.size());
    std::atomic<std::size_t> next = 0;
    workers_.for_each(std::min<std::size_t>(workers_.count(), mutants.size()), [&](std::size_t) {
      const Judge own = make_judge();
      for (std::size_t at = next++; at < mutants.size(); at = next++) {
        throw_if_interrupted();
        mutants[at]->judgement = own(*mutants[at]);
        progress.advance();
      }
    });
  }

  /// The subject and its sources go, so that a tree of many needs the memory of only one.
  void keep(std::vector<Mutant> mutants) {
    std::map<const Source*, const Source*> copies;
    for (Mutant& mutant : mutants) {
      const Source*& copy = copies[mutant.span.source];
      copy = copy != nullptr ? copy : &result_.sources.emplace_back(*mutant.span.source);
      mutant.span.source = copy;
      mutant.expression = {};
      result_.mutants.push_back(std::move(mutant));
    }
  }

  void explain_emptiness(const fs::path& path) {
    const Selection& selection = options_.selection;
    if (names_.empty() && !result_.passed_over.empty() && !options_.keep_going) {
      throw Error("there is no score: no package here has {}",
                  options_.against_specs ? "specs" : "tests, or none that --filter selects");
    }
    if (selection.since && !has_selected_) {
      result_.findings.push_back(
          {"no-mutants",
           Level::Note,
           fmt::format("there is no score: no line that has mutants has changed since {}",
                       *selection.since),
           {path}});
    } else if (!options_.keep_going) {
      throw Error("there is no score, because there are no mutants: {}",
                  names_.empty() ? "there are no functions but those for tests"
                  : has_selected_ && selection.percent_dropped
                      ? "the selection, after downsampling, is empty"
                      : "what is selected holds only tests, skipped functions, or nothing that the "
                        "operators change");
    }
  }

  const Options& options_;
  Workers workers_;
  Memo memo_;
  std::set<std::string> names_;
  bool has_selected_ = false;
  Result result_;
};

}  // namespace

Result run_mutants(std::span<const fs::path> paths, const OpenSubject& open,
                   const Options& options) {
  return Run(options).over(paths, open);
}

}  // namespace assay::mutate
