#include "tunnel/dynamics/trips.h"

#include <numeric>

#include "base/text.h"
#include "report/refusal.h"

namespace assay::tunnel {
namespace {

using State = std::vector<double>;

constexpr std::size_t most_drift_points = 512;
constexpr std::size_t most_kept_numbers = 1'000'000;
/// Relative to the values compared, what floating point alone could make of an exact loop.
constexpr double rounding = 16 * std::numeric_limits<double>::epsilon();

void require_fit(const AffineMap& map, std::size_t width, const Place& place) {
  const auto fits = [&](const State& part) { return part.size() <= 1 || part.size() == width; };
  const bool is_square =
      map.matrix.empty() ||
      (map.matrix.size() == width &&
       std::ranges::all_of(map.matrix, [&](auto& row) { return row.size() == width; }));
  if (!fits(map.scale) || !fits(map.offset) || !is_square) {
    throw report::Refusal({{.rule = "settings",
                            .message = fmt::format("this loop's map does not fit states of {}",
                                                   count_of(width, "number")),
                            .place = place}});
  }
}

double difference(double actual, double expected) {
  const double gap = actual - expected;
  return std::isfinite(gap) && std::abs(gap) <= rounding * std::abs(actual) ? 0 : gap;
}

/// How far one dimension of `after` is from what the map makes of `before`.
double departure(const AffineMap& map, const State& before, const State& after, std::size_t at) {
  const auto part = [](const State& values, std::size_t index, double otherwise) {
    return values.empty() ? otherwise : values[values.size() == 1 ? 0 : index];
  };
  double expected = map.matrix.empty() ? part(map.scale, at, 1) * before[at] : 0;
  for (std::size_t other = 0; other < map.matrix.size(); ++other) {
    expected += map.matrix[at][other] * part(map.scale, other, 1) * before[other];
  }
  return difference(after[at], expected + part(map.offset, at, 0));
}

/// One sample of each unit, in the order of a trip.
struct Round {
  double time = 0;
  std::vector<State> states;
};

/// Units with as many samples as each other are paired in order, whatever their clocks say.
/// Otherwise each gives its first sample that is not before the last one taken.
class Rounds {
 public:
  Rounds(std::span<const Track* const> tracks, bool sums) : sums_(sums) {
    const auto [fewest, most] = std::ranges::minmax(tracks | std::views::transform(&Track::size));
    is_in_step_ = most - fewest <= 1;
    for (const Track* track : tracks) {
      readers_.emplace_back(*track);
    }
  }

  /// Gives the number of units that had a sample left.
  std::size_t next(Round& round) {
    round.states.resize(readers_.size());
    for (std::size_t at = 0; at < readers_.size(); ++at) {
      TrackReader& reader = readers_[at];
      while (!is_in_step_ && !reader.is_done() && reader.time() < time_) {
        reader.advance();
      }
      if (reader.is_done()) {
        return at;
      }
      time_ = reader.time();
      round.time = at == 0 ? time_ : round.time;
      if (const std::span<const double> state = reader.state(); sums_) {
        round.states[at].assign(1, std::reduce(state.begin(), state.end()));
      } else {
        round.states[at].assign(state.begin(), state.end());
      }
      reader.advance();
    }
    return readers_.size();
  }

  /// Counts the samples of a unit that no round has reached.
  std::size_t drain(std::size_t unit) {
    std::size_t left = 0;
    for (TrackReader& reader = readers_[unit]; !reader.is_done(); reader.advance()) {
      ++left;
    }
    return left;
  }

 private:
  bool sums_;
  bool is_in_step_ = false;
  std::vector<TrackReader> readers_;
  double time_ = -std::numeric_limits<double>::infinity();
};

/// Rows of a key and one value for each dimension.
struct Table {
  std::size_t width;
  std::vector<double> cells;

  std::size_t rows() const { return cells.size() / (width + 1); }
  void add(double key, const State& values) {
    cells.push_back(key);
    cells.insert(cells.end(), values.begin(), values.end());
  }
  void drop_odd_rows() {
    std::size_t at = 0;
    std::erase_if(cells, [&](double) { return at++ / (width + 1) % 2 == 1; });
  }
  std::vector<Point> column(std::size_t dimension) const {
    std::vector<Point> points;
    for (std::size_t at = 0; at < cells.size(); at += width + 1) {
      points.push_back({cells[at], cells[at + 1 + dimension]});
    }
    return points;
  }
};

/// The edge whose gain is most like the whole loop's. Gains far larger than that, which cancel,
/// mean that the units hold different quantities, and then say nothing.
std::optional<std::size_t> entry_of(std::span<const double> gains, double slope) {
  std::optional<std::size_t> best;
  for (std::size_t at = 0; at < gains.size(); ++at) {
    const bool is_sizeable = gains[at] / slope >= 0.5 / static_cast<double>(gains.size());
    if (is_sizeable && (!best || std::abs(gains[at] - slope) < std::abs(gains[*best] - slope))) {
      best = at;
    }
  }
  return best && gains[*best] / slope <= 3 ? best : std::nullopt;
}

class Meter {
 public:
  Meter(Loop& loop, std::size_t width, bool sums_units, const TripOptions& options)
      : loop_(loop),
        options_(options),
        sums_units_(sums_units),
        meters_(width),
        gained_(width),
        totals_(width),
        gains_(width, State(loop.spec.units.size())),
        per_trip_{width},
        drift_{width} {
    drift_.add(0, totals_);
  }

  void add(const Round& round, const Round& next) {
    double squares = 0;
    for (std::size_t at = 0; at < gained_.size(); ++at) {
      gained_[at] = sums_units_ ? gain_of_sum(round, next) : gain_of_trip(round, next, at);
      meters_[at].add(gained_[at]);
      totals_[at] += gained_[at];
      squares += gained_[at] * gained_[at];
    }
    const double holonomy = std::sqrt(squares);
    loop_.largest = holonomy > loop_.largest.value ? Point{round.time, holonomy} : loop_.largest;
    loop_.trips_past_tolerance += holonomy > loop_.spec.tolerance.value_or(INFINITY) ? 1 : 0;
    if (++loop_.trips <= options_.most_listed && per_trip_.cells.size() < most_kept_numbers) {
      per_trip_.add(round.time, gained_);
    }
    if ((loop_.trips & (stride_ - 1)) == 0) {
      drift_.add(static_cast<double>(loop_.trips), totals_);
      if (drift_.rows() > most_drift_points || drift_.cells.size() > most_kept_numbers) {
        drift_.drop_odd_rows();
        stride_ *= 2;
      }
    }
  }

  void conclude() {
    double squares = 0;
    for (std::size_t at = 0; at < meters_.size(); ++at) {
      const Trend trend = meters_[at].conclude(options_.tolerance,
                                               options_.risk / static_cast<double>(meters_.size()));
      squares += trend.total * trend.total;
      if (at == 0 || std::pair(trend.verdict, std::abs(trend.total)) >
                         std::pair(loop_.trend.verdict, std::abs(loop_.trend.total))) {
        loop_.trend = trend;
        loop_.dimension = at;
      }
    }
    loop_.magnitude = std::sqrt(squares);
    loop_.per_trip = per_trip_.column(loop_.dimension);
    loop_.drift = drift_.column(loop_.dimension);
    for (const double sum : gains_[loop_.dimension]) {
      loop_.gains.push_back(sum / static_cast<double>(loop_.trips));
    }
    if (loop_.trend.verdict > LoopVerdict::NotChecked) {
      loop_.entry = entry_of(loop_.gains, loop_.trend.slope);
    }
  }

 private:
  double gain_of_trip(const Round& round, const Round& next, std::size_t at) {
    static const AffineMap identity;
    const LoopSpec& spec = loop_.spec;
    for (std::size_t edge = 0; edge < round.states.size(); ++edge) {
      const State& after = edge + 1 < round.states.size() ? round.states[edge + 1] : next.states[0];
      gains_[at][edge] += departure(spec.steps.empty() ? identity : spec.steps[edge],
                                    round.states[edge], after, at);
    }
    return departure(spec.map, round.states[0], next.states[0], at);
  }

  /// What a unit's own holding gains is put down to the edge that enters it.
  double gain_of_sum(const Round& round, const Round& next) {
    double gain = 0;
    double scale = 0;
    const std::size_t count = round.states.size();
    for (std::size_t unit = 0; unit < count; ++unit) {
      const double change = next.states[unit][0] - round.states[unit][0];
      gains_[0][(unit + count - 1) % count] += change;
      gain += change;
      scale += std::abs(next.states[unit][0]) + std::abs(round.states[unit][0]);
    }
    return std::isfinite(gain) && std::abs(gain) <= rounding * scale ? 0 : gain;
  }

  Loop& loop_;
  const TripOptions& options_;
  bool sums_units_;
  std::vector<TrendMeter> meters_;
  State gained_;
  State totals_;
  /// By dimension, then by edge.
  std::vector<State> gains_;
  Table per_trip_;
  Table drift_;
  std::size_t stride_ = 1;
};

/// Trips stop with the trace that ends first, and say nothing of what the others do afterwards.
/// Empty unless that is a tenth of some trace, and more than two trips would take of it.
std::string describe_remainder(std::span<const Track* const> tracks, Rounds& rounds,
                               std::size_t trips) {
  for (std::size_t at = 0; at < tracks.size(); ++at) {
    const std::size_t all = tracks[at]->size();
    if (const std::size_t left = rounds.drain(at);
        10 * left > all && left * trips > 2 * (all - left)) {
      return fmt::format("its trips end after {}, which leaves out {} of the {} of `{}`", trips,
                         left, count_of(all, "sample"), tracks[at]->unit());
    }
  }
  return {};
}

}  // namespace

void measure_trips(Loop& loop, std::span<const Track* const> tracks, const TripOptions& options) {
  const LoopSpec& spec = loop.spec;
  const std::size_t width = std::ranges::min(tracks | std::views::transform(&Track::width));
  require_fit(spec.map, width, spec.place);
  std::ranges::for_each(spec.steps, [&](auto& step) { require_fit(step, width, spec.place); });
  const bool sums = spec.expectation == Expectation::ConservedSum;
  const bool sums_units = sums && spec.sums_units.value_or(width == 1);
  Rounds rounds(tracks, sums);
  Meter meter(loop, sums ? 1 : width, sums_units, options);
  Round round;
  Round next;
  for (std::size_t filled = rounds.next(round); filled == tracks.size(); std::swap(round, next)) {
    filled = rounds.next(next);
    if (filled >= (sums_units ? tracks.size() : 1)) {
      meter.add(round, next);
    }
  }
  if (loop.trips == 0) {
    loop.reason_not_checked = "the traces hold no whole trip";
    return;
  }
  meter.conclude();
  if (loop.trend.verdict < LoopVerdict::NotChecked && loop.trips_past_tolerance == 0) {
    loop.reason_not_checked = describe_remainder(tracks, rounds, loop.trips);
    if (!loop.reason_not_checked.empty()) {
      loop.trend.verdict = LoopVerdict::NotChecked;
    }
  }
}

}  // namespace assay::tunnel
