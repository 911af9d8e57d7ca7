#pragma once

#include <span>

#include "verify/verify.h"

namespace assay::verify {

/// Leaves the result fit to be shown as a share.
shard::Handover hand_over(Result& result);
Result merge(std::span<const shard::Handover> shards);

}  // namespace assay::verify
