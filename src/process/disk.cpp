#include "process/disk.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace assay::process {
namespace {

constexpr std::string_view root_pattern = "assay-scratch-XXXXXX";

fs::path temporary_folder() { return environment_variable("TMPDIR").value_or("/tmp"); }

Descriptor open_folder(const fs::path& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

/// It is locked while the process lives, so that a later run can tell what a killed one left.
class Root {
 public:
  Root() {
    std::error_code fault;
    const fs::path base = fs::canonical(temporary_folder(), fault);
    // First, since what was left may be what fills the disk.
    sweep_scratch();
    // Until it is locked, another run may sweep it away.
    while (path_.empty() || !fs::exists(path_)) {
      std::string name = base / root_pattern;
      if (fault || mkdtemp(name.data()) == nullptr) {
        throw Error("cannot make a scratch folder: {}; set TMPDIR to a writable folder",
                    fault ? fault.message() : system_error_text());
      }
      path_ = name;
      lock_ = open_folder(path_);
      flock(lock_.get(), LOCK_EX);
    }
  }
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;
  ~Root() { remove_tree(path_); }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor lock_;
};

}  // namespace

const fs::path& scratch_root() {
  static const Root root;
  return root.path();
}

void sweep_scratch() {
  std::error_code fault;
  for (const auto& entry : fs::directory_iterator(temporary_folder(), fault)) {
    const std::string name = entry.path().filename();
    if (name.size() != root_pattern.size() ||
        !name.starts_with(root_pattern.substr(0, root_pattern.find('X')))) {
      continue;
    }
    const Descriptor folder = open_folder(entry.path());
    struct stat status{};
    if (folder && fstat(folder.get(), &status) == 0 && status.st_uid == geteuid() &&
        (status.st_mode & ACCESSPERMS) == S_IRWXU && flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
      remove_tree(entry.path());
    }
  }
}

/// A confined program may have taken away its owner's permissions on the folders that it made.
void remove_tree(const fs::path& folder) {
  std::error_code fault;
  fs::remove_all(folder, fault);
  if (!fault) {
    return;
  }
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, fault);
  for (fs::recursive_directory_iterator entry(folder, fault), end; entry != end;
       entry.increment(fault)) {
    if (fs::is_directory(entry->symlink_status(fault))) {
      fs::permissions(entry->path(), fs::perms::owner_all, fs::perm_options::add, fault);
    }
  }
  fs::remove_all(folder, fault);
}

void require_disk_had_room(const Outcome& outcome) {
  constexpr fsfilcnt_t fewest_files = 16;
  const auto says = [&](std::string_view words) {
    return contains(outcome.out, words) || contains(outcome.err, words);
  };
  struct statvfs disk{};
  // A disk that has no fixed size gives zeros.
  const bool is_known = statvfs(temporary_folder().c_str(), &disk) == 0 && disk.f_blocks > 0;
  const std::uint64_t room = is_known ? disk.f_bavail * disk.f_frsize : no_disk_limit;
  // A program may have removed what it could not finish. Its word alone is not enough, since tests
  // write to /dev/full.
  // A linker that maps its output dies of a bus error instead.
  const auto complains = [&] {
    return says("space left on device") || says("Bus error") ||
           (outcome.ending == Ending::Signalled && outcome.code == SIGBUS);
  };
  if (room < mebibyte || (disk.f_files > 0 && disk.f_favail < fewest_files) ||
      (room < 1024 * mebibyte && complains()) ||
      (!outcome.succeeded() && says("isk quota exceeded"))) {
    throw Error("the disk that holds {} is full; make room, or set TMPDIR to a folder on another",
                temporary_folder().string());
  }
}

}  // namespace assay::process
