#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "verify/result.h"

namespace assay::verify::agda {

/// Modules that share include folders and flags: what an `.agda-lib` file describes, or the
/// folder of some loose files.
struct Library {
  enum class Origin : std::uint8_t {
    Audited,    ///< Always built afresh.
    Installed,  ///< Its interfaces are used where it has them.
    Builtin,    ///< Agda's own modules, which it finds by itself.
  };

  Origin origin = Origin::Audited;
  std::string name;
  fs::path root;
  /// Empty if there is no `.agda-lib` file.
  fs::path file;
  std::vector<fs::path> includes;
  std::vector<std::string> depends;
  std::vector<std::string> flags;
  int depend_line = 0;
  int flags_line = 0;
  std::optional<Problem> fault;
};

/// The libraries that a module's imports are looked up in.
struct SearchPath {
  /// Its own first.
  std::vector<const Library*> libraries;
  /// For a loose file's import that none of those has.
  const Library* last_resort = nullptr;
  /// One of them is malformed, or is not installed.
  std::optional<Problem> fault;
};

/// Its `.agda-lib` files, in order.
std::vector<fs::path> library_files_in(const fs::path& folder);

/// Finds the libraries of one run. They live as long as this object.
class Libraries {
 public:
  /// `builtin_folder` holds `Agda/Primitive.agda`.
  Libraries(std::span<const fs::path> audited_files, const fs::path& builtin_folder,
            const std::string& version);

  /// The project whose `.agda-lib` file is nearest above this folder.
  const Library* project_above(const fs::path& folder);
  /// For files with this module root that no project includes. One around them lends its
  /// includes, dependencies and flags.
  const Library& loose(const fs::path& root, const Library* project);
  const SearchPath& search_path(const Library& library);

 private:
  void register_library(const fs::path& file, std::span<const fs::path> audited_files);
  const Library* find_by_name(const std::string& name) const;

  std::deque<Library> all_;
  std::map<fs::path, const Library*> project_above_;
  std::map<fs::path, const Library*> project_at_;
  std::map<std::pair<fs::path, const Library*>, const Library*> loose_;
  std::map<const Library*, SearchPath> search_paths_;
  std::vector<const Library*> named_;
  std::vector<std::string> defaults_;
  const Library* builtin_ = nullptr;
  const Library* system_ = nullptr;
};

}  // namespace assay::verify::agda
