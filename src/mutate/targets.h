// Gives each target to its language.
#pragma once

#include "lang/p/model.h"
#include "mutate/move_tests.h"
#include "mutate/mutate.h"

namespace assay::mutate {

/// The folder of each Move.toml, and each .pproj.
std::vector<fs::path> targets_among(std::span<const fs::path> files);

/// A folder with a Move.toml is a package. Any other target is a P project.
Result mutate_targets(std::span<const fs::path> targets, const MoveOptions& move_options,
                      const p::Choice& models, Options options);

}  // namespace assay::mutate
