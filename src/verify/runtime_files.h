#pragma once

#include <string_view>

#include "base/digest.h"

namespace assay::verify {

/// The sources under runtime/ are compiled into assay, so that the program stands alone.
/// Writes those of runtime/common and of runtime/`part` side by side into `folder`.
void write_runtime_files(std::string_view part, const fs::path& folder);
Digest digest_runtime_files(std::string_view part);

}  // namespace assay::verify
