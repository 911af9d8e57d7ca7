#include "lang/p/search/shorten.h"

#include <algorithm>

namespace assay::p {
namespace {

using Kind = Decision::Kind;

constexpr std::uint64_t steps_for_sampling = 100'000;
constexpr std::uint64_t steps_for_cutting = 1'000'000;
/// What starting a run costs, in steps.
constexpr std::uint64_t cost_of_run = 20;

/// A machine's turn, with the choices that it made in it.
struct Turn {
  std::uint32_t machine = 0;
  std::vector<std::uint32_t> choices;
};

std::vector<Turn> turns_of(std::span<const Decision> decisions) {
  std::vector<Turn> turns;
  for (const Decision decision : decisions) {
    if (decision.kind == Kind::Machine) {
      turns.push_back({decision.value});
    } else {
      turns.back().choices.push_back(decision.value);
    }
  }
  return turns;
}

/// Follows the turns that are kept, as far as they can be taken, and then lets the run end.
class Follower final : public Chooser {
 public:
  Follower(std::span<const Turn> turns, const std::function<bool(std::size_t)>& is_cut)
      : turns_(turns), is_cut_(is_cut) {}

  std::uint32_t machine(Runner& runner) override {
    for (; next_ < turns_.size(); ++next_) {
      if (!is_cut_(next_) && std::ranges::binary_search(runner.enabled(), turns_[next_].machine)) {
        choices_ = turns_[next_].choices;
        return turns_[next_++].machine;
      }
    }
    const auto later = std::ranges::upper_bound(runner.enabled(), runner.current());
    return later == runner.enabled().end() ? runner.enabled().front() : *later;
  }

  std::uint32_t number(Runner& /*runner*/, std::uint32_t count, Kind /*kind*/) override {
    return choices_.empty() ? 0
                            : std::min(std::exchange(choices_, choices_.subspan(1))[0], count - 1);
  }

 private:
  std::span<const Turn> turns_;
  const std::function<bool(std::size_t)>& is_cut_;
  std::size_t next_ = 0;
  std::span<const std::uint32_t> choices_;
};

class Shortener {
 public:
  Shortener(Runner& runner, const Ending& bug, std::vector<Decision>& best)
      : runner_(runner), bug_(bug), best_(best) {}

  void run(std::uint64_t seed) {
    Sampler sampler({}, {}, ~seed, best_.size());
    for (std::uint64_t number = 0; spent_ < steps_for_sampling && spent_ < best_.size() * 1000;
         ++number) {
      attempt(sampler.chooser_for(number));
    }
    for (std::size_t before = SIZE_MAX; best_.size() < before;) {
      before = best_.size();
      cut_machines();
      cut_stretches();
    }
  }

 private:
  bool has_budget() const { return spent_ < steps_for_sampling + steps_for_cutting; }

  bool attempt(Chooser& chooser) {
    tried_.clear();
    const Ending ending = runner_.run(chooser, {.most_steps = best_.size(), .decisions = &tried_});
    spent_ += ending.fate == Fate::Limit || ending.fate == Fate::OutOfTime
                  ? steps_for_sampling + steps_for_cutting
                  : ending.steps + cost_of_run;
    const bool is_better =
        ending.fate == bug_.fate && ending.span == bug_.span && tried_.size() < best_.size();
    if (is_better) {
      best_ = tried_;
      turns_ = turns_of(best_);
    }
    return is_better;
  }

  bool attempt_without(const std::function<bool(std::size_t)>& is_cut) {
    Follower follower(turns_, is_cut);
    return attempt(follower);
  }

  /// Each machine's last turns, which is often all that it did.
  void cut_machines() {
    const std::uint32_t last = std::ranges::max_element(turns_, {}, &Turn::machine)->machine;
    for (std::uint32_t machine = last; machine > 0 && has_budget(); --machine) {
      for (std::size_t tail = turns_.size(); tail > 0 && has_budget(); tail /= 2) {
        attempt_without([&](std::size_t at) {
          return turns_[at].machine == machine && at + tail >= turns_.size();
        });
      }
    }
  }

  void cut_stretches() {
    for (std::size_t length = turns_.size() / 2; length > 0; length = length * 2 / 3) {
      for (std::size_t first = 0; first < turns_.size() && has_budget();) {
        const bool has_cut =
            attempt_without([&](std::size_t at) { return at >= first && at < first + length; });
        first += has_cut ? 0 : (length + 1) / 2;
      }
    }
  }

  Runner& runner_;
  const Ending& bug_;
  std::vector<Decision>& best_;
  std::vector<Turn> turns_ = turns_of(best_);
  std::vector<Decision> tried_;
  std::uint64_t spent_ = 0;
};

}  // namespace

void shorten(Runner& runner, const Ending& bug, std::uint64_t seed,
             std::vector<Decision>& decisions) {
  // These two are bugs by their length.
  if (!decisions.empty() && bug.fate != Fate::HotTooLong && bug.fate != Fate::Limit) {
    Shortener(runner, bug, decisions).run(seed);
  }
}

}  // namespace assay::p
