// Reads what checking a Lake project needs from its lakefile and manifest. Nothing is fetched, and
// the project's own build folder is never used.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "verify/lean/outline.h"
#include "verify/lean/toolchain.h"
#include "verify/result.h"

namespace assay::verify::lean {

/// Modules that are compiled from source, with the same options.
struct SourceLibrary {
  fs::path folder;
  /// It holds these modules, and those beneath them.
  std::vector<ModuleName> roots;
  /// As for `lean -D`.
  std::map<std::string, std::string> options;
  /// As for `lean --tstack`; empty for the default.
  std::string stack_size;

  bool holds(const ModuleName& name) const;
};

struct Project {
  /// For the package's files that are in none of its libraries.
  SourceLibrary rest;
  /// The package's, and those of dependencies that have no current build.
  std::vector<SourceLibrary> libraries;
  /// Folders of compiled modules, with the folder of the package that each came from.
  std::map<fs::path, fs::path> prebuilt;
  /// Dependencies that have not been fetched.
  std::vector<std::string> absent;
  /// Why it cannot be used.
  std::optional<Problem> fault;
};

bool has_lakefile(const fs::path& folder);
Project read_project(Context& context, const Toolchain& toolchain, const fs::path& folder);

}  // namespace assay::verify::lean
