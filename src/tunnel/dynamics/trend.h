// Whether what a loop gains on each trip is drift or noise.
//
// A line fitted to the running total would mistake a random walk for a trend. So the slope is the
// mean gain, and its interval comes from the means of 16 to 31 batches of trips. That holds for
// noise that accumulates, and errs on the safe side for noise that does not.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tunnel/options.h"

namespace assay::tunnel {

/// From best to worst.
enum class LoopVerdict : std::uint8_t { Exact, NoDrift, NotChecked, Undecided, Drifts };

inline constexpr std::array<std::string_view, 5> loop_verdict_names{
    "exact", "no-drift", "not-checked", "undecided", "drifts"};

inline std::string_view name_of(LoopVerdict verdict) {
  return loop_verdict_names.at(static_cast<std::size_t>(verdict));
}

struct Trend {
  LoopVerdict verdict = LoopVerdict::NotChecked;
  double total = 0;
  double slope = 0;
  /// Absent with fewer than three trips.
  std::optional<Interval> interval;
  /// The slope over the later half of the trips, which shows a loop that settles or runs away.
  double late_slope = 0;
};

class TrendMeter {
 public:
  void add(double gain);
  /// `risk` is the chance that noise alone is called drift.
  Trend conclude(double tolerance, double risk) const;

 private:
  std::size_t trips_ = 0;
  std::size_t rises_ = 0;
  std::size_t falls_ = 0;
  /// Trips that strayed further than every one before them.
  std::size_t records_ = 0;
  double total_ = 0;
  double largest_ = 0;
  /// Sums. Neighbours are merged, and the size doubled, as they grow too many.
  std::vector<double> batches_;
  std::size_t batch_size_ = 1;
  double open_batch_ = 0;
};

}  // namespace assay::tunnel
