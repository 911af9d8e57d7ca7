// The dynamic phase.
#pragma once

#include "tunnel/dynamics/trips.h"
#include "tunnel/graph/graph.h"
#include "tunnel/structure/cycles.h"

namespace assay::tunnel {

/// The chance that any loop of a run which has only noise is said to drift.
inline constexpr double false_alarm_risk = 1e-4;

struct Violation {
  std::vector<std::string> cycle;
  double magnitude = 0;
};

struct DriftEvent {
  std::string unit;
  Sample sample;
};

struct Dynamics {
  Synchrony synchrony;
  /// wt's figure, from the two ends of the traces, the largest first.
  std::vector<Violation> violations;
  std::vector<Loop> loops;
  /// Cycles of the graph that are not among `loops`.
  std::size_t cycles_without_traces = 0;
  std::size_t cycles_past_limit = 0;
  std::vector<DriftEvent> drift_events;
  /// With those that are not listed.
  std::size_t drift_count = 0;
  std::size_t units_with_ranges = 0;
};

/// `cycles` are the graph's.
Dynamics analyse_dynamics(const Graph& graph, const Cycles& cycles, const Traces& traces,
                          const Options& options, Workers& workers);

void add_findings(const Graph& graph, const Dynamics& dynamics, const Traces& traces,
                  const Options& options, std::vector<report::Finding>& findings);

/// The units of the traces, joined as they were seen to call each other.
Graph graph_of(const Traces& traces);

/// "a → b → a"
std::string route_of(std::span<const std::string> units);

}  // namespace assay::tunnel
