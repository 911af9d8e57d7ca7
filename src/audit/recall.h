// Whole results of the jobs on Move and P, which depend only on their options and on the files that
// assay read for them.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "lang/move/package/load.h"
#include "report/document.h"
#include "store/store.h"

namespace assay::audit {

struct JobResult {
  report::Document document;
  std::string illustration;
};

/// Names the sources to which a Move.toml or a .pproj leads now, through links and dependencies.
Digest name_sources(const fs::path& project, const move::LoadOptions& options);

/// What `run` gave last time under this key, if none of the files that it read has changed and
/// no settings have appeared beside them. A result is not kept if it has an error, if a limit may
/// have shaped it, or if those files have changed since `start`, which is before the key was made.
std::optional<JobResult> recall_or_run(store::Store& store, const Digest& key,
                                       std::chrono::system_clock::time_point start,
                                       const std::function<std::optional<JobResult>()>& run);

}  // namespace assay::audit
