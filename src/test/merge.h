#pragma once

#include "test/test.h"

namespace assay::test {

/// Leaves the result fit to be shown as a share.
shard::Handover hand_over(Result& result);
/// Saves each counterexample's schedule again, since the shard's may be on another machine.
Result merge(std::span<const shard::Handover> shards, const fs::path& schedule_folder);

}  // namespace assay::test
