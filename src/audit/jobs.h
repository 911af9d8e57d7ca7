#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "audit/audit.h"

namespace assay::audit {

/// How a job takes part in an audit. The tree is walked once, for all of them.
struct Job {
  std::string_view name;
  /// Whether a file of this name may be of interest.
  bool (*wants)(const fs::path& file);
  /// Runs on its share of `files`, and adds what it leaves to `passed_over`. Null if it found
  /// nothing to do.
  std::unique_ptr<report::Report> (*run)(std::span<const fs::path> files, const Options& options,
                                         std::vector<PassedOver>& passed_over);
};

std::span<const Job> jobs();

}  // namespace assay::audit
