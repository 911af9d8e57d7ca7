// The calls round one moment of a flow, with their values, for people to read.
#pragma once

#include "port/compare/alignment.h"

namespace assay::port {

struct Invocation {
  const trace::Function* function = nullptr;
  std::uint32_t depth = 0;
  std::uint64_t entered = 0;
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  bool has_returned = false;
};

/// The call that was entered at this time, last, after those that it lies within. Empty for 0.
std::vector<Invocation> path_to(const Stream& stream, std::uint64_t time);

/// `name(a = 1, b = "x")`, with only the values nearest to hand.
std::string show_call(const trace::Function& function, std::span<const Value> inputs);
/// The result, and what changed.
std::string show_return(const trace::Function& function, std::span<const Value> inputs,
                        std::span<const Value> outputs);

/// A C call, a Rust call, or one of each that answer each other.
struct AlignedRow {
  std::optional<Invocation> c;
  std::optional<Invocation> rust;
};

/// Some hundreds of rows, most of them before the Rust time.
std::vector<AlignedRow> rows_around(const Flow& flow, std::span<const Pair> pairs,
                                    std::uint64_t time);

}  // namespace assay::port
