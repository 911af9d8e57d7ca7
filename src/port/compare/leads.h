// The differences that may be where a fault first shows.
#pragma once

#include "port/compare/blame.h"

namespace assay::port {

/// A difference, and the chance that it is the first real one of its flow.
struct Lead {
  const Flow* flow;
  Difference difference;
  double chance;
  Scene scene;
};

std::vector<Lead> find_leads(const Survey& survey, std::span<const Pair> pairs,
                             std::span<const Flow> flows, unsigned jobs);

}  // namespace assay::port
