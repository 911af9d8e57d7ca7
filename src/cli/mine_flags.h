#pragma once

#include "cli/commands.h"
#include "cli/flags.h"

namespace assay::cli {

void add_mine_flags(CLI::App& app, Arguments& arguments);

}  // namespace assay::cli
