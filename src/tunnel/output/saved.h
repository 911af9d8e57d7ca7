// The result of `run`, as wt and assay save it.
#pragma once

#include "tunnel/tunnel.h"

namespace assay::tunnel {

/// Saves it beside the graph, in the place where that generation of wt would, and gives the path.
/// A file there that assay did not write is first renamed.
fs::path save_result(const Result& result, std::string_view document);

/// The later, if the project has both kinds. Throws if it has neither.
fs::path find_saved_result(const fs::path& project);

struct SavedResult {
  Result result;
  /// With `schema`, `job` and `findings`, even if wt wrote it.
  std::string document;
};

SavedResult read_saved_result(const fs::path& file);

}  // namespace assay::tunnel
