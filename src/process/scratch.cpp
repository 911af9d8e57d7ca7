#include "process/scratch.h"

#include <atomic>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "process/disk.h"

namespace assay::process {

Scratch::Scratch() : Scratch(scratch_root()) {}

Scratch::Scratch(const fs::path& parent) {
  static std::atomic<std::size_t> made = 0;
  path_ = parent / std::to_string(made++);
  std::error_code fault;
  if (!fs::create_directory(path_, fault)) {
    throw Error("cannot make a scratch folder: {}", fault.message());
  }
}

Scratch::Scratch(Scratch&& other) noexcept : path_(std::exchange(other.path_, {})) {}

Scratch::~Scratch() {
  if (!path_.empty()) {
    remove_tree(path_);
  }
}

void Scratch::clear() const {
  fs::permissions(path_, fs::perms::owner_all);
  for (const auto& entry : fs::directory_iterator(path_)) {
    remove_tree(entry.path());
  }
  if (!fs::is_empty(path_)) {
    throw Error("cannot empty the scratch folder {}", path_.string());
  }
}

bool take_file(const fs::path& from, const fs::path& to) {
  std::error_code absent;
  if (!fs::is_regular_file(from, absent) ||
      fs::canonical(from, absent) != from.lexically_normal()) {
    return false;
  }
  fs::create_directories(to.parent_path());
  fs::rename(from, to);
  return true;
}

}  // namespace assay::process
