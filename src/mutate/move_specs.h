// Move packages, judged by their specs.
#pragma once

#include "mutate/move_tests.h"

namespace assay::mutate {

/// Null if it `needs_specs` and has none.
std::unique_ptr<Subject> open_move_specs(const fs::path& folder, const MoveOptions& move_options,
                                         const Options& options, Workers& workers,
                                         bool needs_specs);

}  // namespace assay::mutate
