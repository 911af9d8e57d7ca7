#pragma once

#include <span>

#include "verify/task.h"

namespace assay::verify {

/// Works through the tasks whose height is above zero: each after its imports, the highest first.
/// A task that has its result already only has its artefacts put back, if that can be done.
void run_in_parallel(std::span<Task> tasks, std::span<const std::size_t> heights,
                     ResultCache& cache, Context& context);

}  // namespace assay::verify
