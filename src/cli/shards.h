// `--shard`, `--slurm` and `report --merge`.
#pragma once

#include <CLI/CLI.hpp>

#include "base/read_log.h"
#include "cli/commands.h"
#include "shard/handover.h"

namespace assay::cli {

/// After the job's other flags.
void add_shard_flags(CLI::App& job, Arguments& arguments);
/// After parsing: notes the flags on which the shards of one run must agree.
void settle_shard_flags(const CLI::App& job, Arguments& arguments);

/// Lives from the start of a job, to see which files it reads.
class Sharing {
 public:
  explicit Sharing(const Arguments& arguments);

  bool is_on() const { return log_ != nullptr; }
  shard::Shard shard() const { return arguments_.sharding.shard.value_or(shard::Shard{}); }

  /// Prints a shard's document, and gives the exit status for its share.
  int deliver_share(std::unique_ptr<report::Report> share, shard::Handover handover,
                    const settings::Settings& settings, const fs::path& root) const;

  template <typename Result, typename... Options>
  int deliver(Result result, const settings::Settings& settings, const fs::path& root,
              const Options&... options) const {
    shard::Handover handover = hand_over(result, options...);
    return deliver_share(make_report(std::move(result), options...), std::move(handover), settings,
                         root);
  }

 private:
  const Arguments& arguments_;
  std::unique_ptr<ReadLog> log_;
};

int run_merge(const Arguments& arguments);
/// `words` are the command line's, from the job's name on.
int run_on_slurm(const Arguments& arguments, std::span<const std::string> words);

}  // namespace assay::cli
