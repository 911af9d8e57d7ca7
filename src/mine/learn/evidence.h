// What traces say of formulas about one trigger.
#pragma once

#include <map>

#include "mine/learn/formula.h"
#include "mine/learn/traces.h"

namespace assay::mine {

/// Each counts runs.
struct Evidence {
  /// Those in which it was put to the test.
  std::uint32_t support = 0;
  std::uint32_t violations = 0;
  /// Violations in a run in which the system itself failed.
  std::uint32_t with_failure = 0;
};

/// A term's value at each row of the trigger.
struct Reader {
  const std::int64_t* column = nullptr;
  const std::int32_t* latest = nullptr;
  const std::int32_t* counts = nullptr;

  bool is_absent(std::size_t row) const { return latest != nullptr && latest[row] < 0; }
  std::int64_t at(std::size_t row) const {
    return counts != nullptr ? counts[row] : column[latest != nullptr ? latest[row] : row];
  }
};

class Examiner {
 public:
  /// It looks at the first `runs` runs.
  Examiner(const Traces& traces, std::size_t trigger, std::uint32_t runs);

  /// It stops counting past this many violations.
  Evidence examine(const Formula& formula, std::uint32_t tolerance);
  /// The share of the trigger's rows that have a joined row: earlier, or at any time.
  double share_joined(const Join& join, bool at_any_time);

 private:
  /// By the trigger's row.
  struct Joined {
    /// -1 for none.
    std::vector<std::int32_t> latest;
    std::vector<std::int32_t> counts;
    std::vector<bool> is_followed;
  };

  void forget_oldest();
  std::vector<Reader> readers_of(const Formula& formula);
  const Joined& joined(const Join& join);
  Joined compute(const Join& join) const;

  const Traces& traces_;
  const Table& table_;
  std::size_t size_;
  /// The latest few that were asked for.
  std::deque<std::pair<Join, Joined>> recent_;
};

}  // namespace assay::mine
