#pragma once

#include "mine/mine.h"

namespace assay::mine {

/// Leaves the result fit to be shown as a share.
shard::Handover hand_over(Result& result, const Options& options);
/// Runs the model, from the sources that the shards hold, on so many `jobs`.
Result merge(std::span<const shard::Handover> shards, std::optional<unsigned> jobs);

}  // namespace assay::mine
