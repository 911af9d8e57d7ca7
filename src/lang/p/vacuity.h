// What a run must reach for a monitor's silence to mean something.
#pragma once

#include "lang/p/search/ride.h"

namespace assay::p {

struct Witness {
  enum class Kind : std::uint8_t {
    Statement,
    /// The right side of `a || b`, and of `!(a && b)`.
    Consequent,
    Conjunct,
    State,
    Handler,
  };

  Kind kind = Kind::Statement;
  /// Any one will do.
  std::vector<Span> sites;
  /// What it means if none is reached, and where to say so.
  std::string complaint;
  Span span;
};

/// In the order of the source. Empty for a monitor that cannot fail.
std::vector<Witness> witnesses_of(const MachineType& monitor, const Program& program);

/// The program must have marks. Null if all were reached.
const Witness* first_unreached(std::span<const Witness> witnesses, const Ride& ride);

}  // namespace assay::p
