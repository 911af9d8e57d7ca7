#pragma once

#include <vector>

#include "base/files.h"
#include "base/ignore_rules.h"

namespace assay::move {

bool is_manifest(const fs::path& file);

/// The folder of the package that `path` lies in, or else of each that lies beneath it.
std::vector<fs::path> find_packages(const fs::path& path, const IgnoreRules& excluded);

}  // namespace assay::move
