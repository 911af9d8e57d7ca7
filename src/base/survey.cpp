#include "base/survey.h"

#include <algorithm>
#include <array>
#include <system_error>

#include "base/error.h"
#include "base/interrupt.h"

namespace assay {
namespace {

constexpr std::array<std::string_view, 6> tool_folders{".lake", "lake-packages", "_build",
                                                       "_opam", "node_modules",  ".elan"};

class Surveyor {
 public:
  Surveyor(const fs::path& root, const std::function<bool(const fs::path&)>& wanted,
           const IgnoreRules& excluded)
      : root_(root), wanted_(wanted), excluded_(excluded) {}

  Survey run() {
    read_rules_above();
    // Ignore rules from above would leave nothing of an ignored folder that the user has named.
    if (root_is_ignored_) {
      ignored_.truncate(0);
    }
    visit(root_);
    return std::move(survey_);
  }

 private:
  void read_rules(const fs::path& file, const fs::path& folder, std::string_view origin) {
    std::error_code absent;
    if (fs::is_regular_file(fs::symlink_status(file, absent))) {
      ignored_.add(read_file(file), folder, origin);
    }
  }

  void read_rules_above() {
    const auto top = find_upwards(root_, [](const fs::path& folder) {
      std::error_code absent;
      return fs::exists(folder / ".git", absent);
    });
    if (!top) {
      return;
    }
    read_rules(*top / ".git/info/exclude", *top, ".git/info/exclude");
    for (fs::path folder = *top; folder != root_;) {
      read_rules(folder / ".gitignore", folder, ".gitignore");
      folder /= *root_.lexically_relative(folder).begin();
      root_is_ignored_ = root_is_ignored_ || !ignored_.ignored_by(folder, true).empty();
    }
  }

  std::string reason_to_pass(const fs::directory_entry& entry, bool is_folder) const {
    const fs::path& path = entry.path();
    if (const auto origin = excluded_.ignored_by(path, is_folder); !origin.empty()) {
      return fmt::format("excluded by {}", origin);
    }
    if (const auto origin = ignored_.ignored_by(path, is_folder); !origin.empty()) {
      return fmt::format("ignored by {}", origin);
    }
    if (is_folder && std::ranges::count(tool_folders, path.filename().native()) > 0) {
      return "holds build products or installed packages";
    }
    if (entry.is_symlink()) {
      std::error_code broken;
      const fs::path target = fs::canonical(path, broken);
      if (broken) {
        return "a broken link";
      }
      if (is_folder) {
        return "a link to a folder";
      }
      if (!is_within(target, root_)) {
        return "a link that leads out of the tree";
      }
    }
    return is_folder || entry.is_regular_file() ? "" : "not a regular file";
  }

  // The system's limit on the length of a path bounds the depth.
  void visit(const fs::path& folder) {
    throw_if_interrupted();
    std::error_code fault;
    const fs::directory_iterator listing(folder, fault);
    std::vector<fs::directory_entry> entries(begin(listing), end(listing));
    if (fault) {
      throw Error("cannot read {}: {}", folder.string(), fault.message());
    }
    std::ranges::sort(entries, {},
                      [](const auto& entry) -> auto& { return entry.path().native(); });
    const std::size_t inherited = ignored_.size();
    read_rules(folder / ".gitignore", folder, ".gitignore");
    for (const fs::directory_entry& entry : entries) {
      const bool is_folder = entry.is_directory(fault);
      if (is_folder ? entry.path().filename() == ".git" : !wanted_(entry.path())) {
        continue;
      }
      if (std::string reason = reason_to_pass(entry, is_folder); !reason.empty()) {
        survey_.passed_over.push_back({entry.path(), std::move(reason)});
      } else if (is_folder) {
        visit(entry.path());
      } else {
        survey_.files.push_back(entry.path());
      }
    }
    ignored_.truncate(inherited);
  }

  const fs::path& root_;
  const std::function<bool(const fs::path&)>& wanted_;
  const IgnoreRules& excluded_;
  IgnoreRules ignored_;
  bool root_is_ignored_ = false;
  Survey survey_;
};

}  // namespace

Survey survey_folder(const fs::path& root, const std::function<bool(const fs::path&)>& wanted,
                     const IgnoreRules& excluded) {
  return Surveyor(root, wanted, excluded).run();
}

}  // namespace assay
