// Runs a job's shards as a Slurm job array.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shard/saved.h"

namespace assay::shard {

/// Makes a run print its shard's document, and write no other file.
inline constexpr std::string_view task_flag = "--slurm-task";

struct Array {
  unsigned count = 0;
  /// assay's own, starting with the job.
  std::vector<std::string> words;
  /// For each shard, if those words say how many.
  std::optional<unsigned> cores;
  std::vector<std::string> sbatch_flags;
};

/// The nodes must see `shared`, this program and the working folder at the same paths. Throws if a
/// shard cannot do the job, or is lost again and again. Whatever ends this call cancels the array.
Run run_on_slurm(const Array& array, const fs::path& shared);

}  // namespace assay::shard
