#pragma once

#include <map>
#include <string>
#include <vector>

#include "lang/move/package/package.h"

namespace assay::move {

struct LoadOptions {
  enum class Fetching : std::uint8_t { Never, IfAbsent, Always };

  /// `--dep`: a folder for each dependency of this name, wherever it is named.
  std::map<std::string, fs::path> dependencies;
  /// `--named-addresses`
  Addresses addresses;
  Fetching fetching = Fetching::IfAbsent;
};

/// The package in `folder`, then all that it depends on, as they are for testing.
/// Throws `Refusal` if one is faulty or missing.
std::vector<Package> load_packages(const fs::path& folder, const LoadOptions& options);

/// One package of just these files.
std::vector<Package> load_loose_files(const fs::path& folder, std::span<const fs::path> files,
                                      const LoadOptions& options);

/// The `.move` files beneath a folder, in order.
std::vector<fs::path> move_files_in(const fs::path& folder);

}  // namespace assay::move
