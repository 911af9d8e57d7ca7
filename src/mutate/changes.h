#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace assay::mutate {

/// The lines that differ between a git work tree and where its branch left `revision`.
class Changes {
 public:
  /// Throws if `folder` is in no repository, or there is no such revision.
  Changes(fs::path folder, const std::string& revision);

  bool touch(Span span);

  // These give absolute paths, from the whole repository.
  /// Those that are changed, new or gone.
  std::set<fs::path> files() const;
  /// All that are not ignored.
  std::set<fs::path> all_files() const;
  /// Those that hold one of the words, in any letter case.
  std::set<fs::path> files_that_mention(const std::set<std::string>& words) const;

 private:
  /// The first and last line of each.
  using Ranges = std::vector<std::pair<int, int>>;

  std::string git(std::vector<std::string> arguments) const;
  std::set<fs::path> paths_in(std::string_view listing) const;
  Ranges ranges_in(const std::string& file) const;

  fs::path folder_;
  std::string base_;
  /// Relative to the repository's top, which `folder_` is.
  std::set<std::string, std::less<>> committed_;
  std::set<std::string, std::less<>> changed_;
  std::map<const Source*, Ranges> ranges_;
};

}  // namespace assay::mutate
