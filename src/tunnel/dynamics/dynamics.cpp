#include "tunnel/dynamics/dynamics.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "tunnel/dynamics/names.h"
#include "tunnel/dynamics/purpose.h"
#include "tunnel/structure/structure.h"

namespace assay::tunnel {
namespace {

constexpr double default_step = 0.1;
constexpr std::size_t most_loops = 1000;
constexpr std::size_t most_listed_trips = 100'000;
constexpr std::size_t most_drift_events = 10'000;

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

  /// A loop that is declared to change its state is held to that, not to the identity.
  void list_violations(std::vector<RankedCycle> ranked, Dynamics& dynamics) const {
    std::map<std::vector<std::string>, double> declared;
    for (const Loop& loop : dynamics.loops) {
      if (loop.is_declared &&
          (loop.spec.expectation != Expectation::Identity || !loop.spec.steps.empty())) {
        declared[from_least(ids_of(loop.spec.units))] = loop.magnitude;
      }
    }
    for (RankedCycle& one : declared.empty() ? std::span<RankedCycle>() : ranked) {
      const auto found = declared.find(from_least(ids_of(cycles_[one.cycle])));
      one.figure = found == declared.end() ? one.figure : found->second;
    }
    std::erase_if(ranked, [&](const RankedCycle& one) { return one.figure <= options_.tolerance; });
    rank(ranked, cycles_);
    for (const RankedCycle& one : ranked) {
      dynamics.violations.push_back({ids_of(cycles_[one.cycle]), one.figure});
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
  const double step = options.time_step.value_or(traces.has_ordinals ? 1 : default_step);
  Dynamics dynamics{.synchrony = measure_synchrony(traces.tracks, options.estimator, step,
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
  for (const Track& track : traces.tracks) {
    graph.units.push_back({.id = track.unit()});
  }
  for (const auto& [caller, callee] : traces.calls) {
    const Track* from = traces.track_of(caller);
    const Track* to = traces.track_of(callee);
    if (from != nullptr && to != nullptr) {
      graph.edges.push_back({static_cast<UnitIndex>(from - traces.tracks.data()),
                             static_cast<UnitIndex>(to - traces.tracks.data())});
    }
  }
  return graph;
}

std::string route_of(std::span<const std::string> units) {
  return fmt::format("{} → {}", fmt::join(units, " → "), units.front());
}

}  // namespace assay::tunnel
