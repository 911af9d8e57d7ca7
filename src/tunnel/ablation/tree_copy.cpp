#include "tunnel/ablation/tree_copy.h"

#include "base/interrupt.h"
#include "lang/source/language.h"

namespace assay::tunnel {
namespace {

/// A configured CMake folder names the original sources, and so would never see an edit.
bool is_left_out(const fs::path& folder) {
  return source::is_among(folder.filename().native(), {".git", ".hg", ".wt", "__pycache__"}) ||
         fs::exists(folder / "CACHEDIR.TAG") ||
         (fs::exists(folder / "CMakeCache.txt") && !fs::exists(folder / "CMakeLists.txt"));
}

}  // namespace

TreeCopy::TreeCopy(fs::path root) : root_(std::move(root)) { scan(root_, false); }

void TreeCopy::add_link(const fs::path& path) {
  const fs::path written = fs::read_symlink(path);
  const fs::path target = (path.parent_path() / written).lexically_normal();
  entries_.push_back(
      {Entry::Kind::Link, path.lexically_relative(root_),
       is_within(target, root_) ? target.lexically_relative(path.parent_path()) : target});
}

void TreeCopy::scan(const fs::path& folder, bool is_installed) {
  throw_if_interrupted();
  std::vector<fs::path> paths(fs::directory_iterator(folder), {});
  std::ranges::sort(paths);
  for (const fs::path& path : paths) {
    const fs::path relative = path.lexically_relative(root_);
    const std::string name = path.filename();
    const fs::file_status status = fs::symlink_status(path);
    if (fs::is_symlink(status)) {
      // Among installed packages too, since a workspace's own must lead into the copy.
      add_link(path);
    } else if (fs::is_regular_file(status)) {
      entries_.push_back({Entry::Kind::File, relative});
      listing_ += fmt::format("{} {} {}\n", relative.native(), fs::file_size(path),
                              fs::last_write_time(path).time_since_epoch().count());
    } else if (!fs::is_directory(status)) {
      continue;
    } else if (fs::exists(path / "pyvenv.cfg") ||
               (is_installed && !name.starts_with('@') && name != ".bin")) {
      entries_.push_back({Entry::Kind::Link, relative, path});
      linked_.insert(linked_.end(), is_installed ? 0 : 1, path);
    } else if (!is_left_out(path)) {
      entries_.push_back({Entry::Kind::Folder, relative});
      linked_.insert(linked_.end(), name == "node_modules" ? 1 : 0, path);
      scan(path, is_installed || name == "node_modules");
    }
  }
}

void TreeCopy::make(const fs::path& target) const {
  fs::create_directories(target);
  for (const Entry& entry : entries_) {
    if (entry.kind == Entry::Kind::Folder) {
      fs::create_directory(target / entry.path);
    } else if (entry.kind == Entry::Kind::Link) {
      fs::create_symlink(entry.link, target / entry.path);
    } else {
      fs::copy_file(root_ / entry.path, target / entry.path);
      fs::last_write_time(target / entry.path, fs::last_write_time(root_ / entry.path));
    }
  }
}

}  // namespace assay::tunnel
