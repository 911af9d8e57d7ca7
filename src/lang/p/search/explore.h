#pragma once

#include <functional>

#include "base/parallel.h"
#include "lang/p/search/schedule.h"
#include "lang/p/search/strategy.h"
#include "settings/settings.h"

namespace assay::p {

struct Search {
  /// With no number of schedules given, sampling ends at whichever of these comes first.
  static constexpr std::uint64_t default_schedules = 100'000;
  static constexpr std::uint64_t default_steps = 20'000'000;
  /// An exhaustive search remembers no more states than this.
  static constexpr std::size_t most_states = 10'000'000;

  Strategy strategy;
  Bounds bounds;
  /// 0 for as many as there is time for.
  std::optional<std::uint64_t> schedules;
  /// Sampling starts at the schedule of this number, and ends where it would have.
  std::uint64_t first_schedule = 0;
  std::uint64_t seed = 0;
  std::size_t memory = std::size_t{256} << 20;
  std::chrono::duration<double> time{300};

  /// With the seed, and the limits of time and memory, that these give.
  Search under(const settings::Settings& settings) const;
  Clock::time_point deadline() const {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
  }
};

struct Exploration {
  /// With those before the first.
  std::uint64_t schedules = 0;
  std::uint64_t steps = 0;
  /// How many reached the step bound.
  std::uint64_t cut_off = 0;
  bool is_out_of_time = false;
  // Of an exhaustive search.
  std::size_t states = 0;
  bool is_complete = false;
  /// Some run comes back to a state that it was in, so it can go on for ever.
  bool has_cycle = false;
  /// That, in a test with a monitor that can be hot, which an exhaustive search cannot judge.
  bool leaves_liveness_open = false;
  /// By site.
  std::vector<bool> reached;
  double seconds = 0;

  /// The bug, foreign call or misfit that ended the search, and what led to it.
  std::optional<Ending> stop;
  Schedule schedule;
  Trace trace;
  /// Before shortening.
  std::uint64_t found_steps = 0;
};

/// Is told what share of the budget has newly been spent.
using OnProgress = std::function<void(double)>;

/// Stops at the first schedule, by number, that has a bug.
Exploration explore(const Program& program, const Test& test, const Search& search,
                    Workers& workers, const OnProgress& on_progress);

Exploration explore_one(const Program& program, const Test& test, const Search& search,
                        const Schedule& schedule);

/// Shortens the schedule that led to the result's bug, and fills in its trace.
void explain_bug(const Program& program, const Test& test, const Search& search,
                 Clock::time_point deadline, Exploration& result);

/// The number of steps that PCT should spread its demotions over.
std::uint64_t typical_length(Runner& runner, const Search& search);

// The two ways to search. They fill in the counts, `stop` and the schedule's decisions.
void sample(const Program& program, const Test& test, const Search& search,
            Clock::time_point deadline, Workers& workers, const OnProgress& on_progress,
            Exploration& result);
void exhaust(Runner& runner, const Search& search, const OnProgress& on_progress,
             Exploration& result);

}  // namespace assay::p
