// A shard's document: the usual one for its share, and a field `shard` for the merge.
#pragma once

#include <map>
#include <memory>

#include "base/read_log.h"
#include "report/report.h"
#include "shard/handover.h"

namespace assay::shard {

struct Origin {
  Shard shard;
  /// What the document's paths start from.
  fs::path root;
  /// The version, and each flag and setting that can change the result.
  std::map<std::string, std::string> terms;
  report::FailOn fail_on;
  const ReadLog& read;
};

std::unique_ptr<report::Report> as_shard(std::unique_ptr<report::Report> share,
                                         const Origin& origin, Handover handover);

/// Throws if the text is a shard's document, since a share must not be taken for the whole.
void require_whole(std::string_view text, const fs::path& file);

struct Run {
  std::string job;
  fs::path root;
  report::FailOn fail_on;
  /// In order, with their paths moved to `root`.
  std::vector<Handover> shards;
};

/// A folder stands for the JSON files below it. Throws unless these are all the shards of one
/// run, each once. `root` defaults to the first shard's.
Run read_run(std::span<const fs::path> paths, const std::optional<fs::path>& root);

}  // namespace assay::shard
