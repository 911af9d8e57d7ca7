#pragma once

#include <sys/types.h>

#include <cstdint>

#include "base/files.h"

namespace assay::process {

struct Usage {
  /// Resident bytes that no file backs. Mapped libraries, which can be gigabytes, are free.
  std::uint64_t memory = 0;
  std::size_t processes = 0;
};

/// Of a process and its descendants. Counting stops past `most_processes`.
Usage measure_tree(pid_t root, std::size_t most_processes);
std::uint64_t measure_folder(const fs::path& folder);

}  // namespace assay::process
