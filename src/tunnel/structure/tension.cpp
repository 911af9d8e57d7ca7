#include "tunnel/structure/tension.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace assay::tunnel {
namespace {

/// As much as a mismatch of types gives by itself.
constexpr double high_tension = 1;
/// Equal orders may differ by this, since their sums are taken apart.
constexpr double rounding = 1e-12;

/// The edges that meet each unit, in the graph's order.
class Incidence {
 public:
  Incidence(const Graph& graph, double least_tension) : starts_(graph.units.size() + 2) {
    const auto for_each_end = [&](const auto& take) {
      for (const Edge& edge : graph.edges) {
        if (const double tension = graph.tension(edge); tension >= least_tension) {
          take(edge.from, End{edge.to, tension});
          take(edge.to, End{edge.from, tension});
        }
      }
    };
    for_each_end([&](UnitIndex unit, End) { ++starts_[unit + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    ends_.resize(starts_.back());
    for_each_end([&](UnitIndex unit, End end) { ends_[starts_[unit + 1]++] = end; });
  }

  struct End {
    UnitIndex other;
    double tension;
  };

  std::span<const End> of(UnitIndex unit) const {
    return std::span(ends_).first(starts_[unit + 1]).subspan(starts_[unit]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<End> ends_;
};

std::vector<Zone> zones_of(const Graph& graph, double least_tension, double whole_order) {
  const Incidence incidence(graph, least_tension);
  std::vector<char> is_seen(graph.units.size());
  std::vector<Zone> zones;
  std::vector<UnitIndex> units;
  for (UnitIndex first = 0; first < graph.units.size(); ++first) {
    units.assign(std::exchange(is_seen[first], 1) == 0 ? 1 : 0, first);
    double tension = 0;
    double ends = 0;
    for (std::size_t at = 0; at < units.size(); ++at) {
      for (const Incidence::End& end : incidence.of(units[at])) {
        tension += end.tension;
        ++ends;
        if (std::exchange(is_seen[end.other], 1) == 0) {
          units.push_back(end.other);
        }
      }
    }
    const double order = ends == 0 ? 1 : std::exp(-tension / ends);
    const bool is_whole = least_tension == 0 && units.size() == graph.units.size();
    if (!is_whole && order < whole_order * (1 - rounding)) {
      zones.push_back({units, order, whole_order - order});
    }
  }
  std::ranges::stable_sort(zones, std::greater(), &Zone::severity);
  return zones;
}

double critical_coupling_of(std::span<const Unit> units) {
  const auto count = static_cast<double>(std::max<std::size_t>(units.size(), 1));
  double mean = 0;
  double variance = 0;
  std::ranges::for_each(units, [&](const Unit& unit) { mean += unit.frequency; });
  mean /= count;
  std::ranges::for_each(units, [&](const Unit& unit) {
    variance += (unit.frequency - mean) * (unit.frequency - mean);
  });
  return 2 * std::sqrt(variance / count) / std::numbers::pi;
}

}  // namespace

Tension measure_tension(const Graph& graph) {
  Tension result{.critical_coupling = critical_coupling_of(graph.units)};
  const auto dangling = static_cast<double>(graph.dangling.size());
  const double count = static_cast<double>(graph.edges.size()) + dangling;
  if (count > 0) {
    double total = dangling;
    std::ranges::for_each(graph.edges, [&](const Edge& edge) { total += graph.tension(edge); });
    result.order = std::exp(-total / count);
    result.zones = zones_of(graph, 0, *result.order);
    result.clusters = zones_of(graph, high_tension, *result.order);
  }
  return result;
}

}  // namespace assay::tunnel
