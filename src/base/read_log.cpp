#include "base/read_log.h"

#include <cassert>
#include <mutex>
#include <ranges>

namespace assay {
namespace {

std::mutex mutex;
ReadLog* current = nullptr;

fs::file_time_type time_of(const fs::path& file) {
  std::error_code absent;
  return fs::last_write_time(file, absent);
}

}  // namespace

ReadLog::ReadLog() {
  const std::scoped_lock lock(mutex);
  assert(current == nullptr);
  current = this;
}

ReadLog::~ReadLog() {
  const std::scoped_lock lock(mutex);
  current = nullptr;
}

std::set<fs::path> ReadLog::files() const {
  const std::scoped_lock lock(mutex);
  const auto files = files_ | std::views::keys;
  return {files.begin(), files.end()};
}

bool ReadLog::has_changed(const fs::path& file) const {
  const std::scoped_lock lock(mutex);
  return files_.at(file) != time_of(file);
}

void ReadLog::note(const fs::path& file) {
  const std::scoped_lock lock(mutex);
  if (current != nullptr) {
    current->files_.try_emplace(fs::absolute(file), time_of(file));
  }
}

}  // namespace assay
