// Which files belong together, and which shard checks each.
#pragma once

#include <span>

#include "shard/shard.h"
#include "verify/task.h"

namespace assay::verify {

/// A number for each task: the same for a project's files, and for loose ones joined by imports.
std::vector<std::size_t> groups_of(std::span<const Task> tasks);

/// Marks the tasks that are not this shard's. Every shard needs the challenge, which may be null.
void divide(std::span<Task> tasks, shard::Shard shard, const Task* challenge);

}  // namespace assay::verify
