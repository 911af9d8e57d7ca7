// The two ways to confine a command. Both show it the same files at the same paths.
#pragma once

#include <span>

#include "process/launch.h"

namespace assay::process {

/// Puts bubblewrap in front of the program. Throws if it is not installed.
void confine_with_bubblewrap(Launch& plan, std::span<const fs::path> readable,
                             const fs::path& temporary);

/// Landlock for files, seccomp for the rest. Throws if the kernel has no Landlock.
void confine_with_landlock(Launch& plan, std::span<const fs::path> readable);

}  // namespace assay::process
