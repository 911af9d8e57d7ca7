// Walks the two sides of a flow together, in bounded memory, and notes where they part.
//
// The Rust side leads. Each of its paired calls takes a waiting C call of the same pair from within
// the C call that its caller took, by its inputs if they tell, and else in order. So siblings may
// come in any order, and functions that only one side has make no difference.
#pragma once

#include <functional>

#include "port/compare/links.h"

namespace assay::port {

inline constexpr std::uint32_t no_function = ~std::uint32_t{0};

/// A way in which flows can differ. How much it means is learned from the clean ones.
struct Symptom {
  enum class Kind : std::uint8_t { Input, Output, Extra, Missing, Unreturned, Printing, End };

  Kind kind = Kind::Input;
  /// The pair; for `Missing`, the C function; for `Unreturned`, the Rust function.
  std::uint32_t subject = 0;
  /// The link; for `Extra` and `Missing`, the C function of the nearest paired caller.
  std::uint32_t detail = 0;
  friend auto operator<=>(const Symptom&, const Symptom&) = default;
};

/// Times count a side's events, from 1.
struct Difference {
  Symptom symptom;
  std::uint64_t time = 0;
  /// When the two sides last met.
  std::uint64_t agreed_time = 0;
  /// When the C call in question was entered; 0 if there is none.
  std::uint64_t c_call = 0;
  Value c_value = absent;
  Value rust_value = absent;
  /// For an output, when its call was entered, if the inputs then agreed beyond chance. Else 0.
  std::uint64_t sound_since = 0;
  /// For what only the C did, the paired C function that it was done in.
  std::uint32_t c_scope = no_function;
};

struct Alignment {
  /// The first of each symptom.
  std::map<Symptom, Difference> differences;
  /// The links that had two values to compare.
  std::set<Symptom> compared;
  /// For each pair, its Rust calls, and how many of them took a C call.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> matched;
};

/// Sees the times at which the C call and the Rust call of each match were entered.
using MatchObserver = std::function<void(std::uint64_t, std::uint64_t)>;

/// Stops after the Rust event at `until`.
Alignment align(const Flow& flow, std::span<const Pair> pairs, const MatchObserver& observe = {},
                std::uint64_t until = ~std::uint64_t{0});

}  // namespace assay::port
