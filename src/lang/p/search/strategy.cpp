#include "lang/p/search/strategy.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "lang/p/run/random.h"

namespace assay::p {
namespace {

using Kind = Strategy::Kind;

constexpr std::array<std::string_view, 7> names{"mix",     "random", "probabilistic", "pct",
                                                "fairpct", "pos",    "exhaustive"};
constexpr long long most_depth = 10'000;

bool has_depth(Kind kind) { return kind >= Kind::Probabilistic && kind <= Kind::FairPct; }

}  // namespace

Strategy parse_strategy(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  std::string name = lower_case(text.substr(0, colon));
  std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
  const auto* found = std::ranges::find(names, name);
  const auto kind = static_cast<Kind>(found - names.begin());
  const long long depth =
      colon == text.size() ? 3 : parse_integer(text.substr(colon + 1)).value_or(-1);
  if (found == names.end() || depth < 0 || depth > most_depth ||
      (colon < text.size() && !has_depth(kind))) {
    throw Error(
        "there is no strategy `{}`; there are mix, random, probabilistic[:N], pct[:N], "
        "fairpct[:N], pos and exhaustive",
        text);
  }
  return {kind, has_depth(kind) ? static_cast<std::uint32_t>(depth) : 0};
}

std::string name_of(Strategy strategy) {
  return fmt::format("{}{}", names.at(static_cast<std::size_t>(strategy.kind)),
                     has_depth(strategy.kind) ? fmt::format(":{}", strategy.depth) : "");
}

Strategy strategy_for(Strategy wanted, std::uint64_t number) {
  // Each is the quickest on some of the bugs in docs/performance.md, or starves machines as none
  // of the others can.
  constexpr std::array<Strategy, 6> mix{{{Kind::Probabilistic, 1},
                                         {Kind::Random},
                                         {Kind::Pct, 10},
                                         {Kind::Probabilistic, 3},
                                         {Kind::Probabilistic, 1},
                                         {Kind::Pos}}};
  return wanted.kind == Kind::Mix ? mix.at(number % mix.size()) : wanted;
}

class Sampler::Choices final : public Chooser {
 public:
  void start(Strategy strategy, Random random, std::uint64_t length, std::uint64_t unfair_steps) {
    strategy_ = strategy;
    random_ = random;
    step_ = 0;
    unfair_steps_ = unfair_steps;
    priorities_.clear();
    demotions_.clear();
    if (strategy.kind == Kind::Pct || strategy.kind == Kind::FairPct) {
      std::generate_n(std::back_inserter(demotions_), strategy.depth,
                      [&] { return random_.below(length); });
      std::ranges::sort(demotions_, std::greater());
    }
  }

  std::uint32_t machine(Runner& runner) override {
    const std::span<const std::uint32_t> enabled = runner.enabled();
    ++step_;
    if (enabled.size() == 1) {
      return enabled[0];
    }
    if (strategy_.kind == Kind::Pos) {
      return by_races(runner);
    }
    if (strategy_.kind == Kind::Pct ||
        (strategy_.kind == Kind::FairPct && step_ <= unfair_steps_)) {
      return by_demotions(enabled);
    }
    const bool stays = strategy_.kind == Kind::Probabilistic &&
                       std::cmp_less(std::countr_zero(random_.next()), strategy_.depth) &&
                       std::ranges::binary_search(enabled, runner.current());
    return stays ? runner.current() : enabled[random_.below(enabled.size())];
  }

  std::uint32_t number(Runner& /*runner*/, std::uint32_t count, Decision::Kind /*kind*/) override {
    ++step_;
    return random_.below(count);
  }

 private:
  std::int64_t fresh_priority() { return static_cast<std::int64_t>(random_.next() >> 2); }

  template <typename Key>
  std::uint32_t highest(std::span<const std::uint32_t> enabled, const Key& key) {
    while (priorities_.size() <= enabled.back()) {
      priorities_.push_back(fresh_priority());
    }
    return *std::ranges::max_element(enabled, {}, key);
  }

  std::uint32_t by_demotions(std::span<const std::uint32_t> enabled) {
    const auto priority = [&](std::uint32_t id) { return priorities_[id]; };
    if (!demotions_.empty() && demotions_.back() <= step_) {
      demotions_.pop_back();
      const std::uint32_t demoted = highest(enabled, priority);
      priorities_[demoted] = -static_cast<std::int64_t>(step_);
    }
    return highest(enabled, priority);
  }

  /// Only sends to one machine race. The rest goes first, and each race is drawn afresh.
  std::uint32_t by_races(const Runner& runner) {
    const std::uint32_t next = highest(runner.enabled(), [&](std::uint32_t id) {
      return priorities_[id] + (runner.addressee_of(id) == 0 ? std::int64_t{1} << 62 : 0);
    });
    if (const std::uint32_t addressee = runner.addressee_of(next); addressee != 0) {
      for (const std::uint32_t id : runner.enabled()) {
        priorities_[id] = runner.addressee_of(id) == addressee ? fresh_priority() : priorities_[id];
      }
    }
    return next;
  }

  Strategy strategy_;
  Random random_;
  std::uint64_t step_ = 0;
  std::uint64_t unfair_steps_ = 0;
  /// By machine.
  std::vector<std::int64_t> priorities_;
  /// The steps at which they fall, last first.
  std::vector<std::uint64_t> demotions_;
};

Sampler::Sampler(Strategy wanted, const Bounds& bounds, std::uint64_t seed, std::uint64_t length)
    : wanted_(wanted),
      bounds_(bounds),
      seed_(seed),
      length_(length),
      choices_(std::make_unique<Choices>()) {}

Sampler::~Sampler() = default;

Chooser& Sampler::chooser_for(std::uint64_t number) {
  choices_->start(strategy_for(wanted_, number), {seed_, number}, length_, bounds_.unfair_steps);
  return *choices_;
}

}  // namespace assay::p
