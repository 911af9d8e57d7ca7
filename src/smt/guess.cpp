// Most faults show on some small or boundary input, which costs less to try than a solver does to
// start, and which a solver may never find when the arithmetic is not linear.
#include <algorithm>
#include <random>

#include "smt/query.h"

namespace assay::smt {

namespace {

/// Terms evaluated in all, which bounds the time to some milliseconds.
constexpr std::size_t most_work = 60'000;
constexpr std::size_t most_tries = 400;
constexpr std::size_t first_rounds = 24;
/// Products of products can otherwise fill the memory.
constexpr std::size_t widest_value = 4096;

class Guesser {
 public:
  explicit Guesser(const Query& query) : query_(query) {
    parts_ = parts_of(query.roots(), [](Term one) { return one->op != Op::ForAll; });
    values_.resize(parts_.back().id() + 1);
    for (const Term part : parts_) {
      if (part.is_constant() && !part->sort.is_truth) {
        constants_.push_back(part->value);
      }
    }
  }

  std::optional<Solution> run() {
    const std::size_t tries = std::min(most_tries, most_work / parts_.size() + 1);
    for (round_ = 0; round_ < tries; ++round_) {
      tables_.clear();
      drawn_.clear();
      for (const Term part : parts_) {
        values_[part.id()] = evaluate(part);
      }
      const auto goal = std::ranges::find_if(query_.goals, [&](Term one) { return holds(one); });
      if (holds(query_.facts) && goal != query_.goals.end()) {
        return solution(goal - query_.goals.begin());
      }
    }
    return std::nullopt;
  }

 private:
  bool holds(Term term) const { return values_[term.id()] == Number(1); }

  std::optional<Solution> solution(std::size_t goal) const {
    Solution found{.answer = Answer::Sat, .goal = goal};
    for (const Term term : query_.wanted) {
      const auto& value = values_[term.id()];
      if (!value) {
        return std::nullopt;
      }
      found.values[term] = *value;
    }
    return found;
  }

  /// The first rounds, and then every other one, draw small numbers, which read best.
  Number draw(const Sort& sort) {
    if (sort.is_truth) {
      return random_() % 4 == 0 ? 0 : 1;
    }
    const Range range = sort.range.value_or(Range{0, power_of_two(64) - 1});
    const auto near = [&](const std::vector<Number>& pool) {
      return (pool.empty() ? Number(0) : pool[random_() % pool.size()]) + random_() % 3 - 1;
    };
    const bool is_small = round_ < first_rounds || round_ % 2 == 0;
    // Addresses must often be equal, so the widest sorts get the fewest values.
    const bool is_widest = is_small && range.most >= power_of_two(256) - 1 && round_ % 4 != 0;
    Number value =
        is_widest ? 1 : random_() % std::min<std::size_t>(2 + round_ / 4, is_small ? 12 : 100);
    switch (is_small ? 0 : random_() % 8) {
      case 1:
      case 2:
        value = near(constants_);
        break;
      case 3:
        value = near(drawn_);
        break;
      case 4:
        value = (random_() % 4 == 0 ? range.least : range.most) - random_() % 2;
        break;
      case 5: {
        const auto shift = static_cast<unsigned>(random_() % (msb(abs(range.most) + 1) + 1));
        value += range.most >> shift;
        break;
      }
      default:
        break;
    }
    const bool fits = value >= range.least && value <= range.most;
    return drawn_.emplace_back(fits ? value : std::clamp(Number(1), range.least, range.most));
  }

  std::optional<Number> evaluate(Term term) {
    if (term->op == Op::Constant || term->op == Op::ForAll) {
      return term.is_constant() ? std::optional(term->value) : std::nullopt;
    }
    operands_.clear();
    for (const Term operand : term->operands) {
      const auto& value = values_[operand.id()];
      if (value && (term->op == Op::And || term->op == Op::Or) &&
          (*value != 0) == (term->op == Op::Or)) {
        return value;
      }
      if (value && (*value == 0 || msb(abs(*value)) < widest_value)) {
        operands_.push_back(*value);
      }
    }
    if (operands_.size() != term->operands.size()) {
      return std::nullopt;
    }
    if (term->op != Op::Apply) {
      return compute(term->op, operands_);
    }
    const auto [entry, is_new] = tables_.try_emplace({term->symbol->index, operands_});
    return is_new ? entry->second = draw(term->sort) : entry->second;
  }

  const Query& query_;
  std::vector<Term> parts_;
  std::vector<std::optional<Number>> values_;
  std::vector<Number> constants_;
  std::vector<Number> drawn_;
  std::vector<Number> operands_;
  std::map<std::pair<std::size_t, std::vector<Number>>, Number> tables_;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): one query must always give one solution.
  std::mt19937_64 random_{1};
  std::size_t round_ = 0;
};

}  // namespace

std::vector<Term> Query::roots() const {
  std::vector<Term> all{facts};
  all.insert(all.end(), goals.begin(), goals.end());
  all.insert(all.end(), wanted.begin(), wanted.end());
  return all;
}

std::optional<Solution> guess(const Query& query) { return Guesser(query).run(); }

}  // namespace assay::smt
