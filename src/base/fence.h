// A proof can name any file to include, and assay reads that file itself, outside the sandbox.
// A process that works for strangers therefore fences in what it will read.
#pragma once

#include "base/files.h"

namespace assay {

/// From now on, only files that are then permitted can be read.
void raise_fence();
/// A file, or all beneath a folder, if it exists.
void permit_reading(const fs::path& path);
/// Once links are followed. Everything is, until the fence is up.
bool is_within_fence(const fs::path& path);
/// Throws if it is not.
void require_within_fence(const fs::path& file);

}  // namespace assay
