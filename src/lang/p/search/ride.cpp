// Schedules run in waves. What is retired, and when to stop, is decided only between waves, so
// the number of threads changes nothing.
#include "lang/p/search/ride.h"

#include <algorithm>
#include <atomic>

namespace assay::p {
namespace {

constexpr std::uint64_t largest_wave = 4096;
/// Below this, a wave is not worth starting threads for.
constexpr std::uint64_t least_shared_steps = 2000;

void add(Sighting& into, const Sighting& other) {
  into.count += other.count;
  if (other.number < into.number) {
    into.number = other.number;
    into.ending = other.ending;
  }
}

/// One thread's runners, and what it has seen since the last wave.
class Driver {
 public:
  Driver(const Program& program, const Plan& plan, const Riders& riders, Clock::time_point deadline)
      : plan_(plan), riders_(riders) {
    for (const Course& course : plan.courses) {
      runners_.emplace_back(program, program.tests[course.test], plan.search.memory, deadline,
                            riders.guests);
    }
  }

  /// False once time is up.
  bool run(std::uint64_t number) {
    Runner& runner = runners_[number % runners_.size()];
    bool is_heated = false;
    const auto attempt = [&] {
      return plan_.run(runner, number, [&](Rules& rules) {
        rules.spares_monitors = riders_.spares_monitors;
        is_heated = rules.most_temperature > 0 && rules.most_temperature < rules.most_steps;
      });
    };
    Ending ending = attempt();
    for (; ending.fate == Fate::Dropped; ending = attempt()) {
      const Breach& spoiler = runner.breaches().back();
      add(seen_.breaches[spoiler.monitor], {number, spoiler.ending, 1});
      retire(spoiler.monitor);
    }
    for (const Breach& breach : runner.breaches()) {
      add(seen_.breaches[breach.monitor], {number, breach.ending, 1});
    }
    if (ending.fate == Fate::OutOfTime) {
      seen_.is_out_of_time = true;
      return false;
    }
    ++seen_.schedules;
    seen_.steps += ending.steps;
    seen_.longest = std::max(seen_.longest, ending.steps);
    seen_.finished += ending.fate == Fate::Finished ? 1 : 0;
    seen_.cut_off += ending.fate == Fate::CutOff ? 1 : 0;
    seen_.fairly_cut_off += ending.fate == Fate::CutOff && is_heated ? 1 : 0;
    if (ending.fate >= Fate::Foreign) {
      add(seen_.failures[{plan_.course_of(number).test, ending.fate, ending.span.source,
                          ending.span.begin}],
          {number, ending, 1});
    }
    return true;
  }

  void retire(const MachineType* monitor) {
    for (Runner& runner : runners_) {
      runner.retire(monitor);
    }
  }

  void hand_over(Ride& total) {
    const Ride seen = std::exchange(seen_, {});
    total.schedules += seen.schedules;
    total.steps += seen.steps;
    total.longest = std::max(total.longest, seen.longest);
    total.finished += seen.finished;
    total.cut_off += seen.cut_off;
    total.fairly_cut_off += seen.fairly_cut_off;
    total.is_out_of_time |= seen.is_out_of_time;
    for (const auto& [monitor, sighting] : seen.breaches) {
      add(total.breaches[monitor], sighting);
    }
    for (const auto& [kind, sighting] : seen.failures) {
      add(total.failures[kind], sighting);
    }
  }

  void note_reach(const Program& program, Ride& total) const {
    for (std::size_t at = 0; at < program.sites.size(); ++at) {
      if (const Span span = program.sites[at].span;
          std::ranges::any_of(runners_, [&](const Runner& runner) {
            return runner.first_visits()[at] != Runner::never;
          })) {
        total.reached.emplace(span.source, span.begin, span.end);
      }
    }
  }

 private:
  const Plan& plan_;
  const Riders& riders_;
  std::deque<Runner> runners_;
  Ride seen_;
};

std::uint64_t size_of_wave(const Plan& plan, const Riders& riders, const Ride& so_far) {
  // Each further schedule that passes a limit would cost as much again.
  const bool is_stuck = std::ranges::any_of(so_far.failures, [](const auto& failure) {
    return failure.second.ending.fate == Fate::Limit;
  });
  const bool has_failed = !so_far.failures.empty() || !so_far.breaches.empty();
  if (so_far.is_out_of_time || is_stuck || (riders.stops_at_failure && has_failed)) {
    return 0;
  }
  if (so_far.schedules < plan.courses.size()) {
    return 1;
  }
  const std::uint64_t affordable =
      (plan.steps - std::min(plan.steps, so_far.steps)) / (so_far.steps / so_far.schedules + 1);
  return std::min({so_far.schedules / 2 + 1, largest_wave, affordable,
                   plan.schedules - std::min(plan.schedules, so_far.schedules)});
}

}  // namespace

Ending Plan::run(Runner& runner, std::uint64_t number,
                 const std::function<void(Rules&)>& adjust) const {
  const std::uint64_t turn = number / courses.size();
  Sampler sampler(strategies[turn % strategies.size()], search.bounds,
                  search.seed + number % courses.size() * 0x1'0000'0001, course_of(number).length);
  Rules rules = sampler.rules_for(turn);
  adjust(rules);
  return runner.run(sampler.chooser_for(turn), rules, number);
}

std::vector<const Sighting*> Ride::failures_in_order() const {
  std::vector<const Sighting*> all;
  std::ranges::transform(failures, std::back_inserter(all), [](auto& one) { return &one.second; });
  std::ranges::sort(all, {}, &Sighting::number);
  return all;
}

Ride ride(const Program& program, const Plan& plan, const Riders& riders, Workers* workers,
          const OnProgress& on_progress) {
  const Clock::time_point deadline = plan.search.deadline();
  std::deque<Driver> drivers;
  while (drivers.size() < (workers == nullptr ? 1 : workers->count())) {
    drivers.emplace_back(program, plan, riders, deadline);
  }
  Ride total;
  std::set<const MachineType*> retired;
  double share = 0;
  while (const std::uint64_t size = size_of_wave(plan, riders, total)) {
    std::atomic<std::uint64_t> next = total.schedules;
    const std::uint64_t end = total.schedules + size;
    const auto drive = [&](std::size_t at) {
      for (std::uint64_t number = next++; number < end && drivers[at].run(number);) {
        number = next++;
      }
    };
    if (workers == nullptr || total.steps < least_shared_steps) {
      drive(0);
    } else {
      workers->for_each(std::min<std::uint64_t>(drivers.size(), size), drive);
    }
    for (Driver& driver : drivers) {
      driver.hand_over(total);
    }
    for (const auto& [monitor, sighting] : total.breaches) {
      if ((sighting.count > riders.tolerance || sighting.ending.fate == Fate::Limit) &&
          retired.insert(monitor).second) {
        std::ranges::for_each(drivers, [own = monitor](Driver& one) { one.retire(own); });
      }
    }
    if (on_progress) {
      const double now = std::min(
          1.0, std::max(static_cast<double>(total.schedules) / static_cast<double>(plan.schedules),
                        static_cast<double>(total.steps) / static_cast<double>(plan.steps)));
      on_progress(now - std::exchange(share, now));
    }
  }
  for (const Driver& driver : drivers) {
    driver.note_reach(program, total);
  }
  return total;
}

Exploration retrace(const Program& program, const Plan& plan, std::uint64_t number,
                    const MachineType* monitor) {
  Test test = program.tests[plan.course_of(number).test];
  if (monitor != nullptr) {
    std::map<std::uint32_t, Binding> bindings = *test.bindings;
    test.monitors = {monitor};
    for (Binding& binding : bindings | std::views::values) {
      binding.monitors = test.monitors;
    }
    test.bindings = std::make_shared<const decltype(bindings)>(std::move(bindings));
  }
  Exploration result{.schedules = number + 1, .schedule = {test.name}};
  Runner runner(program, test, plan.search.memory, Clock::time_point::max());
  result.stop = plan.run(runner, number, [&](Rules& rules) {
    rules.decisions = &result.schedule.decisions;
    result.schedule.is_fair = rules.is_fair;
    result.schedule.most_temperature = rules.most_temperature;
  });
  explain_bug(program, test, plan.search, plan.search.deadline(), result);
  return result;
}

}  // namespace assay::p
