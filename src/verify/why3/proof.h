#pragma once

#include <deque>

#include "verify/why3/workshop.h"

namespace assay::verify::why3 {

/// Proves the goals of the last file, and records them there for files that import it.
Checked prove(Context& context, const Installation& installation, std::deque<File>& files);

}  // namespace assay::verify::why3
