#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

#include "base/files.h"

namespace assay::process {

struct Usage {
  /// Resident bytes that no file backs. Mapped libraries, which can be gigabytes, are free.
  std::uint64_t memory = 0;
  std::size_t processes = 0;
};

/// A process and its descendants, parents first. Looking stops past `most_processes`.
std::vector<pid_t> family_of(pid_t root, std::size_t most_processes);
Usage measure_tree(pid_t root, std::size_t most_processes);
std::uint64_t measure_folder(const fs::path& folder);

/// While it lives, takes the peak memory of the programs that this thread waits for.
class MemoryMeter {
 public:
  MemoryMeter();
  MemoryMeter(const MemoryMeter&) = delete;
  MemoryMeter& operator=(const MemoryMeter&) = delete;
  ~MemoryMeter();

  std::uint64_t peak() const { return peak_; }

  /// Tells this thread's innermost meter, if it has one.
  static void note(std::uint64_t bytes);
  /// The same for the `ru_maxrss` of a child that has ended.
  static void note_ended(long kibibytes);

 private:
  MemoryMeter* outer_;
  std::uint64_t peak_ = 0;
};

}  // namespace assay::process
