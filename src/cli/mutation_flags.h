#pragma once

#include "cli/commands.h"
#include "cli/flags.h"

namespace assay::cli {

void add_min_score(CLI::App& app, Arguments& arguments);
void add_mutate_flags(CLI::App& app, Arguments& arguments);
void add_report_flags(CLI::App& app, Arguments& arguments);

}  // namespace assay::cli
