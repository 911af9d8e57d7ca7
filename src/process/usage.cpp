#include "process/usage.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "base/text.h"

namespace assay::process {
namespace {

thread_local MemoryMeter* innermost_meter = nullptr;

std::uint64_t memory_of(pid_t pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  std::uint64_t kibibytes = 0;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("RssAnon:") || line.starts_with("RssShmem:") ||
        line.starts_with("VmSwap:")) {
      kibibytes += parse_integer(split(line).at(1)).value_or(0);
    }
  }
  return kibibytes << 10;
}

}  // namespace

std::vector<pid_t> family_of(pid_t root, std::size_t most_processes) {
  std::vector<pid_t> family{root};
  for (std::size_t at = 0; at < family.size() && family.size() <= most_processes; ++at) {
    std::error_code gone;
    for (fs::directory_iterator thread(fmt::format("/proc/{}/task", family[at]), gone), end;
         thread != end; thread.increment(gone)) {
      std::ifstream children(thread->path() / "children");
      for (pid_t child = 0; children >> child;) {
        family.push_back(child);
      }
    }
  }
  return family;
}

Usage measure_tree(pid_t root, std::size_t most_processes) {
  Usage usage;
  for (const pid_t pid : family_of(root, most_processes)) {
    ++usage.processes;
    usage.memory += memory_of(pid);
  }
  return usage;
}

std::uint64_t measure_folder(const fs::path& folder) {
  constexpr std::uint64_t cost_of_an_entry = 4096;
  std::uint64_t bytes = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(folder, gone), end; entry != end;
       entry.increment(gone)) {
    bytes += cost_of_an_entry;
    if (!entry->is_symlink(gone) && entry->is_regular_file(gone)) {
      const auto size = entry->file_size(gone);
      bytes += gone ? 0 : size;
    }
  }
  return bytes;
}

MemoryMeter::MemoryMeter() : outer_(std::exchange(innermost_meter, this)) {}

MemoryMeter::~MemoryMeter() { innermost_meter = outer_; }

void MemoryMeter::note(std::uint64_t bytes) {
  if (innermost_meter != nullptr) {
    innermost_meter->peak_ = std::max(innermost_meter->peak_, bytes);
  }
}

void MemoryMeter::note_ended(long kibibytes) {
  // A child shares our memory until its exec, and so starts with our own peak.
  rusage own{};
  if (getrusage(RUSAGE_SELF, &own) == 0 && kibibytes > own.ru_maxrss) {
    note(static_cast<std::uint64_t>(kibibytes) << 10);
  }
}

}  // namespace assay::process
