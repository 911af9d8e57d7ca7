// From a difference to the functions that may have caused it.
//
// The function at work when it showed is the first suspect. But a value may have come from a call
// that could not be checked, since the original has no such function, or keeps that value
// otherwise.
#pragma once

#include "port/compare/beliefs.h"

namespace assay::port {

struct Share {
  std::uint32_t function = 0;
  double weight = 0;
  /// How it is involved, if it was not itself at work.
  std::string role;
};

struct Scene {
  /// When the Rust call in question was entered.
  std::uint64_t rust_call = 0;
  /// They add up to 1.
  std::vector<Share> shares;
};

class Blamer {
 public:
  Blamer(const Survey& survey, std::span<const Pair> pairs, const Beliefs& beliefs,
         std::span<const Flow> flows);

  /// One for each difference, which must be in the order of their times.
  std::vector<Scene> examine(const Flow& flow, std::span<const Difference> differences) const;

  struct Function {
    std::uint32_t pair = no_function;
    /// For each output column, how sure it is that a wrong value there would have shown.
    std::vector<double> checked;
    /// The same, over all that the function makes.
    double coverage = 0;
    /// Above 1 if mostly failing runs reach it.
    double rarity = 1;
    /// For each output column, the same value among the inputs, if there is one.
    std::vector<std::optional<std::uint32_t>> before;
  };

 private:
  void measure_coverage(std::uint32_t number, const Beliefs& beliefs);

  const Survey& survey_;
  std::span<const Pair> pairs_;
  std::vector<Function> functions_;
};

}  // namespace assay::port
