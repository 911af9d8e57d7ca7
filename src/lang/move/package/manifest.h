// Move.toml.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source.h"
#include "lang/move/integer.h"

namespace assay::move {

inline constexpr const char* manifest_name = "Move.toml";

inline bool is_manifest(const fs::path& file) { return file.filename() == manifest_name; }

struct Manifest {
  struct Address {
    std::string name;
    /// Nothing for `_`.
    std::optional<Integer> value;
    /// In an `addr_subst`: the dependency's own name for it.
    std::string renames;
    Place place;
  };

  struct Dependency {
    std::string name;
    std::string local;
    std::string git;
    std::string revision;
    std::string subfolder;
    std::vector<Address> substitutions;
    Place place;
  };

  std::string name;
  std::vector<Address> addresses;
  std::vector<Address> dev_addresses;
  /// With the dev-dependencies.
  std::vector<Dependency> dependencies;
};

/// Throws `Refusal` if the file is faulty, or is a Sui package's.
Manifest read_manifest(const fs::path& file);

}  // namespace assay::move
