// Depth-first search. It keeps only decisions and hashes, and runs again from the start to go back.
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
      if (!seen_.insert(runner.state_hash(kind)).second) {
        return drop;
      }
      path_.push_back({0, count});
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

 private:
  struct Fork {
    std::uint32_t taken = 0;
    std::uint32_t count = 0;
  };

  std::vector<Fork> path_;
  std::size_t depth_ = 0;
  boost::unordered_flat_set<std::uint64_t> seen_;
};

}  // namespace

void exhaust(Runner& runner, const Search& search, const OnProgress& on_progress,
             Exploration& result) {
  Walker walker;
  Rules rules = search.bounds.rules(false);
  rules.decisions = &result.schedule.decisions;
  bool has_more = true;
  while (has_more && walker.states() < Search::most_states &&
         (result.schedules == 0 || search.schedules != result.schedules)) {
    result.schedule.decisions.clear();
    Ending ending = runner.run(walker, rules);
    if ((result.is_out_of_time = ending.fate == Fate::OutOfTime)) {
      break;
    }
    ++result.schedules;
    result.steps += ending.steps;
    result.cut_off += ending.fate == Fate::CutOff ? 1 : 0;
    if (ending.fate > Fate::OutOfTime) {
      result.stop = std::move(ending);
      break;
    }
    has_more = walker.turn();
    constexpr std::uint64_t between_reports = 4096;
    if (result.schedules % between_reports == 0) {
      on_progress(
          static_cast<double>(walker.states() - std::exchange(result.states, walker.states())) /
          Search::most_states);
    }
  }
  result.states = walker.states();
  result.is_complete = !has_more && result.cut_off == 0;
  for (std::size_t site = 0; site < result.reached.size(); ++site) {
    result.reached[site] = runner.first_visits()[site] != Runner::never;
  }
}

}  // namespace assay::p
