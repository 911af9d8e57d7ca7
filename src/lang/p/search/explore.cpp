#include "lang/p/search/explore.h"

#include "lang/p/search/shorten.h"

namespace assay::p {
namespace {

Clock::time_point deadline_of(const Search& search) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(search.time);
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace

Exploration explore(const Program& program, const Test& test, const Search& search,
                    Workers& workers, const OnProgress& on_progress) {
  const Clock::time_point start = Clock::now();
  Exploration result{.reached = std::vector<bool>(program.sites.size()), .schedule = {test.name}};
  if (search.strategy.kind == Strategy::Kind::Exhaustive) {
    Runner runner(program, test, search.memory, deadline_of(search));
    exhaust(runner, search, on_progress, result);
  } else {
    sample(program, test, search, deadline_of(search), workers, on_progress, result);
  }
  result.seconds = seconds_since(start);
  if (result.stop && is_bug(result.stop->fate)) {
    result.found_steps = result.stop->steps;
    Runner shortening(program, test, search.memory, deadline_of(search));
    shorten(shortening, *result.stop, search.seed, result.schedule.decisions);
    Runner tracing(program, test, search.memory, deadline_of(search));
    // A bug at the step bound is none to a replay, which has no bound.
    if (Ending again = replay(tracing, result.schedule, &result.trace);
        again.fate == result.stop->fate) {
      result.stop = std::move(again);
    }
  }
  return result;
}

Exploration explore_one(const Program& program, const Test& test, const Search& search,
                        const Schedule& schedule) {
  const Clock::time_point start = Clock::now();
  Runner runner(program, test, search.memory, deadline_of(search));
  Exploration result{.schedule = schedule};
  Ending ending = replay(runner, schedule, &result.trace);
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
