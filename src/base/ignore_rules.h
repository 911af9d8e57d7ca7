#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace assay {

/// Patterns with the meaning that they have in a .gitignore file. The last one to match decides.
class IgnoreRules {
 public:
  /// `lines` apply below `folder`. `origin` is what `ignored_by` will name.
  void add(std::string_view lines, const fs::path& folder, std::string_view origin);
  /// The origin of the rule that ignores this path, or nothing. Its parents are not considered.
  std::string_view ignored_by(const fs::path& path, bool is_folder) const;

  std::size_t size() const { return rules_.size(); }
  /// Forgets the rules added since `size` was this.
  void truncate(std::size_t size) { rules_.resize(size); }

 private:
  struct Rule {
    fs::path folder;
    std::string origin;
    std::vector<std::string> parts;
    bool negated = false;
    bool folders_only = false;
  };

  std::vector<Rule> rules_;
};

}  // namespace assay
