#include "tunnel/dynamics/dynamics.h"

#include "base/error.h"
#include "tunnel/dynamics/names.h"
#include "tunnel/dynamics/purpose.h"
#include "tunnel/structure/structure.h"

namespace assay::tunnel {
namespace {

constexpr double default_step = 0.1;
constexpr std::size_t most_loops = 1000;
constexpr std::size_t most_listed_trips = 100'000;
constexpr std::size_t most_drift_events = 10'000;

/// An estimated phase must be seen several times between two samples.
double default_step_for(const Traces& traces, Estimator estimator) {
  double step = traces.has_ordinals ? 1 : default_step;
  for (const Track& track :
       estimator == Estimator::Raw ? std::span<const Track>() : traces.tracks) {
    const double length = track.last().time - track.first().time;
    while (!traces.has_ordinals && length > 0 &&
           step * 4 * static_cast<double>(track.size()) > length) {
      step /= 10;
    }
  }
  return step;
}

std::vector<std::string> from_least(std::vector<std::string> names) {
  std::ranges::rotate(names, std::ranges::min_element(names));
  return names;
}

class Analyst {
 public:
  Analyst(const Graph& graph, const Cycles& cycles, const Traces& traces, const Options& options)
      : graph_(graph),
        cycles_(cycles),
        traces_(traces),
        options_(options),
        names_(graph),
        tracks_(graph.units.size()) {
    for (const Track& track : traces.tracks) {
      const std::optional<UnitIndex> unit = names_.find(track.unit());
      if (unit && track.width() > 0 && !traces.timed_units.contains(track.unit())) {
        tracks_[*unit] = &track;
      }
    }
  }

  void find_loops(Dynamics& dynamics, Workers& workers) {
    std::set<std::vector<std::string>> declared;
    for (const LoopSpec& spec : options_.loops) {
      add_declared(spec, dynamics);
      declared.insert(from_least(ids_of(spec.units)));
    }
    std::vector<RankedCycle> ranked;
    for (std::size_t at = 0; at < cycles_.size(); ++at) {
      if (const std::optional<double> magnitude = whole_trace_holonomy(cycles_[at])) {
        ranked.push_back({at, *magnitude});
      } else if (!declared.contains(from_least(ids_of(cycles_[at])))) {
        ++dynamics.cycles_without_traces;
      }
    }
    rank(ranked, cycles_);
    add_undeclared(ranked, declared, dynamics);
    const TripOptions trips{options_.tolerance,
                            false_alarm_risk / static_cast<double>(dynamics.loops.size()),
                            most_listed_trips / std::max<std::size_t>(dynamics.loops.size(), 1)};
    workers.for_each(dynamics.loops.size(), [&](std::size_t at) {
      if (dynamics.loops[at].reason_not_checked.empty()) {
        measure_trips(dynamics.loops[at], members_[at], trips);
      }
    });
    list_violations(ranked, dynamics);
  }

 private:
  std::vector<std::string> ids_of(std::span<const Vertex> cycle) const {
    std::vector<std::string> ids;
    std::ranges::transform(cycle, std::back_inserter(ids),
                           [&](Vertex unit) { return graph_.units[unit].id; });
    return ids;
  }

  std::vector<std::string> ids_of(std::vector<std::string> names) const {
    for (std::string& name : names) {
      const std::optional<UnitIndex> unit = names_.find(name);
      name = unit ? graph_.units[*unit].id : name;
    }
    return names;
  }

  /// The largest, over the units at which the cycle could start.
  std::optional<double> whole_trace_holonomy(std::span<const Vertex> cycle) const {
    std::optional<double> largest;
    for (std::size_t at = 0; at < cycle.size(); ++at) {
      const Track* last = tracks_[cycle[at]];
      const Track* first = tracks_[cycle[(at + 1) % cycle.size()]];
      if (first != nullptr && last != nullptr) {
        largest = std::max(largest.value_or(0), distance(last->last().state, first->first().state));
      }
    }
    return largest;
  }

  void add_declared(const LoopSpec& spec, Dynamics& dynamics) {
    Loop& loop = dynamics.loops.emplace_back(Loop{spec, true});
    std::vector<const Track*>& members = members_.emplace_back();
    for (const std::string& name : spec.units) {
      const std::optional<UnitIndex> unit = names_.find(name);
      const Track* own = traces_.track_of(name);
      members.push_back(own == nullptr && unit ? tracks_[*unit] : own);
      if (members.back() == nullptr || members.back()->width() == 0 ||
          traces_.timed_units.contains(name)) {
        loop.reason_not_checked = fmt::format("the traces hold no state of `{}`", name);
      }
    }
  }

  /// As many as can be followed in a few passes over the traces.
  void add_undeclared(std::span<const RankedCycle> ranked, std::set<std::vector<std::string>> known,
                      Dynamics& dynamics) {
    std::size_t allowed = 50'000'000;
    std::ranges::for_each(traces_.tracks, [&](const Track& track) { allowed += 4 * track.size(); });
    for (const RankedCycle& one : ranked) {
      if (allowed == 0 || dynamics.loops.size() >= most_loops) {
        ++dynamics.cycles_past_limit;
        continue;
      }
      std::vector<const Track*> members;
      for (const Vertex unit : cycles_[one.cycle]) {
        members.insert(members.end(), tracks_[unit] == nullptr ? 0 : 1, tracks_[unit]);
      }
      std::ranges::rotate(members, std::ranges::min_element(members, {}, [](const Track* track) {
                            return std::pair(track->first().time, ~track->size());
                          }));
      Loop loop;
      for (const Track* track : members) {
        loop.spec.units.push_back(track->unit());
        allowed -= std::min(allowed, track->size());
      }
      if (known.insert(from_least(ids_of(loop.spec.units))).second) {
        loop.spec.place = members.front()->first().place;
        dynamics.loops.push_back(std::move(loop));
        members_.push_back(std::move(members));
      }
    }
  }

  /// A declared loop is held to its declaration, trip by trip, whether or not the graph has it.
  void list_violations(std::span<const RankedCycle> ranked, Dynamics& dynamics) const {
    std::set<std::vector<std::string>> judged;
    std::vector<Violation> declared;
    for (const Loop& loop : dynamics.loops) {
      if (loop.is_declared && loop.reason_not_checked.empty()) {
        judged.insert(from_least(ids_of(loop.spec.units)));
        if (loop.trend.verdict > LoopVerdict::NotChecked || loop.trips_past_tolerance > 0) {
          declared.push_back(
              {ids_of(loop.spec.units), std::max(loop.magnitude, loop.largest.value)});
        }
      }
    }
    for (const RankedCycle& one : ranked) {
      if (one.figure > options_.tolerance &&
          (judged.empty() || !judged.contains(from_least(ids_of(cycles_[one.cycle]))))) {
        dynamics.violations.push_back({ids_of(cycles_[one.cycle]), one.figure});
      }
    }
    for (Violation& violation : declared) {
      const auto place = std::ranges::find_if(dynamics.violations, [&](const Violation& other) {
        return other.magnitude < violation.magnitude;
      });
      dynamics.violations.insert(place, std::move(violation));
    }
  }

  const Graph& graph_;
  const Cycles& cycles_;
  const Traces& traces_;
  const Options& options_;
  UnitNames names_;
  /// For each unit of the graph; null if it has no state.
  std::vector<const Track*> tracks_;
  /// For each loop.
  std::vector<std::vector<const Track*>> members_;
};

}  // namespace

Dynamics analyse_dynamics(const Graph& graph, const Cycles& cycles, const Traces& traces,
                          const Options& options, Workers& workers) {
  const Estimator estimator =
      options.estimator.value_or(traces.has_states() ? Estimator::Raw : Estimator::Event);
  if (estimator != Estimator::Event && !traces.has_states() && traces.has_ordinals) {
    throw Error("{} holds no states, so only `--phase event` applies", traces.path.string());
  }
  const double step = options.time_step.value_or(default_step_for(traces, estimator));
  Dynamics dynamics{.synchrony = measure_synchrony(traces.tracks, estimator, step,
                                                   options.settings.seed.value_or(0))};
  Analyst(graph, cycles, traces, options).find_loops(dynamics, workers);
  for (const Track& track : traces.tracks) {
    dynamics.units_with_ranges += track.range() == nullptr ? 0 : 1;
    dynamics.drift_count += track.stray_count();
    for (const Sample& sample :
         track.strays() | std::views::take(most_drift_events - dynamics.drift_events.size())) {
      dynamics.drift_events.push_back({track.unit(), sample});
    }
  }
  return dynamics;
}

Graph graph_of(const Traces& traces) {
  Graph graph{.origin = Origin::Traces, .files = {traces.path}};
  std::map<std::string_view, UnitIndex> known;
  const auto unit_named = [&](const std::string& name) {
    const auto [unit, is_new] = known.try_emplace(name, static_cast<UnitIndex>(known.size()));
    graph.units.insert(graph.units.end(), is_new ? 1 : 0, {.id = name});
    return unit->second;
  };
  std::ranges::for_each(traces.tracks, unit_named, &Track::unit);
  for (const auto& [caller, callee] : traces.calls) {
    graph.edges.push_back({unit_named(caller), unit_named(callee)});
  }
  return graph;
}

std::string route_of(std::span<const std::string> units) {
  return fmt::format("{} → {}", fmt::join(units, " → "), units.front());
}

}  // namespace assay::tunnel
