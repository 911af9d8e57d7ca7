// The labels are wt's, so that what reads its output can read this.
#include "base/text.h"
#include "tunnel/output/report.h"
#include "tunnel/regime.h"

namespace assay::tunnel {
namespace {

using report::Tone;

constexpr std::size_t most_rows = 10;
constexpr std::size_t most_ids = 12;
constexpr std::size_t map_width = 40;
constexpr std::size_t bar_width = 20;

std::string repeated(std::string_view text, std::size_t count) {
  return fmt::format("{}", fmt::join(std::vector(count, text), ""));
}

template <typename Names>
std::string id_list(const Names& names) {
  const std::size_t size = std::ranges::size(names);
  return fmt::format("[\"{}\"{}]", fmt::join(names | std::views::take(most_ids), "\", \""),
                     size > most_ids ? fmt::format(", and {} more", size - most_ids) : "");
}

std::string figure(std::optional<double> value) {
  return value ? fmt::format("{:.4f}", *value) : "not measured";
}

class Printer {
 public:
  Printer(const Result& result, report::Terminal& terminal)
      : result_(result), graph_(result.graph), out_(terminal) {}

  void print() {
    report::print_passed_over(result_.passed_over, out_);
    if (result_.verb == Verb::Run && result_.structure) {
      print_box(*result_.structure);
    } else if (result_.structure) {
      print_static(*result_.structure);
    } else if (result_.dynamics) {
      print_dynamic(*result_.dynamics);
    } else if (result_.purpose) {
      out_.line("P_OR (full)  : " + figure(result_.purpose->share_inside));
      print_scores(*result_.purpose);
    } else {
      print_graph();
    }
  }

 private:
  void print_graph() {
    row("Project : " + out_.show(result_.project));
    row(fmt::format("Units   : {}   Edges: {}   ({})", graph_.units.size(), graph_.edges.size(),
                    graph_.origin == Origin::Source
                        ? fmt::format("{}s and {}s", graph_.unit_noun(), graph_.edge_noun())
                        : "from " + out_.show(fs::path(graph_.files.front()))));
    if (graph_.origin == Origin::Source) {
      const source::Coverage& read = graph_.coverage;
      row(fmt::format("Files   : {}; {} parsed in part, {} unreadable", read.files,
                      read.syntax_errors.size(), read.unreadable.size()));
      row(fmt::format("Imports : {} unresolved, {} external, {} not compiled",
                      read.unresolved_imports.size(), read.external_imports,
                      read.inactive_imports));
      row(fmt::format("Calls   : {} resolved, {} unresolved, {} external", read.resolved_calls,
                      read.unresolved_calls, read.external_calls));
    }
  }

  void print_tangles(const Structure& structure) {
    std::size_t cuts = 0;
    std::ranges::for_each(structure.tangles, [&](const Tangle& one) { cuts += one.cuts.size(); });
    row(fmt::format(
        "Tangles : {}{}{}", structure.tangles.size(),
        cuts == 0 ? "" : fmt::format(", with {} to cut", count_of(cuts, graph_.edge_noun())),
        structure.loose_tangles.empty() ? ""
                                        : fmt::format("; {} more through lazy or type-only imports",
                                                      structure.loose_tangles.size())));
  }

  void print_static(const Structure& structure) {
    const Tension& tension = structure.tension;
    print_graph();
    print_tangles(structure);
    print_regime("Regime  : ", tension.order);
    row("R_est   : " + figure(tension.order));
    row("K_c     : " + figure(tension.critical_coupling));
    row(tension.zones.empty() ? "Zones   : (none)" : "Zones   :");
    const auto print_zone = [&](const Zone& zone) {
      row(fmt::format("  R_est={:.4f}  Δ={:.4f}  {}", zone.order, zone.severity, ids(zone.units)),
          regime_of(zone.order).tone);
    };
    rows(tension.zones, print_zone);
    if (!tension.clusters.empty()) {
      row("Tense   :");
      rows(tension.clusters, print_zone);
    }
    if (!structure.candidates.empty()) {
      row("Cycles  :");
      rows(structure.candidates, [&](const RankedCycle& one) {
        row(fmt::format("  residual={:.4f}  {}", one.figure, ids(structure.cycles[one.cycle])));
      });
    }
  }

  void print_dynamic(const Dynamics& dynamics) {
    print_regime("Regime (actual)    : ", result_.order());
    print_synchrony("R_dyn ({:<5})      : ", dynamics.synchrony);
    row(fmt::format("Holonomy violations: {}", dynamics.violations.size()));
    rows(dynamics.violations, [&](const Violation& one) {
      row(fmt::format("  |hol|={:.4f}  {}", one.magnitude, id_list(one.cycle)));
    });
    row(fmt::format("Loops, trip by trip: {}", dynamics.loops.size()));
    print_loops(dynamics, "  ");
    row("Aperture drift     : " + drift_of(dynamics));
  }

  void print_box(const Structure& structure) {
    const Dynamics none;
    const Dynamics& dynamics = result_.dynamics ? *result_.dynamics : none;
    const std::string_view empty = result_.dynamics ? "(none)" : "(not measured)";
    margin_ = "║  ";
    rule("╔", " Wind Tunnel Report ", "╗");
    print_regime("Regime       : ", result_.order());
    row("R_est        : " + figure(structure.tension.order));
    print_synchrony("R_dyn ({:<5}): ", dynamics.synchrony);
    row("S_flat_est   : " +
        figure(result_.purpose ? std::optional(1 - result_.purpose->share_inside) : std::nullopt));
    row("K_c estimate : " + figure(structure.tension.critical_coupling));
    row("Range drift  : " + drift_of(dynamics));
    if (!result_.is_saved) {
      rule("╠", " Graph ", "╣");
      print_graph();
      print_tangles(structure);
    }
    rule("╠", " Decoherence Zones (sorted by severity) ", "╣");
    rows(
        structure.tension.zones,
        [&](const Zone& zone) {
          row(fmt::format("{}  R_est={:.3f}  Δ={:.3f}", ids(zone.units), zone.order, zone.severity),
              regime_of(zone.order).tone);
        },
        "(none)");
    rule("╠", " Holonomy Violations ", "╣");
    rows(
        dynamics.violations,
        [&](const Violation& one) {
          row(fmt::format("cycle {}  |hol|={:.4f}", id_list(one.cycle), one.magnitude));
        },
        empty);
    if (!dynamics.loops.empty()) {
      rule("╠", " Loops, Trip by Trip ", "╣");
      print_loops(dynamics, "");
    }
    rule("╠", " Contribution Scores ", "╣");
    if (result_.purpose) {
      print_scores(*result_.purpose);
    }
    rule("╠", " Purposeless Units ", "╣");
    const std::vector<std::string_view> flagged = flagged_units();
    row(flagged.empty() ? std::string(empty) : id_list(flagged));
    rule("╚", "", "╝");
  }

  std::vector<std::string_view> flagged_units() const {
    std::vector<std::string_view> units;
    for (const Score& score :
         result_.purpose ? result_.purpose->scores : std::span<const Score>()) {
      units.insert(units.end(), score.is_flagged ? 1 : 0, score.unit);
    }
    return units;
  }

  /// The scale from 0 to 1, in the five regimes' colours, with a mark at this order.
  void print_regime(std::string_view label, std::optional<double> order) {
    const Regime& regime = regime_of(order);
    out_.write(margin_).write(label).line(regime.label, regime.tone);
    if (!order) {
      return;
    }
    const auto mark =
        static_cast<std::size_t>(std::clamp(*order * map_width, 0.0, map_width - 1.0));
    out_.write(margin_).write(std::string(label.size() - 2, ' ') + "0 ");
    for (std::size_t at = 0; at < map_width; ++at) {
      const Regime& here = regime_of((static_cast<double>(at) + 0.5) / map_width);
      const bool begins =
          at > 0 && &here != &regime_of((static_cast<double>(at) - 0.5) / map_width);
      out_.write(at == mark ? "●" : begins ? "┼" : "─", here.tone);
    }
    out_.line(" 1");
  }

  /// Each cell of the strip shows the lowest R_dyn of its stretch of time.
  void print_synchrony(fmt::format_string<const char*> format, const Synchrony& synchrony) {
    const std::string label = fmt::format(format, synchrony.shuffled ? "mean" : "final");
    row(label + figure(synchrony.order) +
        (synchrony.shuffled
             ? fmt::format("; {:.4f} when shuffled, p = {:.3f}", synchrony.shuffled->mean_order,
                           synchrony.shuffled->p_value)
             : ""));
    const std::span<const Point> series = synchrony.series;
    const std::size_t cells = std::min(series.size(), map_width);
    if (cells < 2) {
      return;
    }
    constexpr std::array heights{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    out_.write(margin_).write(std::string(label.size(), ' '));
    for (std::size_t at = 0; at < cells; ++at) {
      const auto stretch =
          series.first((at + 1) * series.size() / cells).subspan(at * series.size() / cells);
      const double lowest = std::ranges::min(stretch, {}, &Point::value).value;
      out_.write(heights.at(static_cast<std::size_t>(lowest > 0 ? std::min(lowest * 8, 7.0) : 0)),
                 regime_of(lowest).tone);
    }
    out_.line(" over time", Tone::Faint);
  }

  void print_loops(const Dynamics& dynamics, std::string_view indent) {
    rows(dynamics.loops, [&](const Loop& loop) {
      const Trend& trend = loop.trend;
      const bool is_good =
          trend.verdict < LoopVerdict::NotChecked && loop.trips_past_tolerance == 0;
      const std::string bound =
          trend.interval
              ? fmt::format(" ({:+.3g} to {:+.3g})", trend.interval->low, trend.interval->high)
              : "";
      out_.write(margin_).write(indent).write(name_of(trend.verdict),
                                              is_good ? Tone::Good : Tone::Bad);
      out_.line(fmt::format("  {}{}", route_of(loop.spec.units),
                            loop.trips == 0 ? ""
                                            : fmt::format("  {:+.3g} a trip{} over {}", trend.slope,
                                                          bound, loop.trips)));
    });
  }

  void print_scores(const Purpose& purpose) {
    std::vector<Score> scores = purpose.scores;
    std::ranges::stable_sort(scores, std::greater(), &Score::value);
    for (const Score& score : scores) {
      const auto filled =
          static_cast<std::size_t>(std::round(std::clamp(score.value, 0.0, 1.0) * bar_width));
      const std::string_view mark = score.is_flagged ? " [purposeless]" : "";
      row(margin_.empty()
              ? fmt::format("  {:30}  δS={:.4f} {}", score.unit, score.value, mark)
              : fmt::format("{:12}  [{}{}]  {:.4f}{}", score.unit, repeated("█", filled),
                            repeated("░", bar_width - filled), score.value, mark));
    }
    row(purpose.share_inside == 1 ? "All end near the cell, so purpose is undetermined."
                                  : "These say only who ends far from the others.",
        Tone::Faint);
    row("`assay tunnel ablate` runs the tests without each unit.", Tone::Faint);
  }

  static std::string drift_of(const Dynamics& dynamics) {
    return dynamics.units_with_ranges == 0
               ? "not checked; no unit has a range"
               : fmt::format("{}, in {} with a range", dynamics.drift_count,
                             count_of(dynamics.units_with_ranges, "unit"));
  }

  std::string ids(std::span<const UnitIndex> units) const {
    return id_list(units | std::views::transform([&](UnitIndex unit) -> std::string_view {
                     return graph_.units[unit].id;
                   }));
  }

  template <typename Items, typename Print>
  void rows(const Items& items, const Print& print_row, std::string_view if_none = {}) {
    std::ranges::for_each(items | std::views::take(most_rows), print_row);
    if (items.size() > most_rows) {
      row(fmt::format("  and {} more; --json has all", items.size() - most_rows), Tone::Faint);
    } else if (items.empty() && !if_none.empty()) {
      row(if_none);
    }
  }

  void row(std::string_view text, Tone tone = Tone::Plain) {
    out_.write(margin_).line(text.substr(0, text.find_last_not_of(' ') + 1), tone);
  }

  void rule(std::string_view left, std::string_view title, std::string_view right) {
    constexpr std::size_t width = 68;
    out_.line(fmt::format("{}══{}{}{}", left, title, repeated("═", width - title.size()), right));
  }

  const Result& result_;
  const Graph& graph_;
  report::Terminal& out_;
  std::string_view margin_;
};

}  // namespace

void print_summary(const Result& result, report::Terminal& terminal) {
  Printer(result, terminal).print();
}

}  // namespace assay::tunnel
