// Goals are first proved just as Why3 would, with every premise. Only those that had a doubtful
// premise at hand are proved again, to learn from the unsat core whether they used it.
#include "verify/why3/proof.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <tuple>

#include "base/text.h"
#include "verify/vacuity.h"
#include "verify/why3/task.h"

namespace assay::verify::why3 {
namespace {

using process::Seconds;
using smt::Answer;

/// With the default limit for a file, each try at a goal has 3 s.
constexpr double tries_per_file = 100;
constexpr Seconds least_goal_time{1};
/// A precondition is probed for each function, and seldom found satisfiable among quantifiers.
constexpr double probe_share = 0.25;

/// A task that a solver found unsatisfiable.
struct Step {
  fs::path task;
  const Backend* backend = nullptr;
  Seconds elapsed{};
};

/// How the work on one goal stands.
struct Work {
  /// Empty for a function whose contract Why3 found nothing to prove about.
  fs::path task;
  Response whole;
  std::vector<Step> steps;
  bool vacuous = false;

  Seconds longest_step() const {
    return steps.empty() ? Seconds{} : std::ranges::max(steps, {}, &Step::elapsed).elapsed;
  }
};

using Name = std::tuple<std::string, std::string, int, int>;

Name name_of(const Goal& goal) { return {goal.module, goal.name, goal.line, goal.column}; }

Keys all_doubtful(const Standing& standing) {
  Keys keys = standing.assumed_premises;
  keys.insert(standing.unproved_premises.begin(), standing.unproved_premises.end());
  return keys;
}

class FileProof {
 public:
  FileProof(Context& context, const Installation& installation, std::deque<File>& files)
      : context_(context),
        backends_(installation.backends),
        files_(files),
        goals_(files.back().goals),
        workshop_(context, installation, files),
        goal_time_(std::max(least_goal_time, context.options().limits.time / tries_per_file)) {}

  Checked finish() && {
    auto written = workshop_.write_tasks({.backend = &backends_.front()});
    if (auto* problem = std::get_if<Problem>(&written)) {
      return failure(std::move(*problem));
    }
    for (TaskFile& task : std::get<std::vector<TaskFile>>(written)) {
      goals_.push_back(std::move(task.goal));
      work_.push_back({.task = std::move(task.path)});
    }
    add_silent_goals();
    standings_ = assess(files_);
    prove_whole();
    prove_split();
    find_used_premises();
    check_axioms();
    check_hypotheses();
    check_preconditions();
    return report();
  }

 private:
  Response put(const fs::path& task, const Backend& backend, Seconds time,
               const Question& question = {}) {
    if (workshop_.time_left() <= Seconds{}) {
      return {.detail = "the file's time was up before this goal was tried"};
    }
    return ask(context_.sandbox(), workshop_.solver(backend, time), read_file(task), question);
  }

  std::vector<TaskFile> tasks_or_none(const Order& order) {
    if (workshop_.time_left() <= Seconds{}) {
      return {};
    }
    auto written = workshop_.write_tasks(order);
    auto* tasks = std::get_if<std::vector<TaskFile>>(&written);
    return tasks != nullptr ? std::move(*tasks) : std::vector<TaskFile>{};
  }

  /// An endless loop marked `diverges` meets `ensures { false }` without any goal.
  void add_silent_goals() {
    std::set<std::pair<int, int>> stated;
    for (const Goal& goal : goals_) {
      stated.emplace(goal.line, goal.column);
    }
    for (const Module& module : files_.back().modules) {
      for (const Declaration& declaration : module.declarations) {
        for (const auto& [name, place, promises, guarded_body] : declaration.functions) {
          if (promises && !stated.contains({place.line, place.column})) {
            goals_.push_back({.module = module.name,
                              .name = name + "'vc",
                              .line = place.line,
                              .column = place.column,
                              .proved = true,
                              .uses = Keys{}});
            work_.emplace_back();
          }
        }
      }
    }
  }

  /// Briefly, since a large goal does better in parts, and one that has none is tried again.
  void prove_whole() {
    const Seconds time = std::max(least_goal_time, goal_time_ / 3);
    context_.workers().for_each(work_.size(), [&](std::size_t i) {
      Work& work = work_[i];
      if (work.task.empty()) {
        return;
      }
      work.whole = put(work.task, backends_.front(), time, {.wants_model = true});
      if (work.whole.answer == Answer::Unsat) {
        goals_[i].proved = true;
        work.steps = {
            {.task = work.task, .backend = &backends_.front(), .elapsed = work.whole.elapsed}};
      }
    });
  }

  /// `-G` finds a goal only by a name that its module exports.
  Selection select(std::span<const std::size_t> wanted) const {
    Selection selection;
    std::set<std::string> whole;
    for (const std::size_t i : wanted) {
      const Declaration* declaration = standings_[i].declaration;
      if (declaration == nullptr || declaration->in_scope || declaration->name.starts_with('(') ||
          contains(goals_[i].name, " ") || work_[i].task.empty()) {
        whole.insert(goals_[i].module);
      }
      selection[goals_[i].module].insert(goals_[i].name);
    }
    for (const std::string& module : whole) {
      selection[module].clear();
    }
    return selection;
  }

  /// Each part goes to each solver in turn. Goals that two clones make of one axiom cannot be
  /// told apart by their parts, so all those parts must be proved.
  void prove_split() {
    std::vector<std::size_t> open;
    std::set<Name> names;
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      if (!goals_[i].proved && work_[i].whole.answer == Answer::Unknown) {
        open.push_back(i);
        names.insert(name_of(goals_[i]));
      }
    }
    // By the part's file name, which is the same for each solver.
    std::map<Name, std::map<fs::path, std::optional<Step>>> parts;
    for (auto backend = backends_.begin(); backend != backends_.end() && !names.empty();
         ++backend) {
      std::vector<TaskFile> tasks =
          tasks_or_none({.backend = &*backend, .selection = select(open), .split = true});
      std::erase_if(tasks, [&](const TaskFile& task) {
        return !names.contains(name_of(task.goal)) ||
               parts[name_of(task.goal)][task.path.filename()].has_value();
      });
      const std::vector<std::optional<Step>> steps = prove_parts(tasks, *backend);
      names.clear();
      for (std::size_t i = 0; i < tasks.size(); ++i) {
        parts[name_of(tasks[i].goal)][tasks[i].path.filename()] = steps[i];
        if (!steps[i]) {
          names.insert(name_of(tasks[i].goal));
        }
      }
    }
    for (const std::size_t i : open) {
      const auto& own = parts[name_of(goals_[i])];
      for (const auto& [file, step] : own) {
        if (step) {
          work_[i].steps.push_back(*step);
        }
      }
      goals_[i].proved = !own.empty() && work_[i].steps.size() == own.size();
    }
  }

  std::vector<std::optional<Step>> prove_parts(std::span<const TaskFile> tasks,
                                               const Backend& backend) {
    // Once the last solver has failed on a part, the rest of that goal is not worth trying.
    std::map<Name, std::atomic<bool>> lost;
    for (const TaskFile& task : tasks) {
      lost[name_of(task.goal)] = false;
    }
    std::vector<std::optional<Step>> steps(tasks.size());
    context_.workers().for_each(tasks.size(), [&](std::size_t i) {
      std::atomic<bool>& is_lost = lost.at(name_of(tasks[i].goal));
      const Response response = is_lost ? Response{} : put(tasks[i].path, backend, goal_time_);
      if (response.answer == Answer::Unsat) {
        steps[i] = {.task = tasks[i].path, .backend = &backend, .elapsed = response.elapsed};
      } else if (&backend == &backends_.back()) {
        is_lost = true;
      }
    });
    return steps;
  }

  void find_used_premises() {
    standings_ = assess(files_);
    context_.workers().for_each(goals_.size(), [&](std::size_t i) {
      if (!goals_[i].proved) {
        return;
      }
      const Keys doubtful = all_doubtful(standings_[i]);
      Keys used;
      for (const Step& step : doubtful.empty() ? std::vector<Step>{} : work_[i].steps) {
        used.merge(used_by(step, doubtful));
      }
      goals_[i].uses = std::move(used);
    });
    standings_ = assess(files_);
  }

  Keys used_by(const Step& step, const Keys& doubtful) {
    Response response =
        put(step.task, *step.backend, goal_time_ + step.elapsed, {.tracked = doubtful});
    return response.answer == Answer::Unsat ? std::move(response.used) : doubtful;
  }

  /// Premises only pile up within a module, so its last goal speaks for those before it.
  void check_axioms() {
    std::map<std::string, std::vector<std::size_t>> by_module;
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      if (goals_[i].proved && !work_[i].task.empty() && !standings_[i].assumed_premises.empty()) {
        by_module[goals_[i].module].push_back(i);
      }
    }
    context_.workers().for_each(by_module.size(), [&](std::size_t index) {
      std::vector<std::size_t>& left =
          std::next(by_module.begin(), static_cast<std::ptrdiff_t>(index))->second;
      while (!left.empty()) {
        check_axioms_of(left);
      }
    });
  }

  void check_axioms_of(std::vector<std::size_t>& left) {
    const std::size_t last = std::ranges::max(
        left, {}, [&](std::size_t i) { return standings_[i].assumed_premises.size(); });
    const std::size_t slowest =
        std::ranges::max(left, {}, [&](std::size_t i) { return work_[i].longest_step(); });
    const Response response =
        put(work_[last].task, backends_.front(), vacuity_time(work_[slowest].longest_step()),
            {.tracked = standings_[last].assumed_premises,
             .omitted = standings_[last].unproved_premises,
             .target = Target::Premises});
    if (response.answer != Answer::Unsat) {
      note_undecided(response, last);
      left.clear();
    }
    std::erase_if(left, [&](std::size_t i) {
      return work_[i].vacuous =
                 std::ranges::includes(standings_[i].assumed_premises, response.used);
    });
  }

  void check_hypotheses() {
    context_.workers().for_each(goals_.size(), [&](std::size_t i) {
      const Declaration* declaration = standings_[i].declaration;
      if (declaration != nullptr && declaration->hypothetical && goals_[i].proved &&
          !work_[i].vacuous) {
        probe(i, work_[i].task, Target::Hypotheses);
      }
    });
  }

  /// In a copy of the file, each body starts with `check { false }`. That goal holds only if the
  /// function's precondition cannot.
  void check_preconditions() {
    std::map<std::size_t, std::size_t> goal_by_body;
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      const Function* function = function_of(i);
      if (function != nullptr && function->guarded_body && goals_[i].proved && !work_[i].vacuous) {
        goal_by_body[*function->guarded_body] = i;
      }
    }
    std::string probed;
    std::vector<std::size_t> wanted;
    std::string_view text = files_.back().source.text();
    std::size_t copied = 0;
    for (const auto& [body, goal] : goal_by_body) {
      probed.append(text.substr(copied, body - copied)).append(" check { false }; ");
      copied = body;
      wanted.push_back(goal);
    }
    if (!wanted.empty()) {
      probe_each(wanted, tasks_or_none({.backend = &backends_.front(),
                                   .selection = select(wanted),
                                   .text = probed.append(text.substr(copied))}));
    }
  }

  const Function* function_of(std::size_t goal) const {
    const Declaration* declaration = standings_[goal].declaration;
    if (declaration == nullptr) {
      return nullptr;
    }
    const auto found = std::ranges::find_if(declaration->functions, [&](const Function& function) {
      return key_of(function.name) == key_of(goals_[goal].name);
    });
    return found == declaration->functions.end() ? nullptr : &*found;
  }

  void probe_each(std::span<const std::size_t> wanted, std::span<const TaskFile> tasks) {
    context_.workers().for_each(wanted.size(), [&](std::size_t index) {
      const std::size_t i = wanted[index];
      const Goal& goal = goals_[i];
      const auto task = std::ranges::find_if(tasks, [&](const TaskFile& candidate) {
        return candidate.goal.line == goal.line && candidate.goal.module == goal.module &&
               key_of(candidate.goal.name) == key_of(goal.name);
      });
      if (task == tasks.end()) {
        note_undecided({}, i);
      } else {
        probe(i, task->path, Target::Goal);
      }
    });
  }

  void probe(std::size_t i, const fs::path& task, Target target) {
    const Seconds time = vacuity_time(work_[i].longest_step() / probe_share) * probe_share;
    const Response response = put(task, backends_.front(), time,
                                  {.omitted = standings_[i].unproved_premises, .target = target});
    work_[i].vacuous = response.answer == Answer::Unsat;
    note_undecided(response, i);
  }

  void note_undecided(const Response& response, std::size_t goal) {
    const std::scoped_lock lock(mutex_);
    if (response.answer == Answer::Unknown) {
      undecided_ = std::min(undecided_.value_or(goal), goal);
    }
  }

  bool is_refuted(std::size_t i) const {
    if (work_[i].whole.answer != Answer::Sat || standings_[i].weakened) {
      return false;
    }
    Keys own;
    for (const File& file : files_) {
      for (const Module& module : file.modules) {
        for (const Declaration& declaration : module.declarations) {
          if (!file.standard && (declaration.kind == Declaration::Kind::Symbol ||
                                 declaration.kind == Declaration::Kind::Val)) {
            own.insert(declaration.keys.begin(), declaration.keys.end());
          }
        }
      }
    }
    return is_faithful(read_file(work_[i].task), own, all_doubtful(standings_[i]));
  }

  Claim claim_of(std::size_t i) const {
    const Goal& goal = goals_[i];
    const Standing& standing = standings_[i];
    const Response& whole = work_[i].whole;
    Claim claim{.name = qualified(goal.module, goal.name),
                .place = standing.place,
                .assumptions = standing.assumptions};
    if (is_refuted(i)) {
      claim.verdict = Verdict::Refuted;
      claim.reason = "the solver found a counter-model";
      claim.evidence = whole.detail;
    } else if (whole.answer == Answer::Sat) {
      claim.reason = "the solver found a model, but only of Why3's approximation of the goal";
    } else if (!goal.proved) {
      claim.reason = whole.detail.empty()
                         ? fmt::format("no proof was found, whole or split, in {:.3g} s a try",
                                       goal_time_.count())
                         : whole.detail;
    } else if (!standing.unproved.empty()) {
      claim.reason =
          fmt::format("it rests on `{}`, which was not proved", standing.unproved.back().name);
      for (const auto& [name, place] : standing.unproved) {
        claim.evidence += fmt::format("uses {} ({}:{})\n", name,
                                      fs::path(place.file).filename().string(), place.line);
      }
    } else if (work_[i].vacuous) {
      mark_contradictory(claim);
    } else {
      claim.verdict = Verdict::Proved;
    }
    return claim;
  }

  Checked report() const {
    Checked checked;
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      Claim claim = claim_of(i);
      if (!work_[i].task.empty() || claim.verdict != Verdict::Proved ||
          !claim.assumptions.empty()) {
        checked.claims.push_back(std::move(claim));
      }
    }
    std::ranges::stable_sort(checked.claims, {},
                             [](const Claim& claim) { return claim.place.line; });
    if (undecided_) {
      checked.problems.push_back(
          vacuity_undecided(backends_.front().solver.name, standings_[*undecided_].place));
    }
    checked.cacheable = workshop_.time_left() > Seconds{};
    return checked;
  }

  Context& context_;
  const std::vector<Backend>& backends_;
  std::deque<File>& files_;
  /// These three run in parallel.
  std::vector<Goal>& goals_;
  std::vector<Work> work_;
  std::vector<Standing> standings_;
  Workshop workshop_;
  Seconds goal_time_;
  std::mutex mutex_;
  /// The first goal whose vacuity is in doubt.
  std::optional<std::size_t> undecided_;
};

}  // namespace

Checked prove(Context& context, const Installation& installation, std::deque<File>& files) {
  return FileProof(context, installation, files).finish();
}

}  // namespace assay::verify::why3
