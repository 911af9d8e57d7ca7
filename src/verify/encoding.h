#pragma once

#include "verify/result.h"

namespace assay::verify {

/// Where the way that a file was saved is the likely cause of its result, says so. Provers get the
/// user's own bytes, and seldom name what cannot be seen in an editor.
void explain_encoding(const fs::path& file, Checked& checked);

}  // namespace assay::verify
