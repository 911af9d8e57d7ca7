#include "tunnel/dynamics/trend.h"

#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace assay::tunnel {
namespace {

constexpr std::size_t most_batches = 32;
/// Fewer cannot show that a change is only noise.
constexpr std::size_t least_trips = 10;
/// Noise sets about ln n records in n trips, and next to never this many in four times as many.
constexpr std::size_t least_records = 18;

/// Whether so many tosses of a coin would seldom all fall alike.
bool is_telling(std::size_t tosses, double risk) {
  return std::pow(0.5, static_cast<double>(tosses) - 1) <= risk;
}

double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

void TrendMeter::add(double gain) {
  total_ += gain;
  records_ += std::abs(gain) > largest_ ? 1 : 0;
  largest_ = std::max(largest_, std::abs(gain));
  rises_ += gain > 0 ? 1 : 0;
  falls_ += gain < 0 ? 1 : 0;
  open_batch_ += gain;
  if ((++trips_ & (batch_size_ - 1)) != 0) {
    return;
  }
  batches_.push_back(std::exchange(open_batch_, 0));
  if (batches_.size() == most_batches) {
    for (std::size_t at = 0; at < most_batches / 2; ++at) {
      batches_[at] = batches_[2 * at] + batches_[2 * at + 1];
    }
    batches_.resize(most_batches / 2);
    batch_size_ *= 2;
  }
}

Trend TrendMeter::conclude(double tolerance, double risk) const {
  if (trips_ == 0) {
    return {};
  }
  const auto trips = static_cast<double>(trips_);
  const auto size = static_cast<double>(batch_size_);
  Trend trend{.total = total_,
              .slope = total_ / trips,
              .late_slope = mean_of(std::span(batches_).subspan(batches_.size() / 2)) / size};
  if (batches_.size() > 2) {
    const double mean = mean_of(batches_);
    const auto freedom = static_cast<double>(batches_.size() - 1);
    double squares = 0;
    std::ranges::for_each(batches_, [&](double sum) { squares += (sum - mean) * (sum - mean); });
    const double margin = quantile(complement(boost::math::students_t(freedom), risk / 2)) *
                          std::sqrt(squares / freedom / size / trips);
    trend.interval = {trend.slope - margin, trend.slope + margin};
  }
  // A leak that is rare, or that grows, has too wide an interval; but it goes only one way.
  const bool is_one_way = rises_ == 0 || falls_ == 0;
  const bool batches_agree =
      std::ranges::all_of(batches_, [&](double sum) { return sum * total_ > 0; });
  const bool is_significant =
      (trend.interval && (trend.interval->low > 0 || trend.interval->high < 0)) ||
      (is_one_way && is_telling(rises_ + falls_, risk)) ||
      (batches_agree && is_telling(batches_.size(), risk));
  if (std::abs(total_) <= tolerance) {
    trend.verdict = largest_ <= tolerance ? LoopVerdict::Exact : LoopVerdict::NoDrift;
  } else if (is_significant) {
    trend.verdict = LoopVerdict::Drifts;
  } else {
    // Swings that keep growing widen the interval as fast as they move the mean.
    const bool runs_away = records_ >= std::max(least_records, trips_ / 4);
    const bool is_noise =
        trips_ >= least_trips && !is_one_way && !runs_away && std::isfinite(total_);
    trend.verdict = is_noise ? LoopVerdict::NoDrift : LoopVerdict::Undecided;
  }
  return trend;
}

}  // namespace assay::tunnel
