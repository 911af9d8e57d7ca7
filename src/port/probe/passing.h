// Where a call's arguments and result are, on x86-64.
//
// DWARF gives stack slots that are filled only after the prologue, so places come from the calling
// convention. Rust's is unspecified: this is what rustc does without optimisation, and a test holds
// it against the installed compiler. A wrong place gives a wrong value, never a wrong program.
#pragma once

#include "port/probe/types.h"

namespace assay::port {

/// The bytes of a value from `begin` to `end` lie at `offset` from the address in `cell`.
struct Piece {
  std::uint64_t begin = 0;
  std::uint64_t end = ~std::uint64_t{0};
  std::uint8_t cell = 0;
  std::int64_t offset = 0;
  bool is_register = false;
};

struct Passed {
  std::vector<Piece> pieces;
  /// The pieces hold the value's address.
  bool is_indirect = false;
};

struct Passing {
  std::vector<Passed> arguments;
  Passed result;
};

enum class Convention : std::uint8_t { SystemV, Rust };

Passing passing_of(Convention convention, std::span<const Type* const> arguments,
                   const Type& result);

}  // namespace assay::port
