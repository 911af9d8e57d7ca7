#include "verify/verify.h"

#include <algorithm>

#include <cassert>
#include <chrono>
#include <deque>
#include <map>
#include <set>

#include "base/budget.h"
#include "verify/certificates.h"
#include "verify/division.h"
#include "verify/encoding.h"
#include "verify/grading.h"
#include "verify/history.h"
#include "verify/judge.h"
#include "verify/schedule.h"
#include "verify/suggest/suggest.h"

namespace assay::verify {
namespace {

/// The provers of a run, and the tasks that they have planned.
class Plan {
 public:
  Plan(std::span<const ProofFile> files, Context& context, Pins& pins)
      : context_(context), pins_(pins) {
    for (const Language& language : languages()) {
      std::vector<fs::path> paths;
      for (const ProofFile& file : files) {
        if (file.language == &language) {
          attempt(language, std::span(&file.path, 1), [&] {
            require_moderate_size(file.path);
            read_head(file.path, 1);
            paths.push_back(file.path);
          });
        }
      }
      if (!paths.empty()) {
        attempt(language, paths, [&] { add_language(language, paths); });
      }
    }
  }

  std::span<Task> tasks() { return tasks_; }
  /// One for each task.
  std::deque<Unit>& units() { return units_; }

 private:
  template <typename Step>
  void attempt(const Language& language, std::span<const fs::path> paths, const Step& step) {
    try {
      step();
    } catch (const std::exception& error) {
      if (!context_.options().keep_going) {
        throw;
      }
      for (const fs::path& path : paths) {
        const Problem obstacle{
            .verdict = Verdict::Unknown, .rule = "cannot-run", .message = error.what()};
        const Unit& unit = units_.emplace_back(Unit{.path = path, .obstacle = obstacle});
        tasks_.push_back({.language = &language, .unit = &unit});
      }
    }
  }

  void add_language(const Language& language, std::span<const fs::path> paths) {
    context_.take_fingerprinted();
    Prover& prover = *provers_.emplace_back(language.make_prover(context_));
    const std::span<const Unit> units = prover.plan(paths);
    const bool keeps_pins = pins_.hold_for(context_.take_fingerprinted());
    const std::size_t first = tasks_.size();
    tasks_.resize(first + units.size());
    for (std::size_t index = 0; index < units.size(); ++index) {
      Task& task = tasks_[first + index];
      task.language = &language;
      task.prover = &prover;
      task.id = {index};
      task.may_be_stored = keeps_pins;
      task.unit = &units_.emplace_back(units[index]);
      for (const UnitId import : units[index].imports) {
        task.imports.push_back(first + import.index);
        tasks_[first + import.index].importers.push_back(first + index);
      }
    }
  }

  Context& context_;
  Pins& pins_;
  std::vector<std::unique_ptr<Prover>> provers_;
  /// Copies, since a challenge changes them, and a search for tactics adds to a prover's own.
  std::deque<Unit> units_;
  std::vector<Task> tasks_;
};

/// The allowances in force for each folder, read before any prover runs so that a faulty settings
/// file costs no time.
class Allowances {
 public:
  Allowances(std::span<const ProofFile> files, const Options& options) : all_(options.allowances) {
    for (const ProofFile& file : files) {
      const auto [known, is_new] =
          by_folder_.try_emplace(file.path.parent_path(), options.allowances);
      if (!is_new || !options.reads_project_allowances) {
        continue;
      }
      for (const settings::Allowance& allowance : settings::project_allowances(known->first)) {
        known->second.push_back(allowance);
        if (std::ranges::count(all_, allowance.place, &settings::Allowance::place) == 0) {
          all_.push_back(allowance);
        }
      }
    }
  }

  const std::vector<settings::Allowance>& all() const { return all_; }
  std::span<const settings::Allowance> of(const fs::path& file) const {
    return by_folder_.at(file.parent_path());
  }

 private:
  std::vector<settings::Allowance> all_;
  std::map<fs::path, std::vector<settings::Allowance>> by_folder_;
};

/// The groups in which a file that was asked for may have a claim.
std::set<std::size_t> with_claims(std::span<const Task> tasks,
                                  std::span<const std::size_t> groups) {
  std::set<std::size_t> found;
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    const Task& task = tasks[index];
    if (task.unit->requested &&
        (!task.is_own || (task.entry && may_have_claims(task.entry->checked)))) {
      found.insert(groups[index]);
    }
  }
  return found;
}

void run_within_budget(std::span<Task> tasks, Context& context) {
  try {
    run_tasks(tasks, context);
  } catch (const OutOfBudget&) {
    for (Task& task : tasks) {
      if (!task.entry) {
        task.entry =
            CacheEntry{failure({.rule = budget_rule,
                                .message = "the budget ran out before this file was checked",
                                .next_step = budget_next_step})};
      }
    }
  }
}

}  // namespace

Result verify(Discovery discovery, const Options& options, shard::Shard shard) {
  assert(!discovery.files.empty());
  const auto start = std::chrono::steady_clock::now();
  const std::optional<Challenge> challenge = read_challenge(options);
  const bool challenge_was_asked_for = challenge && add_challenge(*challenge, discovery);
  const Allowances allowances(discovery.files,
                              challenge ? Options{.reads_project_allowances = false} : options);
  Context context(options);
  require_certificates_usable(discovery.files, options);
  Pins pins(context.store());
  Plan plan(discovery.files, context, pins);
  const std::span<Task> tasks = plan.tasks();
  Suggester suggester(tasks, context);
  const Task* challenge_task = challenge ? &plan_grading(*challenge, challenge_was_asked_for, tasks,
                                                         plan.units(), discovery.passed_over)
                                         : nullptr;
  divide(tasks, shard, challenge_task);
  run_within_budget(tasks, context);
  if (challenge_task != nullptr) {
    require_fit_challenge(*challenge_task);
  }

  Result result{.min_trust = options.min_trust,
                .cross_checked = options.cross_check,
                .passed_over = std::move(discovery.passed_over),
                .allowances = allowances.all()};
  const std::vector<std::size_t> groups = groups_of(tasks);
  const std::set<std::size_t> claiming = with_claims(tasks, groups);
  std::vector<store::Sample> samples;
  result.files.reserve(discovery.files.size());
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    Task& task = tasks[index];
    assert(task.entry || !task.is_needed);
    if (task.unit->requested && !task.is_own) {
      result.elsewhere.push_back(task.unit->path);
    } else if (task.unit->requested && task.entry) {
      FileResult& file =
          result.files.emplace_back(FileResult{.path = task.unit->path,
                                               .language = task.language,
                                               .project = task.unit->project,
                                               .group = groups[index],
                                               .checked = std::move(task.entry->checked),
                                               .from_cache = task.from_cache,
                                               .seconds = task.seconds});
      explain_encoding(file.path, file.checked);
      if (!pins.hold_for(file.checked.confirmed_by) || !task.may_be_stored) {
        file.checked.trust = trust_not_proved;
      }
      judge_file(file, allowances.of(file.path),
                 claiming.contains(file.group) || (discovery.is_partial && !file.project.empty()));
      add_samples(file, task.memory, samples);
      suggester.suggest(task, file);
    }
  }
  std::string digests;
  for (const Task& task : tasks) {
    digests += task.unit->digest;
  }
  result.sources = digest_bytes(digests);
  context.store().record(samples);
  result.broken_pins = pins.broken();
  assert(challenge || result.files.size() + result.elsewhere.size() == discovery.files.size());
  if (challenge) {
    result.challenge = challenge->file;
    result.allowances = allowances_under(*challenge, result.files);
  }
  std::ranges::sort(result.files, {}, &FileResult::path);
  judge_run(result);
  result.cache_trouble = options.use_cache ? context.store().trouble() : "";
  result.seconds = process::Seconds(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace assay::verify
