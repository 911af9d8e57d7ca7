#pragma once

#include <memory>
#include <string>

#include "lang/p/run/runner.h"

namespace assay::p {

struct Strategy {
  enum class Kind : std::uint8_t { Mix, Random, Probabilistic, Pct, FairPct, Pos, Exhaustive };

  Kind kind = Kind::Mix;
  /// PCT's number of demotions, or the probabilistic strategy's number of coins.
  std::uint32_t depth = 0;

  /// Only then can a monitor that stays hot be blamed on the model.
  bool is_fair() const {
    return kind != Kind::Pct && kind != Kind::Pos && kind != Kind::Exhaustive;
  }
};

/// Such as `random` or `pct:3`. Throws if it is none.
Strategy parse_strategy(std::string_view text);
std::string name_of(Strategy strategy);

/// What the schedule of this number follows.
Strategy strategy_for(Strategy wanted, std::uint64_t number);

struct Bounds {
  std::uint64_t unfair_steps = 10'000;
  std::uint64_t fair_steps = 100'000;
  /// By default, half of the fair bound.
  std::optional<std::uint64_t> temperature;
  bool fails_at_bound = false;

  Rules rules(bool is_fair) const {
    return {is_fair ? fair_steps : unfair_steps, is_fair ? temperature.value_or(fair_steps / 2) : 0,
            fails_at_bound, is_fair};
  }
};

/// Makes the decisions of any one schedule from the seed and its number alone.
class Sampler {
 public:
  /// `length` is how many steps PCT spreads its demotions over.
  Sampler(Strategy wanted, const Bounds& bounds, std::uint64_t seed, std::uint64_t length);
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  ~Sampler();

  /// Good until the next call.
  Chooser& chooser_for(std::uint64_t number);
  Rules rules_for(std::uint64_t number) const {
    return bounds_.rules(strategy_for(wanted_, number).is_fair());
  }

 private:
  class Choices;

  Strategy wanted_;
  Bounds bounds_;
  std::uint64_t seed_;
  std::uint64_t length_;
  std::unique_ptr<Choices> choices_;
};

}  // namespace assay::p
