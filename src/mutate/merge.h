#pragma once

#include "mutate/mutate.h"

namespace assay::mutate {

/// Leaves the result fit to be shown as a share.
shard::Handover hand_over(Result& result, const Options& options);
/// Sets those of the options that a report goes by, but for a `min_score` that is there already.
Result merge(std::span<const shard::Handover> shards, Options& options);

}  // namespace assay::mutate
