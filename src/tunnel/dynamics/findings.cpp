#include "base/text.h"
#include "tunnel/dynamics/dynamics.h"
#include "tunnel/dynamics/names.h"

namespace assay::tunnel {
namespace {

using report::Finding;
using report::Level;

constexpr std::size_t most_shown = 10;

void add_evidence(const Loop& loop, Finding& finding) {
  const Trend& trend = loop.trend;
  const std::vector<std::string>& units = loop.spec.units;
  if (trend.interval) {
    finding.evidence.push_back(
        {fmt::format("at {}% confidence, from {:+.3g} to {:+.3g} a trip",
                     100 - 100 * false_alarm_risk, trend.interval->low, trend.interval->high)});
  }
  if (const double pace = trend.late_slope / trend.slope;
      trend.verdict == LoopVerdict::Drifts && (pace < 0.25 || pace > 1.5)) {
    finding.evidence.push_back(
        {fmt::format("it {}: {:+.3g} a trip over the later half",
                     pace < 1 ? "levels off" : "speeds up", trend.late_slope)});
  }
  for (std::size_t edge = 0; edge < loop.gains.size(); ++edge) {
    finding.evidence.push_back({fmt::format("{} → {} gains {:+.3g} a trip{}", units[edge],
                                            units[(edge + 1) % units.size()], loop.gains[edge],
                                            loop.entry == edge ? ": the drift enters here" : "")});
  }
  finding.next_step =
      loop.entry ? fmt::format("see what {} does with what it gets from {}",
                               units[(*loop.entry + 1) % units.size()], units[*loop.entry])
                 : "if the edges change the quantity on purpose, declare the loop's `steps`";
  if (!loop.is_declared) {
    finding.next_step +=
        "; if the loop should change it, say how under [[tunnel.loop]] in assay.toml";
  }
}

/// Nobody has said that a cycle of calls or imports should keep its state.
std::optional<Finding> finding_of(const Loop& loop, const Graph& graph) {
  const std::string route = route_of(loop.spec.units);
  const Trend& trend = loop.trend;
  Finding finding{
      .level = loop.is_declared || graph.origin == Origin::Supplied ? Level::Error : Level::Warning,
      .place = loop.spec.place};
  const std::string where = loop.dimension == 0 ? "" : fmt::format(" in state[{}]", loop.dimension);
  if (trend.verdict == LoopVerdict::NotChecked) {
    finding.rule = "loop-not-checked";
    finding.level = loop.is_declared ? Level::Error : Level::Warning;
    finding.message =
        fmt::format("the loop {} was not checked: {}", route, loop.reason_not_checked);
  } else if (trend.verdict == LoopVerdict::Drifts) {
    finding.rule = "loop-drift";
    finding.message = fmt::format("the loop {} drifts by {:+.3g} a trip{}, {:+.4g} over {}", route,
                                  trend.slope, where, trend.total, count_of(loop.trips, "trip"));
    add_evidence(loop, finding);
  } else if (trend.verdict == LoopVerdict::Undecided) {
    finding.rule = "holonomy";
    finding.message =
        fmt::format("the loop {} is off by {:+.4g}{} after {}, which cannot be put down to noise",
                    route, trend.total, where, count_of(loop.trips, "trip"));
    add_evidence(loop, finding);
  } else if (loop.trips_past_tolerance > 0) {
    finding.rule = "holonomy";
    finding.message =
        fmt::format("the loop {} is past its tolerance on {} of {}, by {:.4g} at t = {}", route,
                    loop.trips_past_tolerance, count_of(loop.trips, "trip"), loop.largest.value,
                    loop.largest.time);
  } else {
    return std::nullopt;
  }
  return finding;
}

void add_range_findings(const Traces& traces, const Options& options,
                        std::vector<Finding>& findings) {
  for (const auto& [unit, range] : options.ranges) {
    const Track* track = traces.track_of(unit);
    if (track == nullptr || track->width() == 0 ||
        (range.bounds.size() != 1 && range.bounds.size() != track->width())) {
      findings.push_back({"range-not-checked", Level::Error,
                          fmt::format("the range of {} was not checked: {}", unit,
                                      track == nullptr || track->width() == 0
                                          ? "the traces hold no state of it"
                                          : fmt::format("it has {}, for states of {}",
                                                        count_of(range.bounds.size(), "pair"),
                                                        count_of(track->width(), "number"))),
                          range.place});
    } else if (track->stray_count() > 0) {
      const Sample& first = track->strays().front();
      std::vector<std::string> bounds;
      bounds.reserve(range.bounds.size());
      for (const Interval& one : range.bounds) {
        bounds.push_back(fmt::format("[{}, {}]", one.low, one.high));
      }
      findings.push_back(
          {"aperture-drift",
           Level::Error,
           fmt::format("{} is outside its range in {} of {}, first at t = {} with [{}]", unit,
                       track->stray_count(), count_of(track->size(), "sample"), first.time,
                       shorten(fmt::format("{}", fmt::join(first.state, ", ")), 200)),
           first.place,
           {{shorten(fmt::format("allowed: {}", fmt::join(bounds, ", ")), 200), range.place}}});
    }
  }
}

void add_limits(const Graph& graph, const Dynamics& dynamics, const Traces& traces,
                std::vector<Finding>& findings) {
  const auto add = [&](bool applies, const char* rule, Level level, std::string message) {
    if (applies) {
      findings.push_back({rule, level, std::move(message), {traces.path}});
    }
  };
  const UnitNames names(graph);
  std::vector<std::string_view> strangers;
  for (const Track& track : traces.tracks) {
    strangers.insert(strangers.end(), names.find(track.unit()) ? 0 : 1, track.unit());
  }
  add(!strangers.empty(), "unknown-unit", Level::Note,
      fmt::format("the graph has no unit for {}: {}", count_of(strangers.size(), "trace"),
                  shorten(fmt::format("{}", fmt::join(strangers, ", ")), 300)));
  add(dynamics.cycles_without_traces > 0, "loop-not-checked",
      graph.origin == Origin::Supplied ? Level::Warning : Level::Note,
      fmt::format("{} could not be checked, for want of traces with states",
                  count_of(dynamics.cycles_without_traces, "cycle")));
  add(dynamics.cycles_past_limit > 0, "loop-not-checked", Level::Warning,
      fmt::format("{} with less holonomy were not followed trip by trip; declare any that matter",
                  count_of(dynamics.cycles_past_limit, "more cycle")));
  add(dynamics.synchrony.is_step_widened, "step-widened", Level::Note,
      fmt::format("R_dyn is taken at steps of {:g}, since --dt would give too many points",
                  dynamics.synchrony.step));
  add(traces.tracks.size() == 1 || !dynamics.synchrony.order, "no-evidence", Level::Warning,
      "fewer than two units have a phase, so R_dyn shows nothing");
}

}  // namespace

void add_findings(const Graph& graph, const Dynamics& dynamics, const Traces& traces,
                  const Options& options, std::vector<Finding>& findings) {
  std::size_t count = 0;
  for (const Loop& loop : dynamics.loops) {
    if (std::optional<Finding> finding = finding_of(loop, graph)) {
      finding->is_in_summary = ++count > most_shown;
      findings.push_back(std::move(*finding));
    }
  }
  add_range_findings(traces, options, findings);
  add_limits(graph, dynamics, traces, findings);
}

}  // namespace assay::tunnel
