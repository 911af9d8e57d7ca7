#pragma once

#include "lang/p/search/ride.h"
#include "mine/learn/views.h"

namespace assay::mine {

/// A view's rows, in the order of runs and then of time.
struct Table {
  std::vector<std::uint32_t> runs;
  std::vector<std::uint32_t> times;
  /// A string is its hash.
  std::vector<std::vector<std::int64_t>> columns;
  /// By column: it has held null, or a value of another type than was declared.
  std::vector<bool> is_spoilt;

  std::size_t size() const { return runs.size(); }
  /// The first row of this run or a later one.
  std::size_t start_of(std::uint32_t run) const {
    return std::ranges::lower_bound(runs, run) - runs.begin();
  }
};

struct Traces {
  /// By view.
  std::vector<Table> tables;
  /// By run. A long run is recorded only in part, and is then `CutOff`.
  std::vector<p::Fate> fates;
};

Traces record(const p::Program& program, const p::Plan& plan, std::span<const View> views,
              Workers& workers);

}  // namespace assay::mine
