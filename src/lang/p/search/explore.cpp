#include "lang/p/search/explore.h"

#include <algorithm>

#include "lang/p/search/shorten.h"

namespace assay::p {
namespace {

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

bool can_be_hot(const Test& test) {
  return std::ranges::any_of(test.monitors, [](const MachineType* monitor) {
    return std::ranges::any_of(monitor->states, &State::is_hot);
  });
}

void sample_liveness(const Program& program, const Test& test, Search search, Workers& workers,
                     Exploration& result) {
  constexpr std::uint64_t schedules = 20;
  search.strategy = {Strategy::Kind::Random};
  search.schedules = schedules;
  Exploration sampled{.reached = result.reached, .schedule = {test.name}};
  sample(program, test, search, search.deadline(), workers, [](double) {}, sampled);
  result.leaves_liveness_open = result.has_cycle;
  result.stop = std::move(sampled.stop);
  result.schedule = std::move(sampled.schedule);
}

}  // namespace

Search Search::under(const settings::Settings& settings) const {
  Search search = *this;
  search.seed = settings.seed.value_or(0);
  search.time = process::Seconds(settings.timeout.value_or(time.count()));
  search.memory = settings.memory.value_or(memory / process::mebibyte) * process::mebibyte;
  return search;
}

void explain_bug(const Program& program, const Test& test, const Search& search,
                 Clock::time_point deadline, Exploration& result) {
  if (result.stop && is_bug(result.stop->fate)) {
    result.found_steps = result.stop->steps;
    Runner shortening(program, test, search.memory, deadline);
    shorten(shortening, *result.stop, search.seed, result.schedule.decisions);
    Runner tracing(program, test, search.memory, Clock::time_point::max());
    result.stop = replay(tracing, result.schedule, search.bounds.fails_at_bound, result.trace);
  }
}

Exploration explore(const Program& program, const Test& test, const Search& search,
                    Workers& workers, const OnProgress& on_progress) {
  const Clock::time_point start = Clock::now();
  Exploration result{.reached = std::vector<bool>(program.sites.size()), .schedule = {test.name}};
  const Clock::time_point deadline = search.deadline();
  if (search.strategy.kind == Strategy::Kind::Exhaustive) {
    Runner runner(program, test, search.memory, deadline);
    exhaust(runner, search, on_progress, result);
    if (!result.stop && (result.has_cycle || !result.is_complete) && can_be_hot(test)) {
      sample_liveness(program, test, search, workers, result);
    }
  } else {
    sample(program, test, search, deadline, workers, on_progress, result);
  }
  result.seconds = seconds_since(start);
  explain_bug(program, test, search, deadline, result);
  return result;
}

Exploration explore_one(const Program& program, const Test& test, const Search& search,
                        const Schedule& schedule) {
  const Clock::time_point start = Clock::now();
  Runner runner(program, test, search.memory, search.deadline());
  Exploration result{.schedule = schedule};
  Ending ending = replay(runner, schedule, search.bounds.fails_at_bound, result.trace);
  result.is_out_of_time = ending.fate == Fate::OutOfTime;
  result.schedules = result.is_out_of_time ? 0 : 1;
  result.steps = result.found_steps = ending.steps;
  result.seconds = seconds_since(start);
  if (ending.fate != Fate::Finished && !result.is_out_of_time) {
    result.stop = std::move(ending);
  }
  return result;
}

}  // namespace assay::p
