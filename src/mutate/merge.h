#pragma once

#include "mutate/mutate.h"

namespace assay::mutate {

/// Leaves the result fit to be shown as a share.
shard::State take_state(Result& result, const Options& options);
/// Sets those of the options that a report goes by, but for a `min_score` that is there already.
Result merge(std::span<const shard::State> shards, Options& options);

}  // namespace assay::mutate
