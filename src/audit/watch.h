#pragma once

#include <functional>
#include <vector>

#include "base/ignore_rules.h"

namespace assay::audit {

struct Watched {
  fs::path path;
  /// Asked at each look, since an edit can change it. May throw.
  std::function<IgnoreRules()> excluded;
  /// These need not lie beneath `path`.
  std::vector<fs::path> inputs;
  /// What a run writes.
  std::vector<fs::path> outputs;
};

/// Calls `run` now, and again after each change, until it is interrupted.
[[noreturn]] void watch(const Watched& watched, const std::function<void()>& run);

}  // namespace assay::audit
