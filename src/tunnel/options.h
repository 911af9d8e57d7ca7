#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "settings/settings.h"

namespace assay::tunnel {

/// What a unit is, in a graph that is built from source.
enum class Grain : std::uint8_t { Function, File, Package };
enum class Estimator : std::uint8_t { Raw, Event, Analytic };
enum class Expectation : std::uint8_t { Identity, Offset, Affine, ConservedSum };

const std::map<std::string, Grain>& grain_names();
const std::map<std::string, Estimator>& estimator_names();
const std::map<std::string, Expectation>& expectation_names();

template <typename Value>
std::string_view name_in(const std::map<std::string, Value>& names, Value value) {
  return std::ranges::find(names, value, [](const auto& row) { return row.second; })->first;
}

/// x becomes matrix · (scale * x) + offset. An empty part changes nothing, and a lone number
/// serves every dimension.
struct AffineMap {
  std::vector<double> scale;
  std::vector<std::vector<double>> matrix;
  std::vector<double> offset;
};

/// What one trip round a loop should do.
struct LoopSpec {
  std::vector<std::string> units;
  Expectation expectation = Expectation::Identity;
  AffineMap map;
  /// The sum is over all the units' states, not within one state. By default, if states are scalar.
  std::optional<bool> sums_units;
  /// What each edge should do, if the units do not all report the same quantity.
  std::vector<AffineMap> steps;
  /// How far any one trip may stray.
  std::optional<double> tolerance;
  Place place;
};

struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

struct Range {
  /// One for each dimension, or one for all.
  std::vector<Interval> bounds;
  Place place;
};

using Ranges = std::map<std::string, Range, std::less<>>;

/// The action cell.
struct Cell {
  /// Empty for the mean of the units' last states.
  std::vector<double> centre;
  double radius = 1;
  double beta = 0.1;
};

/// How spans become samples. Empty means that assay chooses.
struct SpanMapping {
  std::string unit;
  std::vector<std::string> state;
};

inline constexpr double default_alpha = 0.05;

struct Options {
  settings::Settings settings;
  bool use_cache = true;

  Grain grain = Grain::File;
  /// Lazy and type-only imports close cycles too.
  bool counts_all_imports = false;
  fs::path compile_commands;
  fs::path baseline;
  unsigned cycle_depth = 12;
  std::optional<std::size_t> most_cycles;
  double threshold = 0.5;

  double tolerance = 1e-6;
  std::optional<double> time_step;
  /// By default `Raw`, or `Event` if the traces hold no states.
  std::optional<Estimator> estimator;
  std::vector<LoopSpec> loops;
  Ranges ranges;
  /// Traces of a good run, whose extremes stand in for ranges that are not declared.
  fs::path ranges_from;
  SpanMapping spans;
  Cell cell;
  std::optional<double> alpha;
};

/// The defaults, overridden by `[tunnel]` in the assay.toml nearest to `project`. Throws if that
/// is faulty.
Options read_options(const fs::path& project, settings::Settings settings);

}  // namespace assay::tunnel
