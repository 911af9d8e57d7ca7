#include "mutate/p_models.h"

#include <algorithm>

#include "lang/p/run/random.h"
#include "report/refusal.h"

namespace assay::mutate {
namespace {

using p::Fate;

/// A failure's kind and line, which an edit elsewhere keeps.
using Symptom = std::tuple<std::size_t, Fate, std::string, int>;

/// The unchanged model gets so many times a mutant's budget. A bug of its own, which a mutant
/// merely met sooner, would count as a kill.
constexpr std::uint64_t margin = 20;

class PModel : public Subject {
 public:
  PModel(std::shared_ptr<const p::Model> model, ModelTrial trial, const Options& options,
         Workers& workers)
      : model_(std::move(model)),
        trial_(std::move(trial)),
        options_(options),
        workers_(workers),
        parts_(parts_to_mutate(*model_)) {
    for (const p::Part& part : parts_) {
      units_.push_back({part.name, part.span});
    }
  }

  const fs::path& folder() const override { return model_->folder(); }
  std::span<const Unit> units() const override { return units_; }

  std::vector<Mutant> mutants_of(std::size_t unit) const override {
    std::vector<Mutant> mutants;
    for (const p::Edit& edit : parts_[unit].edits) {
      const auto kind = static_cast<std::size_t>(edit.mutation);
      mutants.push_back({edit.span, edit.replacement, std::string(p::mutation_names.at(kind)), unit,
                         units_[unit].name, edit.site,
                         static_cast<int>(p::mutation_names.size() - kind)});
    }
    return mutants;
  }

  std::vector<std::string> run_baseline(std::span<const Mutant> /*mutants*/) override {
    model_->require_tests();
    // Every shard must excuse the same failures. Where any failure ends the job, one need see it.
    const std::uint64_t times = trial_.excuses_failures ? margin : 1;
    p::Plan plan = trial_.plan;
    plan.schedules = std::min(plan.schedules, p::Runner::never / 2 / times) * times;
    plan.steps = std::min(plan.steps, p::Runner::never / times) * times;
    baseline_ = ride_unchanged(plan);
    if (baseline_.schedules == 0) {
      throw Error(
          "there is no score: no schedule of the unchanged model ended within the time limit");
    }
    for (std::uint64_t round = times; round < margin && !baseline_.is_out_of_time; ++round) {
      if (!options_.shard || options_.shard->owns(round)) {
        plan.search.seed = p::mixed(trial_.plan.search.seed + round);
        plan.search.time = trial_.plan.search.time / margin;
        ride_unchanged(plan);
      }
    }
    return names_of_checks();
  }

  bool is_covered(const Mutant& mutant) const override {
    return !mutant.expression || baseline_.has_reached(mutant.expression);
  }

  Judge make_judge(Memo& memo) override {
    return [this, &memo, key = memo.is_on() ? digest() : ""](const Mutant& mutant) {
      const auto run = [&] { return judge(mutant); };
      return memo.is_on()
                 ? memo.recall(fmt::format("{} {} {} {} {}", key, mutant.span.source->file(),
                                           mutant.span.begin, mutant.span.end, mutant.replacement),
                               run)
                 : run();
    };
  }

  Remarks conclude(std::span<Mutant> /*mutants*/) override {
    if (!is_baseline_cut_) {
      return {};
    }
    return {{{.rule = "time-limit",
              .level = report::Level::Warning,
              .message = "the time limit cut the baseline short, so a rare bug of the model's own "
                         "could count as a kill",
              .place = {model_->project().path},
              .next_step = "raise --timeout, or lower --schedules"}}};
  }

  std::string fault_of(const Mutant& mutant) const override {
    Diagnostics diagnostics;
    const auto program = model_->compile({mutant.span, mutant.replacement}, diagnostics);
    return diagnostics.empty() ? "" : diagnostics.sorted().front().message;
  }

  Digest digest() const override {
    const p::Plan& plan = trial_.plan;
    const p::Bounds& bounds = plan.search.bounds;
    std::string all = fmt::format("{} {} {} {} {} {} {} {} {} {} {} {}", plan.schedules, plan.steps,
                                  plan.search.seed, plan.search.memory, plan.search.time.count(),
                                  name_of(plan.strategies.front()), bounds.unfair_steps,
                                  bounds.fair_steps, bounds.rules(true).most_temperature,
                                  bounds.fails_at_bound, options_.matrix, trial_.excuses_failures);
    for (const p::Course& course : plan.courses) {
      all += fmt::format(" {}", course.test);
    }
    const auto add = [&](const Source& source) { all += digest_bytes(source.text()); };
    std::ranges::for_each(model_->program().sources, add);
    std::ranges::for_each(trial_.guests.sources, add);
    return digest_bytes(all);
  }

  Testimony read(std::string_view /*output*/) const override { return {}; }

 private:
  p::Ride ride_unchanged(const p::Plan& plan) {
    p::Ride seen = ride(model_->program(), plan,
                        {.spares_monitors = true, .tolerance = p::Runner::never}, &workers_);
    is_baseline_cut_ |= seen.is_out_of_time;
    for (const auto& [monitor, sighting] : seen.breaches) {
      excuse(sighting);
      broken_monitors_.insert(monitor->name.text());
    }
    for (const p::Sighting* failure : seen.failures_in_order()) {
      excuse(*failure);
      symptoms_.insert(symptom_of(*failure));
    }
    return seen;
  }

  const p::Test& test_of(const p::Sighting& sighting) const {
    return model_->program().tests[trial_.plan.course_of(sighting.number).test];
  }

  Symptom symptom_of(const p::Sighting& failure) const {
    const Place place = failure.ending.span.place();
    return {trial_.plan.course_of(failure.number).test, failure.ending.fate, place.file,
            place.line};
  }

  void excuse(const p::Sighting& failure) const {
    if (!trial_.excuses_failures) {
      throw report::Refusal(
          {{.rule = "test-failed",
            .message = fmt::format("the baseline fails: {}: {}", test_of(failure).name,
                                   failure.ending.message),
            .place = failure.ending.span.place(),
            .next_step = failure.ending.fate == Fate::Foreign
                             ? "define it in P and pass --foreign FILE"
                             : "`assay test` shows how; --filter selects other tests"}});
    }
  }

  std::vector<std::string> names_of_checks() const {
    std::set<std::string> names;
    for (const p::Course& course : trial_.plan.courses) {
      const p::Test& test = model_->program().tests[course.test];
      names.insert(test.name);
      for (const p::MachineType* monitor : test.monitors) {
        names.emplace(monitor->name.text());
      }
    }
    return {names.begin(), names.end()};
  }

  Judgement judge(const Mutant& mutant) const {
    const bool is_run = is_covered(mutant) || options_.exhaustive;
    Diagnostics diagnostics;
    const auto program = model_->compile(
        {mutant.span, mutant.replacement, is_run ? trial_.guests.sources : std::span<Source>()},
        diagnostics);
    if (!diagnostics.empty()) {
      return {Status::Invalid, {}, diagnostics.sorted().front().message};
    }
    Judgement judgement = is_run ? explore(*program) : Judgement{Status::Survived};
    if (judgement.status == Status::Survived && !is_covered(mutant)) {
      judgement.status = Status::Uncovered;
    }
    return judgement;
  }

  Judgement explore(const p::Program& program) const {
    const std::set<std::string_view> names(trial_.guests.names.begin(), trial_.guests.names.end());
    std::vector<const p::MachineType*> guests;
    for (const p::MachineType& machine : program.machines) {
      if (names.contains(machine.name.text())) {
        guests.push_back(&machine);
      }
    }
    const bool has_excuses = !symptoms_.empty() || !broken_monitors_.empty();
    const p::Ride seen =
        ride(program, trial_.plan, {guests, true, 0, !options_.matrix && !has_excuses}, nullptr);
    // By schedule and step, and a monitor before what ended the run.
    std::set<std::tuple<std::uint64_t, std::uint64_t, bool, std::string, std::string>> kills;
    Judgement judgement{Status::Survived};
    const auto weigh = [&](const p::Sighting& one, bool is_test, std::string_view name) {
      if (one.ending.fate == Fate::Foreign) {
        judgement = {.reason = one.ending.message};
      } else {
        kills.emplace(one.number, one.ending.steps, is_test, name,
                      one.ending.fate == Fate::Limit ? one.ending.message : "");
      }
    };
    for (const auto& [monitor, sighting] : seen.breaches) {
      if (!broken_monitors_.contains(monitor->name.text())) {
        weigh(sighting, false, monitor->name.text());
      }
    }
    for (const p::Sighting* failure : seen.failures_in_order()) {
      if (!symptoms_.contains(symptom_of(*failure))) {
        weigh(*failure, true, test_of(*failure).name);
      }
    }
    if (kills.empty()) {
      return seen.is_out_of_time ? Judgement{.reason = "it reached the time limit"} : judgement;
    }
    judgement = {Status::Killed, {}, std::get<4>(*kills.begin())};
    for (const auto& kill : kills) {
      if (std::ranges::count(judgement.killers, std::get<3>(kill)) == 0) {
        judgement.killers.push_back(std::get<3>(kill));
      }
    }
    return judgement;
  }

  std::shared_ptr<const p::Model> model_;
  ModelTrial trial_;
  const Options& options_;
  Workers& workers_;
  std::vector<p::Part> parts_;
  /// One for each part.
  std::vector<Unit> units_;
  p::Ride baseline_;
  bool is_baseline_cut_ = false;
  std::set<Symptom> symptoms_;
  std::set<std::string_view> broken_monitors_;
};

}  // namespace

p::Plan default_plan(const p::Model& model) {
  constexpr std::uint64_t schedules = 5000;
  constexpr std::uint64_t steps = 500'000;
  if (model.search().schedules == 0U) {
    throw Error("each mutant needs a budget, so --schedules cannot be 0 here");
  }
  return model.plan(schedules, steps);
}

std::unique_ptr<Subject> make_subject(std::shared_ptr<const p::Model> model, ModelTrial trial,
                                      const Options& options, Workers& workers) {
  return std::make_unique<PModel>(std::move(model), std::move(trial), options, workers);
}

}  // namespace assay::mutate
