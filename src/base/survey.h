#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/ignore_rules.h"

namespace assay {

/// A file or folder that was left out, and why.
struct PassedOver {
  fs::path path;
  std::string reason;
};

struct Survey {
  /// In the order of their paths.
  std::vector<fs::path> files;
  std::vector<PassedOver> passed_over;
};

/// The files below `root`, an absolute folder, whose names are `wanted`. Honours .gitignore and
/// `excluded`, and follows no link out of the tree. Throws if a folder cannot be read.
Survey survey_folder(const fs::path& root, const std::function<bool(const fs::path&)>& wanted,
                     const IgnoreRules& excluded);

}  // namespace assay
