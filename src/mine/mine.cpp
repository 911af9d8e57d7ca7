#include "mine/mine.h"

#include <algorithm>

#include "base/text.h"
#include "lang/p/run/random.h"
#include "mine/consult.h"
#include "mine/groundwork.h"
#include "mine/learn/learn.h"
#include "mine/reading.h"
#include "report/refusal.h"

namespace assay::mine {
namespace {

using report::Level;
using Kind = p::Strategy::Kind;

constexpr std::uint64_t default_schedules = 10'000;
constexpr std::uint64_t default_steps = 20'000'000;
constexpr unsigned default_repair_rounds = 3;

bool holds(const Candidate& candidate) { return candidate.is(Verdict::Holds); }
bool is_learned(const Candidate& candidate) { return candidate.origin == Origin::Traces; }

bool is_valid_and_learned(const Candidate& candidate) {
  return is_learned(candidate) && !candidate.is(Verdict::Invalid);
}

void add_finding(const Candidate& candidate, std::vector<report::Finding>& findings) {
  const Outcome& outcome = candidate.outcome;
  const bool is_doubt = candidate.is(Verdict::Inconclusive);
  report::Finding finding{.rule = outcome.is_near
                                      ? "near-invariant"
                                      : fmt::format("candidate-{}", name_of(outcome.verdict)),
                          .level = candidate.origin == Origin::File ? Level::Error
                                   : candidate.is(Verdict::Fails)   ? Level::Warning
                                                                    : Level::Note,
                          .message = fmt::format("{} {}{}: {}", candidate.name,
                                                 candidate.is(Verdict::Fails) ? "" : "is ",
                                                 name_of(outcome.verdict), outcome.reason),
                          .place = outcome.place.file.empty() ? candidate.place : outcome.place,
                          .evidence = evidence_of(outcome.counterexample),
                          .is_in_summary = is_doubt};
  if (!outcome.test.empty()) {
    finding.message += fmt::format("\nThe test is {}.", outcome.test);
  }
  if (candidate.opinion) {
    finding.message += fmt::format("\nThe model's opinion, which is not a verdict: {}. {}",
                                   candidate.opinion->verdict, candidate.opinion->grounds);
  }
  findings.push_back(std::move(finding));
}

class Mining {
 public:
  Mining(Groundwork work, const Options& options)
      : options_(options),
        workers_(options.settings.jobs.value_or(available_cores())),
        slot_(workers_),
        work_(std::move(work)) {
    model_->require_tests();
    plan_ = model_->plan(default_schedules, default_steps);
    if (options.agent.names_agent()) {
      consultant_ =
          std::make_unique<Consultant>(*model_, options.agent, options.intent, result_.findings);
    }
  }

  void lay_groundwork() {
    propose();
    repair();
    check_all();
    // Whether another shard's candidates hold is not known here, so they are tried too.
    const Candidates hopeful = those(
        [&](const Candidate& one) { return is_own(one) ? holds(one) : !one.is(Verdict::Invalid); });
    if ((options_.shard || !hopeful.empty()) && options_.ranks()) {
      result_.ranking.trial = try_on_mutants(model_, hopeful, plan_for_mutants(),
                                             {.settings = options_.settings,
                                              .use_cache = options_.use_cache,
                                              .shard = options_.shard,
                                              .activity = "rank"});
    }
  }

  Result complete() && {
    if (std::ranges::any_of(all_, is_valid_and_learned)) {
      result_.stages.emplace_back(
          "confirmed", those([](auto& one) { return is_learned(one) && holds(one); }).size());
    }
    if (those(holds).empty()) {
      result_.ranking = {};
    }
    credit_kills(result_.ranking, those([](const Candidate&) { return true; }));
    rank();
    for (Candidate* candidate : consultant_ ? worth_judging() : Candidates()) {
      consultant_->judge(*candidate);
    }
    return conclude();
  }

  /// Only the merge can say which of those learned are worth showing.
  Result share() && {
    Result share{.findings = failures_.findings, .seconds = seconds()};
    for (const Candidate* candidate :
         those([&](auto& one) { return is_own(one) && !is_learned(one); })) {
      share.candidates.push_back(*candidate);
      if (!holds(*candidate)) {
        add_finding(*candidate, share.findings);
      }
    }
    share.groundwork = std::make_shared<Groundwork>(std::move(work_));
    return share;
  }

 private:
  bool is_given() const { return work_.is_given; }
  bool is_own(const Candidate& one) const {
    return !options_.shard || options_.shard->owns(&one - all_.data());
  }
  double seconds() const { return process::Seconds(p::Clock::now() - start_).count(); }
  Candidates those(const std::function<bool(const Candidate&)>& is_wanted) {
    return those_of(all_, is_wanted);
  }

  /// Other seeds and strategies than those that were learned from.
  p::Plan fresh_plan(std::uint64_t round, std::uint64_t times, std::uint64_t steps) const {
    p::Plan plan = plan_;
    plan.search.seed = p::mixed(plan.search.seed + round);
    plan.strategies = {{Kind::Mix},        {Kind::Pct, 3}, {Kind::Probabilistic, 2},
                       {Kind::FairPct, 5}, {Kind::Mix},    {Kind::Probabilistic, 5},
                       {Kind::Random}};
    plan.schedules = std::min(plan.schedules, p::Runner::never / 2 / times) * times;
    // A number of schedules above the default buys steps in proportion.
    plan.steps =
        steps * std::clamp<std::uint64_t>(plan_.schedules / default_schedules, 1, 1'000'000);
    return plan;
  }

  void propose() {
    if (is_given()) {
      all_ = read_candidates(options_.candidates, model_->program());
    } else if (consultant_) {
      all_ = consultant_->propose();
    }
    if (!is_given() && !options_.skips_learning && !options_.uses_real_checker) {
      Learned learned = learn(*model_, plan_, workers_, result_.findings);
      result_.stages = std::move(learned.stages);
      near_ = std::move(learned.near);
      std::ranges::move(learned.invariants, std::back_inserter(all_));
    } else if (all_.empty()) {
      throw Error("there is nothing to check: {}",
                  consultant_
                      ? "the model proposed no monitor" +
                            (result_.findings.empty() ? "" : "; " + result_.findings[0].message)
                      : "with --engine p or --no-learn, give --candidates, --agent or --endpoint");
    }
    settle_names(all_, model_->program());
  }

  void repair() {
    const auto is_valid = [](const Candidate& one) { return !one.is(Verdict::Invalid); };
    sift(*model_, those(is_valid), workers_);
    if (!consultant_) {
      return;
    }
    for (Candidate* broken : those(std::not_fn(is_valid))) {
      if (!is_learned(*broken) && !broken->code.empty()) {
        consultant_->repair(*broken, options_.repair_rounds.value_or(default_repair_rounds));
      }
    }
    sift(*model_, those(is_valid), workers_);
  }

  void check_all() {
    constexpr std::uint64_t steps_for_many = 3'000'000;
    const Candidates written = those([&](const Candidate& one) {
      return !one.is(Verdict::Invalid) && !is_learned(one) && is_own(one);
    });
    const Candidates learned =
        those([&](const Candidate& one) { return is_valid_and_learned(one) && is_own(one); });
    const bool has_learned = std::ranges::any_of(all_, is_valid_and_learned);
    if (options_.uses_real_checker) {
      if (!written.empty()) {
        check_with_real_p(*model_, written,
                          {.settings = options_.settings, .models = {model_->search()}}, failures_);
      }
      return;
    }
    if (!written.empty() || !has_learned) {
      baseline_ = check(*model_, written, {plan_, !is_given()}, workers_, failures_);
    }
    if (has_learned) {
      baseline_ = check(*model_, learned, {fresh_plan(1, 1, steps_for_many), true, false}, workers_,
                        failures_);
    }
    check_near();
  }

  /// On the very schedules that they were learned from, where each is known to fail.
  void check_near() {
    settle_names(near_, model_->program());
    const Candidates near = those_of(near_, [](const Candidate&) { return true; });
    if (!near.empty() && !Ensemble(*model_, near).fault()) {
      check(*model_, near, {plan_, true}, workers_, failures_);
    }
    std::erase_if(near_, [](const Candidate& one) { return !one.outcome.is_near; });
  }

  p::Plan plan_for_mutants() const {
    constexpr std::uint64_t share = 20;
    constexpr std::uint64_t fewest = 50;
    constexpr std::uint64_t steps = 60'000;
    p::Plan plan = plan_;
    // A mutant may let a failing test run on, to where no invariant was ever tried.
    plan.courses = baseline_.sound_courses;
    plan.schedules = std::max<std::uint64_t>(
        {fewest, std::min(plan.schedules, default_schedules * 10) / share, plan.courses.size()});
    plan.steps = steps * std::clamp<std::uint64_t>(plan_.schedules / default_schedules, 1, 10);
    // A mutant that runs many times longer than the model ever did will not end.
    if (p::Bounds& bounds = plan.search.bounds; baseline_.longest) {
      bounds.fair_steps = std::min(bounds.fair_steps, *baseline_.longest * 8 + 2000);
      bounds.unfair_steps = std::min(bounds.unfair_steps, bounds.fair_steps / 4);
    }
    return plan;
  }

  void rank() {
    const std::size_t most =
        options_.most_shown == 0 || is_given() ? all_.size() : options_.most_shown;
    // The few that will be shown are tried much harder. One that falls gives way to another.
    constexpr std::uint64_t rounds = 4;
    constexpr std::uint64_t times = 10;
    std::set<const Candidate*> tried;
    const auto is_sure = [&](const Candidate& one) {
      return !is_learned(one) || tried.contains(&one);
    };
    for (std::uint64_t round = 0; round < rounds; ++round) {
      Candidates untried = select(those(holds), result_.ranking.is_missed, most);
      std::erase_if(untried, [&](const Candidate* one) { return is_sure(*one); });
      if (untried.empty()) {
        break;
      }
      check(*model_, untried, {fresh_plan(2, times, default_steps), true, false}, workers_,
            failures_);
      tried.insert(untried.begin(), untried.end());
    }
    std::size_t place = 0;
    for (Candidate* candidate :
         select(those([&](const Candidate& one) { return holds(one) && is_sure(one); }),
                result_.ranking.is_missed, most)) {
      candidate->rank = ++place;
    }
    // A model's proposals all get an answer, even past the number shown.
    for (Candidate* candidate : those([](const Candidate& one) {
           return holds(one) && one.rank == 0 && !is_learned(one);
         })) {
      candidate->rank = ++place;
    }
  }

  /// Failures first, since the calls may run out.
  Candidates worth_judging() {
    Candidates list = those([](const Candidate& one) {
      return !is_learned(one) && one.outcome.verdict <= Verdict::Vacuous;
    });
    std::ranges::transform(near_, std::back_inserter(list), [](Candidate& one) { return &one; });
    std::ranges::stable_partition(list,
                                  [](const Candidate* one) { return one->is(Verdict::Fails); });
    return list;
  }

  Result conclude() {
    std::erase_if(all_, [](const Candidate& one) { return is_learned(one) && one.rank == 0; });
    std::ranges::stable_sort(all_, {}, [](const Candidate& one) { return one.rank - 1; });
    std::vector<report::Finding>& findings = result_.findings;
    std::ranges::move(failures_.findings, std::back_inserter(findings));
    for (Candidate& near : near_) {
      near.outcome.reason = fmt::format(
          "{}\n{}", near.words, near.outcome.reason.substr(near.outcome.reason.rfind('\n') + 1));
      add_finding(near, findings);
    }
    for (const Candidate& candidate : all_ | std::views::filter(std::not_fn(holds))) {
      add_finding(candidate, findings);
    }
    if (!is_given() && std::ranges::none_of(all_, holds)) {
      findings.push_back({"no-invariants",
                          Level::Error,
                          "no invariant was found that holds",
                          {model_->project().path}});
    }
    result_.candidates = std::move(all_);
    result_.agent_calls = consultant_ ? consultant_->calls() : 0;
    result_.seconds += seconds();
    return std::move(result_);
  }

  const Options& options_;
  p::Clock::time_point start_ = p::Clock::now();
  Workers workers_;
  Workers::Slot slot_;
  Groundwork work_;
  const std::shared_ptr<const p::Model>& model_ = work_.model;
  std::vector<Candidate>& all_ = work_.candidates;
  std::vector<Candidate>& near_ = work_.near;
  Failures& failures_ = work_.failures;
  Result& result_ = work_.result;
  p::Plan plan_;
  std::unique_ptr<Consultant> consultant_;
  Conduct baseline_;
};

}  // namespace

Result mine(const fs::path& project, const Options& options) {
  Mining mining(
      {.model = std::make_shared<const p::Model>(project, options.choice, options.settings),
       .is_given = !options.candidates.empty()},
      options);
  mining.lay_groundwork();
  return options.shard ? std::move(mining).share() : std::move(mining).complete();
}

Result complete(Groundwork groundwork, const Options& options) {
  return Mining(std::move(groundwork), options).complete();
}

Result audit_monitors(std::span<const fs::path> projects, const Options& options) {
  const p::Clock::time_point start = p::Clock::now();
  Workers workers(options.settings.jobs.value_or(available_cores()));
  const Workers::Slot slot(workers);
  Result result;
  for (const fs::path& project : projects) {
    try {
      const p::Model model(project, options.choice, options.settings);
      if (model.has_tests()) {
        std::ranges::move(
            check_own_monitors(model, model.plan(default_schedules, default_steps), workers),
            std::back_inserter(result.candidates));
      }
    } catch (const report::Refusal&) {
      // The test job has said why.
      continue;
    }
  }
  for (const Candidate& monitor : result.candidates) {
    if (monitor.is(Verdict::Vacuous)) {
      result.findings.push_back(
          {"vacuous-monitor", Level::Warning,
           fmt::format("{} is vacuous: {}", monitor.name, monitor.outcome.reason),
           monitor.outcome.place});
    }
  }
  result.seconds = process::Seconds(p::Clock::now() - start).count();
  return result;
}

}  // namespace assay::mine
