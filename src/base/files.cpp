#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/fence.h"
#include "base/interrupt.h"
#include "base/read_log.h"

namespace assay {

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

FileLock::FileLock(const fs::path& file) {
  std::error_code unwritable;
  fs::create_directories(file.parent_path(), unwritable);
  file_ = Descriptor(open(file.c_str(), O_CREAT | O_CLOEXEC, 0600));
  while (file_ && flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

std::string system_error_text() { return std::generic_category().message(errno); }

void read_pieces(const fs::path& path, const std::function<bool(std::string_view)>& take) {
  require_within_fence(path);
  ReadLog::note(path);
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    throw Error("cannot read {}: {}", path.string(), system_error_text());
  }
  if (!S_ISREG(status.st_mode)) {
    throw Error("cannot read {}: it is not a regular file", path.string());
  }
  std::array<char, std::size_t{1} << 16> buffer;
  while (true) {
    const ssize_t size = read(file.get(), buffer.data(), buffer.size());
    if (size < 0) {
      throw Error("cannot read {}: {}", path.string(), system_error_text());
    }
    if (size == 0 || !take({buffer.data(), static_cast<std::size_t>(size)})) {
      return;
    }
  }
}

void require_moderate_size(const fs::path& path) {
  std::error_code unreadable;
  if (const auto size = fs::file_size(path, unreadable); !unreadable && size > max_file_bytes) {
    throw Error("{} has {} MiB; the limit for one file is {} MiB", path.string(), size >> 20,
                max_file_bytes >> 20);
  }
}

std::string read_file(const fs::path& path) {
  require_moderate_size(path);
  return read_head(path, max_file_bytes);
}

std::string read_head(const fs::path& path, std::size_t size) {
  std::string bytes;
  std::error_code unreadable;
  if (const auto whole = fs::file_size(path, unreadable); !unreadable) {
    bytes.reserve(std::min<std::uintmax_t>(whole, size));
  }
  read_pieces(path, [&](std::string_view piece) {
    bytes.append(piece.substr(0, size - bytes.size()));
    return bytes.size() < size;
  });
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code reported_below;
  fs::create_directories(path.parent_path(), reported_below);
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
  if (!file || !write_all(file.get(), bytes)) {
    throw Error("cannot write {}: {}", path.string(), system_error_text());
  }
}

void replace_file(const fs::path& path, std::string_view bytes) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  // A pipe or a device, such as /dev/stdout, must be written, not renamed over.
  if (exists && !S_ISREG(old.st_mode)) {
    write_file(path, bytes);
    return;
  }
  std::error_code fault;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path), fault);
  const fs::path partial = fmt::format("{}.{:x}.partial", whole.string(), std::random_device()());
  // Where the disk allows it, the file has no name until it is whole, so a kill leaves nothing.
  Descriptor file(open(whole.parent_path().c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE, 0666));
  const bool is_named = !file;
  if (is_named) {
    file = Descriptor(open(partial.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666));
  }
  if (exists) {
    fchmod(file.get(), old.st_mode & ACCESSPERMS);
  }
  const auto name_as = [&](const fs::path& name) {
    return linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file.get()).c_str(), AT_FDCWD,
                  name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  // A network's disk may say only on `close` that it is full.
  const bool is_written =
      file && write_all(file.get(), bytes) && close(fcntl(file.get(), F_DUPFD_CLOEXEC, 0)) == 0;
  if (is_written && !is_named && name_as(whole)) {
    return;
  }
  if (!is_written || (!is_named && !name_as(partial)) ||
      rename(partial.c_str(), whole.c_str()) != 0) {
    const std::string cause = system_error_text();
    fs::remove(partial, fault);
    throw Error("cannot write {}: {}", path.string(), cause);
  }
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0) {
      return false;
    }
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const std::string_view inner = path.native();
  std::string_view outer = folder.native();
  if (outer.ends_with('/')) {
    outer.remove_suffix(1);
  }
  return !folder.empty() && inner.starts_with(outer) &&
         (inner.size() == outer.size() || inner[outer.size()] == '/');
}

fs::path absolute_path(const fs::path& path) {
  const fs::path whole = fs::absolute(path);
  std::error_code absent;
  if (fs::is_directory(whole, absent)) {
    return fs::canonical(whole);
  }
  return fs::weakly_canonical(whole.parent_path()) / whole.filename();
}

std::optional<fs::path> find_upwards(const fs::path& folder,
                                     const std::function<bool(const fs::path&)>& wanted) {
  for (fs::path at = folder;; at = at.parent_path()) {
    if (wanted(at)) {
      return at;
    }
    std::error_code absent;
    if (at == at.parent_path() || fs::exists(at / ".git", absent)) {
      return std::nullopt;
    }
  }
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::map<std::string, std::string> whole_environment() {
  std::map<std::string, std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view pair = *entry;
    all.emplace(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
  }
  return all;
}

std::optional<fs::path> user_folder(const char* variable, const char* fallback) {
  // The XDG specification ignores relative paths, which would land in the audited tree.
  if (const auto base = environment_variable(variable); base && base->starts_with('/')) {
    return fs::path(*base) / "assay";
  }
  if (const auto home = environment_variable("HOME")) {
    return fs::path(*home) / fallback / "assay";
  }
  return std::nullopt;
}

}  // namespace assay
