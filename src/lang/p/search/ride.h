// One exploration of several tests, on which any number of further monitors ride. Monitors take no
// steps, so each sees the schedules that it would see alone.
#pragma once

#include <map>
#include <set>

#include "lang/p/search/explore.h"

namespace assay::p {

struct Course {
  /// Among the program's tests.
  std::size_t test = 0;
  /// For PCT.
  std::uint64_t length = 1;
};

/// Numbers the schedules: the courses take turns, and so do the strategies.
struct Plan {
  Search search;
  std::vector<Strategy> strategies;
  std::vector<Course> courses;
  /// It ends at about the first of these, once each course has had a turn.
  std::uint64_t schedules = 0;
  std::uint64_t steps = 0;

  const Course& course_of(std::uint64_t number) const { return courses[number % courses.size()]; }
  /// `adjust` may add to the rules.
  Ending run(Runner& runner, std::uint64_t number, const std::function<void(Rules&)>& adjust) const;
};

/// The first schedule that went wrong in some way, and how many did.
struct Sighting {
  std::uint64_t number = Runner::never;
  Ending ending;
  std::uint64_t count = 0;
};

struct Riders {
  std::span<const MachineType* const> guests;
  /// The tests' own monitors fail as guests do.
  bool spares_monitors = false;
  /// A monitor that has failed in more schedules than this is no longer run.
  std::uint64_t tolerance = 0;
  bool stops_at_failure = false;
};

struct Ride {
  std::uint64_t schedules = 0;
  std::uint64_t steps = 0;
  std::uint64_t longest = 0;
  /// Those that ended by themselves, with no failure.
  std::uint64_t finished = 0;
  std::uint64_t cut_off = 0;
  /// Of those, the ones in which a monitor could have been hot for too long.
  std::uint64_t fairly_cut_off = 0;
  bool is_out_of_time = false;
  std::map<const MachineType*, Sighting> breaches;
  /// The system's own bugs and foreign calls, by test, kind and place.
  std::map<std::tuple<std::size_t, Fate, const Source*, std::uint32_t>, Sighting> failures;
  /// The begin and end of each site that was reached.
  std::set<std::tuple<const Source*, std::uint32_t, std::uint32_t>> reached;

  bool has_reached(Span span) const {
    return reached.contains({span.source, span.begin, span.end});
  }
  /// By number.
  std::vector<const Sighting*> failures_in_order() const;
};

/// On this thread alone if there are no `workers`. The result is the same either way.
Ride ride(const Program& program, const Plan& plan, const Riders& riders, Workers* workers,
          const OnProgress& on_progress = {});

/// That schedule again, shortened and traced: with this monitor alone or, with none, as it was.
Exploration retrace(const Program& program, const Plan& plan, std::uint64_t number,
                    const MachineType* monitor);

}  // namespace assay::p
