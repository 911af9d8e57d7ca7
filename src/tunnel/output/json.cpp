// wt's fields come first, in its order.
#include "tunnel/output/report.h"
#include "tunnel/regime.h"

namespace assay::tunnel {
namespace {

class Writer {
 public:
  Writer(const Result& result, report::JsonWriter& json)
      : result_(result), graph_(result.graph), json_(json) {}

  void write() {
    constexpr std::array<std::string_view, 5> verbs{"static", "dynamic", "purpose", "run", "init"};
    json_.field("verb", verbs.at(static_cast<std::size_t>(result_.verb)));
    if (result_.verb == Verb::Run && result_.structure) {
      write_metric(result_.structure->tension);
    } else if (result_.structure) {
      const Tension& tension = result_.structure->tension;
      json_.field("r_est", tension.order);
      json_.field("regime", regime_of(tension.order).name);
      number("k_c", tension.critical_coupling);
      zones("decoherence_zones", tension.zones);
    } else if (result_.dynamics) {
      points("r_dyn_series", result_.dynamics->synchrony.series);
      violations("violations", result_.dynamics->violations);
      json_.field("regime_actual", regime_of(result_.order()).label);
    } else if (result_.purpose) {
      number("p_or_full", result_.purpose->share_inside);
      scores("scores", result_.purpose->scores);
    }
    if (result_.structure) {
      write_structure(*result_.structure);
    }
    if (result_.dynamics) {
      write_dynamics(*result_.dynamics);
    }
    if (result_.purpose) {
      write_purpose(*result_.purpose);
    }
    if (result_.verb != Verb::Purpose) {
      write_graph();
    }
    report::write_passed_over(result_.passed_over, json_);
  }

 private:
  void write_metric(const Tension& tension) {
    const Dynamics no_dynamics;
    const Purpose no_purpose;
    const Dynamics& dynamics = result_.dynamics ? *result_.dynamics : no_dynamics;
    const Purpose& purpose = result_.purpose ? *result_.purpose : no_purpose;
    points("r_dyn_series", dynamics.synchrony.series);
    number("s_flat_est", 1 - purpose.share_inside);
    violations("holonomy_violations", dynamics.violations);
    zones("decoherence_zones", tension.zones);
    scores("contribution_scores", purpose.scores);
    json_.field("regime", regime_of(result_.order()).label);
    json_.field("r_est", tension.order);
    number("k_c", tension.critical_coupling);
    json_.object_field("measured", [&] {
      json_.field("r_est", tension.order.has_value());
      json_.field("r_dyn", dynamics.synchrony.order.has_value());
      json_.field("s_flat_est", result_.purpose.has_value());
      json_.field("aperture_drift", dynamics.units_with_ranges > 0);
    });
  }

  void write_structure(const Structure& structure) {
    json_.array_field("cycle_candidates", structure.candidates, [&](const RankedCycle& one) {
      json_.array([&] {
        json_.array([&] {
          std::ranges::for_each(structure.cycles[one.cycle], [&](Vertex unit) { id(unit); });
        });
        exactly(one.figure);
      });
    });
    json_.object_field("cycles", [&] {
      json_.field("count", structure.cycles.size());
      json_.field("capped", structure.cycles.complete_up_to.has_value());
      if (structure.cycles.complete_up_to) {
        json_.field("complete_up_to", *structure.cycles.complete_up_to);
      }
    });
    tangles("tangles", structure.tangles);
    tangles("loose_tangles", structure.loose_tangles);
    zones("tense_clusters", structure.tension.clusters);
  }

  void tangles(std::string_view name, std::span<const Tangle> all) {
    json_.objects_field(name, all, [&](const Tangle& tangle) {
      json_.array_field("units", tangle.units, [&](UnitIndex unit) { id(unit); });
      edges("shortest_cycle", tangle.shortest_cycle);
      edges("cuts", tangle.cuts);
      json_.field("cuts_are_fewest", tangle.are_cuts_fewest);
      edges("new_edges", tangle.new_edges);
    });
  }

  void edges(std::string_view name, std::span<const EdgeIndex> all) {
    json_.objects_field(name, all, [&](EdgeIndex index) {
      const Edge& edge = graph_.edges[index];
      json_.field("from", graph_.units[edge.from].id);
      json_.field("to", graph_.units[edge.to].id);
      json_.field("kind", name_of(edge.kind));
      json_.place_fields(graph_.place(edge.site));
    });
  }

  void write_graph() {
    json_.object_field("graph", [&] {
      json_.field("origin", graph_.origin == Origin::Source ? "source" : "file");
      json_.path_field("path", graph_.files.front());
      json_.field("level", graph_.unit_noun());
      json_.field("units", graph_.units.size());
      json_.field("edges", graph_.edges.size());
    });
    if (graph_.origin != Origin::Source) {
      return;
    }
    const source::Coverage& coverage = graph_.coverage;
    json_.object_field("coverage", [&] {
      json_.field("files", coverage.files);
      gaps("unreadable", coverage.unreadable);
      gaps("partly_parsed", coverage.syntax_errors);
      gaps("unresolved_imports", coverage.unresolved_imports);
      json_.field("external_imports", coverage.external_imports);
      json_.field("inactive_imports", coverage.inactive_imports);
      json_.field("resolved_calls", coverage.resolved_calls);
      json_.field("unresolved_calls", coverage.unresolved_calls);
      json_.field("external_calls", coverage.external_calls);
    });
  }

  void gaps(std::string_view name, std::span<const source::Gap> all) {
    json_.objects_field(name, all, [&](const source::Gap& gap) {
      json_.field("text", gap.text);
      json_.place_fields(gap.place);
    });
  }

  void write_dynamics(const Dynamics& dynamics) {
    json_.objects_field("drift_events", dynamics.drift_events, [&](const DriftEvent& event) {
      json_.field("unit_id", event.unit);
      number("t", event.sample.time);
      numbers("state", event.sample.state);
      json_.place_fields(event.sample.place);
    });
    json_.field("drift_count", dynamics.drift_count);
    json_.field("units_with_ranges", dynamics.units_with_ranges);
    const Synchrony& synchrony = dynamics.synchrony;
    json_.object_field("phase", [&] {
      json_.field("estimator", name_in(estimator_names(), synchrony.estimator));
      json_.field("r_dyn", synchrony.order);
      number("time_origin", synchrony.origin);
      number("dt", synchrony.step);
      if (synchrony.shuffled) {
        number("shuffled_r_dyn", synchrony.shuffled->mean_order);
        number("p_value", synchrony.shuffled->p_value);
      }
    });
    json_.objects_field("loops", dynamics.loops, [&](const Loop& loop) { write_loop(loop); });
  }

  void write_loop(const Loop& loop) {
    const std::vector<std::string>& units = loop.spec.units;
    const Trend& trend = loop.trend;
    texts("units", units);
    json_.field("declared", loop.is_declared);
    json_.field("expect", name_in(expectation_names(), loop.spec.expectation));
    json_.field("verdict", name_of(trend.verdict));
    json_.field("trips", loop.trips);
    if (!loop.reason_not_checked.empty()) {
      json_.field("reason", loop.reason_not_checked);
    }
    if (loop.trips == 0) {
      return;
    }
    json_.field("dimension", loop.dimension);
    number("total", trend.total);
    number("slope", trend.slope);
    number("late_slope", trend.late_slope);
    if (trend.interval) {
      numbers("interval", {trend.interval->low, trend.interval->high});
    }
    number("largest", loop.largest.value);
    json_.field("trips_past_tolerance", loop.trips_past_tolerance);
    const auto write_edge = [&](std::size_t edge) {
      json_.field("from", units[edge]);
      json_.field("to", units[(edge + 1) % units.size()]);
      number("gain", loop.gains[edge]);
    };
    json_.objects_field("edges", first_vertices(units.size()), write_edge);
    if (const std::optional<std::size_t> entry = loop.entry) {
      json_.object_field("enters_at", [&] { write_edge(*entry); });
    }
    points("holonomy_per_trip", loop.per_trip);
    points("drift", loop.drift);
  }

  void write_purpose(const Purpose& purpose) {
    json_.object_field("cell", [&] {
      numbers("centre", purpose.cell.centre);
      number("radius", purpose.cell.radius);
      number("beta", purpose.cell.beta);
    });
    json_.object_field("entropy", [&] {
      std::ranges::for_each(purpose.scores,
                            [&](auto& score) { json_.field(score.unit, score.entropy); });
    });
  }

  void scores(std::string_view name, std::span<const Score> all) {
    std::vector<std::string> flagged;
    json_.object_field(name, [&] {
      for (const Score& score : all) {
        number(score.unit, score.value);
        flagged.insert(flagged.end(), score.is_flagged ? 1 : 0, score.unit);
      }
    });
    texts("purposeless", flagged);
  }

  void zones(std::string_view name, std::span<const Zone> all) {
    json_.objects_field(name, all, [&](const Zone& zone) {
      json_.array_field("units", zone.units, [&](UnitIndex unit) { id(unit); });
      number("r_est", zone.order);
      number("severity", zone.severity);
    });
  }

  void violations(std::string_view name, std::span<const Violation> all) {
    json_.objects_field(name, all, [&](const Violation& violation) {
      texts("cycle", violation.cycle);
      number("magnitude", violation.magnitude);
    });
  }

  void points(std::string_view name, std::span<const Point> all) {
    json_.array_field(name, all, [&](const Point& point) {
      json_.array([&] {
        exactly(point.time);
        exactly(point.value);
      });
    });
  }

  void id(UnitIndex unit) { json_.value(graph_.units[unit].id); }
  void exactly(double value) { json_.value(std::optional(value)); }
  void number(std::string_view name, double value) { json_.field(name, std::optional(value)); }
  void numbers(std::string_view name, const std::vector<double>& all) {
    json_.array_field(name, all, [&](double value) { exactly(value); });
  }
  void texts(std::string_view name, std::span<const std::string> all) {
    json_.array_field(name, all, [&](const std::string& text) { json_.value(text); });
  }

  const Result& result_;
  const Graph& graph_;
  report::JsonWriter& json_;
};

}  // namespace

void write_fields(const Result& result, report::JsonWriter& json) { Writer(result, json).write(); }

}  // namespace assay::tunnel
