#pragma once

#include "port/compare/pairing.h"

namespace assay::port {

/// A C call and the Rust call that seems to answer it.
struct Row {
  const Sample* c;
  const Sample* rust;
  const Flow* flow;
  bool is_clean;
};

/// From the samples, some hundreds at most.
std::vector<Row> rows_of(const Survey& survey, const Pair& pair);

}  // namespace assay::port
