// Each thread's stream of events.
#pragma once

#include <cstdint>

#include "log.h"

namespace assay::tracer {

struct CallLimits {
  std::uint64_t events = ~std::uint64_t{0};
  std::uint64_t depth = 1U << 20;
};

inline CallLimits call_limits;

/// Once, before any call is recorded.
void prepare_threads();
/// For calls without values. `frame` is an address in the function's frame, plus 1 if its return
/// will be told of too.
void enter_without_values(std::uint64_t address, std::uint64_t frame);
void return_without_values(std::uint64_t address);
/// Keeps what this thread has just written to standard output.
void keep_output(std::uint64_t position, Bytes bytes);

}  // namespace assay::tracer
