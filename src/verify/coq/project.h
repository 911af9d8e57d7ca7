#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "verify/result.h"

namespace assay::verify::coq {

/// A folder of sources, and the logical name that it is bound to.
struct Root {
  enum class Kind : std::uint8_t {
    Qualified,  ///< -Q
    Recursive,  ///< -R, whose libraries can be named by their last parts
    Flat,       ///< A folder of loose files, like coqc's working folder
  };

  fs::path folder;
  std::string logical;
  Kind kind = Kind::Flat;
};

/// What a _CoqProject says.
struct Project {
  /// Empty for a folder of loose files.
  fs::path file;
  std::vector<Root> roots;
  std::vector<fs::path> plugin_folders;
  /// For coqc.
  std::vector<std::string> arguments;
  /// Each source that it lists, and where.
  std::vector<std::pair<fs::path, Place>> listed;
  std::optional<Problem> fault;
};

/// The nearest _CoqProject or _RocqProject, if any.
std::optional<fs::path> find_project(const fs::path& folder);
Project read_project(const fs::path& file);

}  // namespace assay::verify::coq
