// wt's scores. They say who ended far from the pack; only ablation can say who is not needed.
#pragma once

#include "tunnel/traces/traces.h"

namespace assay::tunnel {

/// Euclidean, over the dimensions that both have.
double distance(std::span<const double> one, std::span<const double> other);
/// S(x). It is `beta` within the cell, and rises with the distance from it.
double semantic_entropy(const Cell& cell, std::span<const double> state);

struct Score {
  std::string unit;
  double value = 0;
  /// It is in wt's list of purposeless units.
  bool is_flagged = false;
  /// Of its last state, if that is known.
  std::optional<double> entropy;
};

struct Purpose {
  /// With its centre filled in.
  Cell cell;
  /// P_OR: the share of units that end near the cell.
  double share_inside = 0;
  /// By name.
  std::vector<Score> scores;
};

Purpose analyse_purpose(const Traces& traces, const Options& options,
                        std::vector<report::Finding>& findings);

}  // namespace assay::tunnel
