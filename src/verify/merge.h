#pragma once

#include <span>

#include "verify/verify.h"

namespace assay::verify {

/// Leaves the result fit to be shown as a share.
shard::State take_state(Result& result);
Result merge(std::span<const shard::State> shards);

}  // namespace assay::verify
