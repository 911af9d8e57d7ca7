#pragma once

#include "cli/commands.h"
#include "cli/flags.h"

namespace assay::cli {

/// Those that `audit` has too.
void add_proof_flags(CLI::App& app, Arguments& arguments);
void add_verify_flags(CLI::App& app, Arguments& arguments);

}  // namespace assay::cli
