// Depth-first search. It keeps only decisions and hashes, and runs again from the start to go back.
#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "lang/p/search/explore.h"

namespace assay::p {
namespace {

class Walker final : public Chooser {
 public:
  std::uint32_t machine(Runner& runner) override {
    const std::uint32_t at = number(runner, static_cast<std::uint32_t>(runner.enabled().size()),
                                    Decision::Kind::Machine);
    return at == drop ? drop : runner.enabled()[at];
  }

  std::uint32_t number(Runner& runner, std::uint32_t count, Decision::Kind kind) override {
    if (depth_ == path_.size()) {
      const std::uint64_t hash = runner.state_hash(kind);
      if (!seen_.insert(hash).second) {
        has_cycle_ = has_cycle_ || std::ranges::count(path_, hash, &Fork::hash) > 0;
        return drop;
      }
      path_.push_back({0, count, hash});
    }
    return path_[depth_++].taken;
  }

  /// False when no path is left.
  bool turn() {
    depth_ = 0;
    while (!path_.empty() && ++path_.back().taken == path_.back().count) {
      path_.pop_back();
    }
    return !path_.empty();
  }

  std::size_t states() const { return seen_.size(); }
  bool has_cycle() const { return has_cycle_; }

 private:
  struct Fork {
    std::uint32_t taken = 0;
    std::uint32_t count = 0;
    std::uint64_t hash = 0;
  };

  std::vector<Fork> path_;
  std::size_t depth_ = 0;
  bool has_cycle_ = false;
  boost::unordered_flat_set<std::uint64_t> seen_;
};

/// False if something other than the step bound ended the walk.
bool walk(Runner& runner, const Search& search, const Rules& rules, const OnProgress& on_progress,
          Exploration& result) {
  constexpr std::uint64_t between_reports = 4096;
  const std::uint64_t most_schedules =
      search.schedules.value_or(0) == 0 ? Runner::never : search.schedules.value_or(0);
  Walker walker;
  std::size_t reported = result.states;
  result.cut_off = 0;
  do {
    if (walker.states() >= Search::most_states || result.schedules >= most_schedules) {
      return false;
    }
    result.schedule.decisions.clear();
    Ending ending = runner.run(walker, rules);
    result.states = std::max(result.states, walker.states());
    result.has_cycle = result.has_cycle || walker.has_cycle();
    result.is_out_of_time = ending.fate == Fate::OutOfTime;
    if (result.is_out_of_time) {
      return false;
    }
    result.steps += ending.steps;
    result.cut_off += ending.fate == Fate::CutOff ? 1 : 0;
    if (++result.schedules % between_reports == 0) {
      on_progress(static_cast<double>(result.states - std::exchange(reported, result.states)) /
                  Search::most_states);
    }
    if (ending.fate > Fate::OutOfTime) {
      result.stop = std::move(ending);
      return false;
    }
  } while (walker.turn());
  return true;
}

}  // namespace

/// Each walk goes deeper than the last, or one endless path would hide every shallow bug.
void exhaust(Runner& runner, const Search& search, const OnProgress& on_progress,
             Exploration& result) {
  constexpr std::uint64_t first_bound = 32;
  const std::uint64_t last_bound = search.bounds.unfair_steps;
  for (std::uint64_t bound = first_bound;; bound *= 2) {
    const bool is_last = bound >= last_bound;
    const Rules rules{.most_steps = std::min(bound, last_bound),
                      .fails_at_bound = is_last && search.bounds.fails_at_bound,
                      .decisions = &result.schedule.decisions};
    const bool is_whole = walk(runner, search, rules, on_progress, result);
    result.is_complete = is_whole && result.cut_off == 0;
    result.cut_off = is_last ? result.cut_off : 0;
    if (!is_whole || result.is_complete || is_last) {
      break;
    }
  }
  for (std::size_t site = 0; site < result.reached.size(); ++site) {
    result.reached[site] = runner.first_visits()[site] != Runner::never;
  }
}

}  // namespace assay::p
