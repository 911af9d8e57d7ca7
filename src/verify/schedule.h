#pragma once

#include <span>

#include "verify/task.h"

namespace assay::verify {

/// Gives every task its result: from the cache, or by running it after its imports, in parallel.
void run_tasks(std::span<Task> tasks, Context& context);

}  // namespace assay::verify
