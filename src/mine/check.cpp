#include "mine/check.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "lang/p/vacuity.h"
#include "mine/rarity.h"
#include "report/progress.h"

namespace assay::mine {
namespace {

using p::Fate;

class Judge {
 public:
  Judge(const p::Program& program, const Checking& checking, const p::Ride& ride)
      : program_(program), checking_(checking), ride_(ride) {
    for (const auto& [kind, sighting] : ride.failures) {
      failing_tests_.insert(std::get<0>(kind));
      failed_ += sighting.count;
    }
  }

  Outcome outcome_of(const p::MachineType& monitor) const {
    if (const auto breach = ride_.breaches.find(&monitor); breach != ride_.breaches.end()) {
      return refuted(monitor, breach->second);
    }
    const auto outcome = [&](Verdict verdict, std::string reason, Span where) {
      return Outcome{verdict, std::move(reason), where.place(), ride_.schedules - failed_};
    };
    const std::vector<p::Witness> witnesses = witnesses_of(monitor, program_);
    if (witnesses.empty()) {
      return outcome(Verdict::Vacuous, asserts_nothing, monitor.name);
    }
    if (std::string doubt = doubt_about(monitor); !doubt.empty()) {
      return outcome(Verdict::Inconclusive, std::move(doubt), monitor.name);
    }
    if (const p::Witness* unreached = first_unreached(witnesses, ride_)) {
      return outcome(Verdict::Vacuous, unreached->complaint, unreached->span);
    }
    return outcome(Verdict::Holds, bound(), monitor.name);
  }

 private:
  Outcome refuted(const p::MachineType& monitor, const p::Sighting& breach) const {
    const p::Ending& ending = breach.ending;
    Outcome outcome{.verdict = Verdict::Fails,
                    .reason = ending.message,
                    .place = ending.span.place(),
                    .schedules = breach.number + 1,
                    .test = program_.tests[checking_.plan.course_of(breach.number).test].name};
    if (ending.fate == Fate::Limit || ending.fate == Fate::Foreign) {
      outcome.verdict = Verdict::Inconclusive;
    } else if (checking_.explains) {
      p::Exploration alone = retrace(program_, checking_.plan, breach.number, &monitor);
      outcome.reason = alone.stop ? alone.stop->message : outcome.reason;
      outcome.counterexample = std::move(alone.trace);
      // Its own changes of state only lengthen the story.
      std::erase_if(outcome.counterexample.entries, [&](const p::Trace::Entry& entry) {
        return entry.actor == monitor.name.text() && monitor.states.size() == 1;
      });
      outcome.is_near = breach.count * rarity <= ride_.schedules &&
                        breach.count <= checking_.plan.schedules / rarity;
      if (outcome.is_near) {
        outcome.schedules = ride_.schedules;
        outcome.reason +=
            fmt::format("\nIt fails in only {} of {} schedules, so the model may have a bug.",
                        breach.count, ride_.schedules);
      }
    }
    return outcome;
  }

  std::string doubt_about(const p::MachineType& monitor) const {
    if (ride_.schedules < checking_.plan.courses.size() && ride_.is_out_of_time) {
      return "the time limit came before each test had run once";
    }
    const bool is_stuck = std::ranges::any_of(
        ride_.failures, [](const auto& one) { return one.second.ending.fate == Fate::Limit; });
    if (!failing_tests_.empty() && (!checking_.sets_aside_failing_tests || is_stuck ||
                                    failing_tests_.size() == checking_.plan.courses.size())) {
      return fmt::format("the system itself ended {} of {} early: {}", failed_,
                         count_of(ride_.schedules, "schedule"),
                         ride_.failures_in_order().front()->ending.message);
    }
    return ride_.finished + ride_.fairly_cut_off == 0 &&
                   std::ranges::any_of(monitor.states, &p::State::is_hot)
               ? "no schedule ended, or ran fairly for long enough to judge a hot state"
               : "";
  }

  std::string bound() const {
    return fmt::format(
        "no violation in {}{}{}{}", count_of(ride_.schedules - failed_, "schedule"),
        ride_.cut_off == 0 ? "" : fmt::format(", {} cut off at the step bound", ride_.cut_off),
        ride_.is_out_of_time ? ", until the time limit" : "",
        failed_ == 0 ? "" : fmt::format(", nor in {} more before the system failed", failed_));
  }

  const p::Program& program_;
  const Checking& checking_;
  const p::Ride& ride_;
  std::set<std::size_t> failing_tests_;
  std::uint64_t failed_ = 0;
};

Conduct conduct_of(const p::Plan& plan, const p::Ride& ride) {
  std::map<std::size_t, std::uint64_t> failed;
  for (const auto& [kind, sighting] : ride.failures) {
    failed[std::get<0>(kind)] += sighting.count;
  }
  std::vector<p::Course> sound = plan.courses;
  std::erase_if(sound, [&](const p::Course& course) {
    return failed[course.test] * 2 > ride.schedules / plan.courses.size();
  });
  return {ride.cut_off == 0 ? std::optional(ride.longest) : std::nullopt,
          sound.empty() ? plan.courses : sound};
}

void report_failures(const p::Program& program, const p::Plan& plan, const p::Ride& ride,
                     Failures& failures) {
  for (const p::Sighting* failure : ride.failures_in_order()) {
    const p::Ending& ending = failure->ending;
    if (!failures.is_new(ending.span.place(), std::to_string(static_cast<int>(ending.fate)))) {
      continue;
    }
    const p::Exploration again = retrace(program, plan, failure->number, nullptr);
    const bool is_foreign = ending.fate == Fate::Foreign;
    failures.findings.push_back(
        {.rule = is_foreign ? "test-not-run" : "test-failed",
         .message = fmt::format("{} {}: {}", again.schedule.test,
                                is_foreign ? "was not run to its end" : "fails with no candidate",
                                again.stop.value_or(ending).message),
         .place = ending.span.place(),
         .evidence = evidence_of(again.trace),
         .next_step = is_foreign ? "define it in P and pass --foreign FILE, or pass --engine p"
                                 : "fix this first, or select other tests with --filter"});
  }
}

}  // namespace

bool Failures::is_new(const Place& place, std::string_view kind) {
  return seen.insert(fmt::format("{}:{}:{} {}", place.file, place.line, place.column, kind)).second;
}

Conduct check(const p::Model& model, const Candidates& candidates, const Checking& checking,
              Workers& workers, Failures& failures) {
  const Ensemble ensemble(model, candidates);
  if (const std::optional<Outcome> fault = ensemble.fault()) {
    throw Error("the candidates compile alone, but not together: {}", fault->reason);
  }
  report::Progress progress("check", 100);
  const p::Ride seen = ride(ensemble.program(), checking.plan,
                            {.guests = ensemble.monitors(),
                             .tolerance = checking.explains ? checking.plan.schedules / rarity : 0},
                            &workers, [&](double share) { progress.advance(share * 100); });
  report_failures(ensemble.program(), checking.plan, seen, failures);
  const Judge judge(ensemble.program(), checking, seen);
  workers.for_each(candidates.size(), [&](std::size_t at) {
    Outcome& outcome = candidates[at]->outcome = judge.outcome_of(*ensemble.monitors()[at]);
    outcome.place = ensemble.relocated(outcome.place);
    for (p::Trace::Entry& entry : outcome.counterexample.entries) {
      entry.place = ensemble.relocated(entry.place);
    }
  });
  return conduct_of(checking.plan, seen);
}

std::vector<Candidate> check_own_monitors(const p::Model& model, const p::Plan& plan,
                                          Workers& workers) {
  const p::Program& program = model.program();
  const Checking checking{plan, true, false};
  const p::Ride seen = ride(program, plan, {.spares_monitors = true}, &workers);
  const Judge judge(program, checking, seen);
  std::vector<Candidate> all;
  for (const p::MachineType& monitor : program.machines) {
    const auto asserts = [&](const p::Test& test) {
      return std::ranges::count(test.monitors, &monitor) > 0;
    };
    const bool is_run = std::ranges::any_of(
        plan.courses, [&](const p::Course& one) { return asserts(program.tests[one.test]); });
    if (monitor.is_monitor && (is_run || std::ranges::none_of(program.tests, asserts))) {
      all.push_back({.name = std::string(monitor.name.text()),
                     .origin = Origin::Project,
                     .place = monitor.name.place(),
                     .outcome = is_run ? judge.outcome_of(monitor)
                                       : Outcome{Verdict::Vacuous, "no test asserts it",
                                                 monitor.name.place()}});
    }
  }
  return all;
}

}  // namespace assay::mine
