// Which Rust function stands for which C function.
#pragma once

#include "port/compare/samples.h"

namespace assay::port {

/// A value of the C function, and one of the Rust function that seems to mean the same.
struct Link {
  /// The C column has no leaf if all that matters is whether the call returned.
  Column c;
  Column rust;
  /// Where values differ by design, as a status and a `Result` do: the Rust value for each C class.
  std::map<Value, Value> mapping;
  /// The classes are negative, zero and positive, and not the values themselves.
  bool maps_signs = false;
  /// How likely it is to be real, by names and types alone, and by the values that agreed.
  double prior = 0;
  double support = 0;
  /// Sure enough to tell one call from another.
  bool is_key = false;
};

struct Pair {
  std::uint32_t c = 0;
  std::uint32_t rust = 0;
  double confidence = 0;
  /// A right port makes more of these calls, or fewer.
  bool is_loose = false;
  std::vector<Link> inputs;
  std::vector<Link> outputs;

  /// Sure enough that the calls within one of its calls answer those within the other.
  bool is_frame() const { return !is_loose && confidence >= 0.7; }
};

/// A Rust function is in one pair at most. The pairs have no links yet. Throws if one that the
/// user gave names no function.
std::vector<Pair> pair_functions(const Survey& survey,
                                 std::span<const settings::FunctionPair> given);

}  // namespace assay::port
