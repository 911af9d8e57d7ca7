#pragma once

#include <string>

#include "base/files.h"

namespace assay::report {

/// How absolute paths are shown.
struct PathStyle {
  fs::path root;
  /// The scratch copy of standard input, if that was read.
  fs::path standard_input;

  /// Relative to the root, unless the two have nothing in common.
  std::string show(const fs::path& path) const;
};

}  // namespace assay::report
