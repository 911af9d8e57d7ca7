#include "tunnel/dynamics/phase.h"

#include <numbers>
#include <random>

#include "base/error.h"
#include "tunnel/dynamics/analytic.h"

namespace assay::tunnel {
namespace {

using Phasor = std::complex<double>;

constexpr double most_steps = 500'000;
constexpr double most_phases = 1e8;
/// A series that would begin with more idle steps than this begins at the first sample instead.
constexpr double most_idle_steps = 10'000;
constexpr double least_interval = 1e-12;
constexpr std::size_t shuffles = 39;
constexpr std::size_t most_shuffled_points = 2048;

Synchrony plan_grid(std::span<const Track> tracks, double step) {
  Interval span{INFINITY, -INFINITY};
  for (const Track& track : tracks) {
    if (track.size() > 0) {
      span = {std::min(span.low, track.first().time), std::max(span.high, track.last().time)};
    }
  }
  const bool is_rebased =
      span.high <= 0 || span.low == span.high || span.low > most_idle_steps * step;
  Synchrony grid{.origin = is_rebased ? span.low : 0, .step = step};
  const double length = span.high - grid.origin;
  if (!std::isfinite(length)) {
    throw Error("the traces' times are too far apart to subtract");
  }
  const double most =
      std::clamp(most_phases / static_cast<double>(tracks.size()), 1000.0, most_steps);
  for (; length / grid.step > most; grid.step *= 10) {
    grid.is_step_widened = true;
  }
  const auto steps =
      static_cast<std::size_t>(length == 0 ? 0 : std::max(std::ceil(length / grid.step), 1.0));
  grid.series.reserve(steps + 1);
  for (std::size_t at = 0; at <= steps; ++at) {
    grid.series.push_back({std::min(static_cast<double>(at) * grid.step, length)});
  }
  return grid;
}

/// Walks a track at rising times, which count from `origin`.
class Walker {
 public:
  Walker(const Track& track, double origin) : reader_(track), origin_(origin) {
    before_ = reader_.is_done() ? Point() : next();
  }

  /// The share of the way from the sample at or before `time` to the next; 0 beyond either end.
  double move_to(double time) {
    for (; !reader_.is_done() && next().time <= time; reader_.advance()) {
      before_ = next();
    }
    const double interval = reader_.is_done() ? 0 : next().time - before_.time;
    return interval < least_interval ? 0 : (time - before_.time) / interval;
  }

  double value_at(double time) {
    const double share = move_to(time);
    return share == 0 ? before_.value : std::lerp(before_.value, next().value, share);
  }

 private:
  Point next() const {
    return {reader_.time() - origin_, reader_.state().empty() ? 0 : reader_.state()[0]};
  }

  TrackReader reader_;
  double origin_;
  Point before_;
};

void add_raw_phases(const Track& track, const Synchrony& grid, std::span<Phasor> sums) {
  Walker walker(track, grid.origin);
  double angle = 0;
  Phasor phasor = 1;
  for (std::size_t at = 0; at < sums.size(); ++at) {
    if (const double value = walker.value_at(grid.series[at].time); value != angle) {
      angle = value;
      phasor = std::polar(1.0, std::fmod(angle, 2 * std::numbers::pi));
    }
    sums[at] += phasor;
  }
}

/// A unit has no phase outside its trace, nor if it has nothing that could turn.
struct Phases {
  std::size_t first = 0;
  std::vector<Phasor> phasors;
};

Phases estimate_phases(const Track& track, const Synchrony& grid, Estimator estimator) {
  const bool varies = track.width() > 0 && track.extent()[0].low < track.extent()[0].high;
  if (track.size() < 2 || (estimator == Estimator::Analytic && !varies)) {
    return {};
  }
  const auto begin =
      std::ranges::lower_bound(grid.series, track.first().time - grid.origin, {}, &Point::time);
  const auto end =
      std::ranges::lower_bound(grid.series, track.last().time - grid.origin, {}, &Point::time);
  Phases phases{static_cast<std::size_t>(begin - grid.series.begin())};
  Walker walker(track, grid.origin);
  for (const Point& point : std::span(begin, end)) {
    phases.phasors.push_back(
        estimator == Estimator::Event
            ? std::polar(1.0, 2 * std::numbers::pi * walker.move_to(point.time))
            : walker.value_at(point.time));
  }
  if (estimator == Estimator::Analytic && !phases.phasors.empty()) {
    phases.phasors = analytic_signal(std::move(phases.phasors));
    for (Phasor& phasor : phases.phasors) {
      phasor = std::polar(1.0, std::arg(phasor));
    }
  }
  return phases;
}

/// Sums of phasors at some of the grid's points: first as they are, then once for each shuffle.
class Shuffler {
 public:
  Shuffler(std::size_t points, std::uint64_t seed)
      : stride_(points / most_shuffled_points + 1),
        sums_(shuffles + 1, std::vector<Phasor>(points / stride_ + 1)),
        random_(seed) {}

  void add(const Phases& phases) {
    const std::size_t size = phases.phasors.size();
    for (std::size_t round = 0; round <= shuffles && size > 0; ++round) {
      const std::size_t shift = round == 0 ? 0 : random_() % size;
      for (std::size_t at = (phases.first + stride_ - 1) / stride_;
           at * stride_ < phases.first + size; ++at) {
        sums_[round][at] += phases.phasors[(at * stride_ - phases.first + shift) % size];
      }
    }
  }

  Synchrony::Shuffled compare(std::span<const std::uint32_t> counts) const {
    std::vector<double> means;
    for (const std::vector<Phasor>& sums : sums_) {
      double total = 0;
      double points = 0;
      for (std::size_t at = 0; at < counts.size(); at += stride_) {
        total += counts[at] > 1 ? std::abs(sums[at / stride_]) / counts[at] : 0;
        points += counts[at] > 1 ? 1 : 0;
      }
      means.push_back(total / std::max(points, 1.0));
    }
    const auto as_high =
        std::ranges::count_if(means, [&](double mean) { return mean >= means[0] - 1e-9; });
    return {std::reduce(means.begin() + 1, means.end()) / shuffles,
            static_cast<double>(as_high) / (shuffles + 1)};
  }

 private:
  std::size_t stride_;
  std::vector<std::vector<Phasor>> sums_;
  std::mt19937_64 random_;
};

void measure_estimated(std::span<const Track> tracks, Estimator estimator, std::uint64_t seed,
                       Synchrony& result) {
  std::vector<Phasor> sums(result.series.size());
  std::vector<std::uint32_t> counts(sums.size());
  Shuffler shuffler(sums.size(), seed);
  for (const Track& track : tracks) {
    const Phases phases = estimate_phases(track, result, estimator);
    for (std::size_t at = 0; at < phases.phasors.size(); ++at) {
      sums[phases.first + at] += phases.phasors[at];
      ++counts[phases.first + at];
    }
    shuffler.add(phases);
  }
  std::size_t kept = 0;
  double total = 0;
  for (std::size_t at = 0; at < sums.size(); ++at) {
    if (counts[at] > 1) {
      result.series[kept] = {result.series[at].time, std::abs(sums[at]) / counts[at]};
      total += result.series[kept++].value;
    }
  }
  result.series.resize(kept);
  if (kept > 0) {
    result.order = total / static_cast<double>(kept);
    result.shuffled = shuffler.compare(counts);
  }
}

}  // namespace

Synchrony measure_synchrony(std::span<const Track> tracks, Estimator estimator, double step,
                            std::uint64_t seed) {
  Synchrony result = plan_grid(tracks, step);
  result.estimator = estimator;
  if (estimator != Estimator::Raw) {
    measure_estimated(tracks, estimator, seed, result);
    return result;
  }
  std::vector<Phasor> sums(result.series.size());
  for (const Track& track : tracks) {
    add_raw_phases(track, result, sums);
  }
  for (std::size_t at = 0; at < sums.size(); ++at) {
    result.series[at].value = std::sqrt(std::norm(sums[at] / static_cast<double>(tracks.size())));
  }
  result.order = result.series.back().value;
  return result;
}

}  // namespace assay::tunnel
