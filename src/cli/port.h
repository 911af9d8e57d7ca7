#pragma once

#include <functional>

#include "cli/flags.h"

namespace assay::cli {

/// Adds the verbs of `assay port`. The result runs the one that was given.
std::function<int()> add_port_verbs(CLI::App& port);

}  // namespace assay::cli
