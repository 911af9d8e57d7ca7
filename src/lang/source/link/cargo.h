#pragma once

#include "lang/source/link/index.h"

namespace assay::source {

/// Crates' names are as Rust spells them, with `_` for `-`.
struct CargoPackage {
  std::string folder;
  std::string name;
  std::string library_name;
  std::optional<FileIndex> library;
  /// Programs, tests and the like whose paths the manifest gives.
  std::vector<FileIndex> other_roots;
  /// From the name that code uses to the package's, for those given by `path` or `workspace`.
  std::map<std::string, std::string, std::less<>> dependencies;
};

std::vector<CargoPackage> read_cargo_packages(Index& index);

}  // namespace assay::source
