#include "tunnel/output/svg.h"

#include "base/text.h"
#include "report/html.h"
#include "tunnel/regime.h"

namespace assay::tunnel {

using report::escaped;

namespace {

constexpr double box_height = 24;
constexpr double row_height = 36;
constexpr double column_gap = 70;
constexpr double letter_width = 7.3;
constexpr std::size_t longest_label = 44;

constexpr double chart_width = 760;
constexpr double chart_height = 200;
constexpr std::size_t most_chart_points = 760;

struct Box {
  std::string label;
  std::size_t column = 0;
  double x = 0;
  double y = 0;
  double width = 0;
};

/// The end of a path says the most.
std::string label_of(std::string_view id) {
  if (id.size() <= longest_label) {
    return std::string(id);
  }
  const std::string_view tail = id.substr(id.size() - longest_label);
  return "…" + std::string(std::ranges::find_if(tail, starts_character), tail.end());
}

/// With the cuts left out no cycle remains, so each unit can stand to the right of all that use it.
void choose_columns(const Drawing& drawing, std::map<UnitIndex, Box>& boxes) {
  for (std::size_t round = 0, moves = 1; round < boxes.size() && moves > 0; ++round) {
    moves = 0;
    for (const Link& link : drawing.links) {
      const bool orders = !link.is_cut && link.kind == EdgeKind::Eager;
      if (orders && boxes[link.to].column <= boxes[link.from].column) {
        boxes[link.to].column = boxes[link.from].column + 1;
        ++moves;
      }
    }
  }
}

/// Within a column, each stands near the mean height of those that use it.
std::map<UnitIndex, Box> lay_out(const Graph& graph, const Drawing& drawing) {
  std::map<UnitIndex, Box> boxes;
  for (const UnitIndex unit : drawing.units) {
    boxes[unit].label = label_of(graph.units[unit].id);
  }
  choose_columns(drawing, boxes);
  std::map<std::size_t, std::vector<std::pair<double, UnitIndex>>> columns;
  for (const auto& [unit, box] : boxes) {
    columns[box.column].emplace_back(0, unit);
  }
  double x = 0;
  for (auto& [column, members] : columns) {
    double width = 0;
    for (auto& [height, unit] : members) {
      double users = 0;
      for (const Link& link : drawing.links) {
        if (link.to == unit && boxes[link.from].column < column) {
          height += (boxes[link.from].y - height) / ++users;
        }
      }
      width = std::max(width, 16 + letter_width * static_cast<double>(boxes[unit].label.size()));
    }
    std::ranges::sort(members);
    double y = 0;
    for (const auto& [height, unit] : members) {
      Box& box = boxes[unit];
      box.x = x;
      box.y = y = std::max(y + row_height,
                           std::min(height, row_height * static_cast<double>(boxes.size()) / 3));
      box.width = width;
    }
    x += width + column_gap;
  }
  return boxes;
}

std::string path_between(const Box& from, const Box& to) {
  if (from.column < to.column) {
    const double start = from.x + from.width;
    return fmt::format("M{:.0f} {:.0f}C{:.0f} {:.0f} {:.0f} {:.0f} {:.0f} {:.0f}", start,
                       from.y + box_height / 2, start + column_gap / 2, from.y + box_height / 2,
                       to.x - column_gap / 2, to.y + box_height / 2, to.x, to.y + box_height / 2);
  }
  const double start = from.x + from.width * 0.6;
  const double end = to.x + to.width * 0.4;
  return fmt::format("M{0:.0f} {1:.0f}C{0:.0f} {2:.0f} {3:.0f} {4:.0f} {3:.0f} {5:.0f}", start,
                     from.y, from.y - row_height, end, to.y - row_height, to.y);
}

/// The lowest and the highest of each stretch, so that no dip is lost.
std::vector<Point> thinned(std::span<const Point> points) {
  const std::size_t stride = points.size() / most_chart_points + 1;
  std::vector<Point> kept;
  for (; !points.empty(); points = points.subspan(std::min(stride, points.size()))) {
    const auto [low, high] = std::ranges::minmax_element(
        points.first(std::min(stride, points.size())), {}, &Point::value);
    kept.push_back(*std::min(low, high));
    kept.insert(kept.end(), low == high ? 0 : 1, *std::max(low, high));
  }
  std::erase_if(kept, [](const Point& point) { return !std::isfinite(point.value); });
  return kept;
}

}  // namespace

std::string draw_graph(const Graph& graph, const Drawing& drawing) {
  const std::map<UnitIndex, Box> boxes = lay_out(graph, drawing);
  std::string shapes;
  for (const Link& link : drawing.links) {
    shapes += fmt::format(R"(<path class="link{}{}{}" d="{}"><title>{} → {} ({})</title></path>)",
                          link.is_on_cycle ? " cycle" : "", link.is_cut ? " cut" : "",
                          link.kind == EdgeKind::Eager ? "" : " loose",
                          path_between(boxes.at(link.from), boxes.at(link.to)),
                          escaped(graph.units[link.from].id), escaped(graph.units[link.to].id),
                          link.is_cut ? "cut" : name_of(link.kind));
  }
  double width = 0;
  double height = 0;
  for (const auto& [unit, box] : boxes) {
    const Zone* zone = drawing.zone_of[unit];
    shapes += fmt::format(
        R"svg(<g transform="translate({:.0f} {:.0f})"><title>{}{}</title><rect class="unit" width="{:.0f}" height="{}" rx="5"{}/><text x="8" y="16">{}</text></g>)svg",
        box.x, box.y, escaped(graph.units[unit].id),
        zone == nullptr ? "" : fmt::format(", in a zone with R_est {:.3f}", zone->order), box.width,
        box_height,
        zone == nullptr
            ? ""
            : fmt::format(R"( style="fill: {}; fill-opacity: .45")", regime_of(zone->order).colour),
        escaped(box.label));
    width = std::max(width, box.x + box.width);
    height = std::max(height, box.y + row_height);
  }
  return fmt::format(
      R"(<div class="wide"><svg role="img" aria-label="The graph" width="{:.0f}" height="{:.0f}">{}</svg></div>)",
      width + 2, height, shapes);
}

std::string draw_chart(const Chart& chart) {
  const std::vector<Point> points = thinned(chart.points);
  if (points.empty()) {
    return {};
  }
  const Interval across{chart.points.front().time, chart.points.back().time};
  Interval up{0, chart.shows_regimes ? 1.0 : 0.0};
  for (const Point& point : points) {
    up = {std::min(up.low, point.value), std::max(up.high, point.value)};
  }
  const auto share = [](double value, Interval scale) {
    return scale.high > scale.low ? (value - scale.low) / (scale.high - scale.low) : 0.5;
  };
  const auto at = [&](Point point) {
    return fmt::format("{:.1f},{:.1f} ", chart_width * share(point.time, across),
                       chart_height * (1 - share(point.value, up)));
  };
  std::string shapes;
  std::string labels;
  for (const Regime& regime : chart.shows_regimes ? regimes : std::span<const Regime>()) {
    const double top = &regime == &regimes.back() ? 1 : (&regime)[1].least;
    shapes +=
        fmt::format(R"(<rect y="{:.1f}" width="100%" height="{:.1f}" fill="{}" opacity=".18"/>)",
                    chart_height * (1 - top), chart_height * (top - regime.least), regime.colour);
    labels += fmt::format(R"(<text x="{}" y="{:.0f}">{}</text>)", chart_width + 6,
                          4 + chart_height * (1 - (top + regime.least) / 2), regime.label);
  }
  if (chart.slopes && std::isfinite(chart.slopes->high - chart.slopes->low)) {
    shapes += fmt::format(R"(<polygon class="wedge" points="{}{}{}"/>)", at({0, 0}),
                          at({across.high, across.high * chart.slopes->low}),
                          at({across.high, across.high * chart.slopes->high}));
  }
  std::string line;
  std::ranges::for_each(points, [&](const Point& point) { line += at(point); });
  return fmt::format(
      R"svg(<svg role="img" aria-label="{0}" width="1000" height="{2}" viewBox="-80 -10 1000 {2}"><svg width="{1}" height="{3}">{4}<polyline class="series" points="{5}"/></svg><rect class="frame" width="{1}" height="{3}"/>{6}<g text-anchor="end"><text x="-6" y="8">{7:.4g}</text><text x="-6" y="{3}">{8:.4g}</text><text x="{1}" y="{9}">{10} {11:.6g}</text></g><text y="{9}">{12:.6g}</text></svg>)svg",
      escaped(chart.title), chart_width, chart_height + 36, chart_height, shapes, line, labels,
      up.high, up.low, chart_height + 16, chart.x_label, across.high, across.low);
}

}  // namespace assay::tunnel
