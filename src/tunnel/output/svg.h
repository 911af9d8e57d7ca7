#pragma once

#include "tunnel/output/diagram.h"

namespace assay::tunnel {

std::string draw_graph(const Graph& graph, const Drawing& drawing);

struct Chart {
  std::string_view title;
  std::string_view x_label;
  std::span<const Point> points;
  /// The scale is from 0 to 1, over the five regimes' colours.
  bool shows_regimes = false;
  /// A wedge from the origin, between these slopes.
  std::optional<Interval> slopes;
};

std::string draw_chart(const Chart& chart);

}  // namespace assay::tunnel
