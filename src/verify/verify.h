// The verify job: are these proofs really proved, and on what do they rest?
#pragma once

#include <string>
#include <vector>

#include "shard/shard.h"
#include "verify/discovery.h"
#include "verify/options.h"
#include "verify/pins.h"
#include "verify/result.h"

namespace assay::verify {

struct FileResult {
  fs::path path;
  const Language* language = nullptr;
  fs::path project;
  /// The same for the files of a project, and for loose ones that import one another.
  std::size_t group = 0;
  Checked checked;
  Verdict verdict = Verdict::Unknown;
  int trust = trust_not_proved;
  /// False for an accepted file with no claims, when others in its project have some.
  bool counted = true;
  bool from_cache = false;
  double seconds = 0;
};

struct Result {
  /// The worst, and the lowest, of the files that count.
  Verdict verdict = Verdict::Unknown;
  int trust = trust_not_proved;
  int min_trust = trust_not_proved;
  bool cross_checked = false;
  std::vector<FileResult> files;
  /// Those that are left to other shards.
  std::vector<fs::path> elsewhere;
  /// Of the files and their imports, as they were planned.
  Digest sources;
  /// Of the provers that the results rest on.
  std::vector<BrokenPin> broken_pins;
  std::vector<PassedOver> passed_over;
  /// All that were in force, used or not.
  std::vector<settings::Allowance> allowances;
  /// The file of statements to which the files were held; empty for none.
  fs::path challenge;
  /// Why the cache could not be used, if it could not.
  std::string cache_trouble;
  double seconds = 0;
};

/// There must be at least one file. Throws if the job cannot be done at all.
Result verify(Discovery discovery, const Options& options, shard::Shard shard = {});

}  // namespace assay::verify
