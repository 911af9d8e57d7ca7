// Flags for Move packages and P projects.
#pragma once

#include "cli/commands.h"
#include "cli/flags.h"

namespace assay::cli {

void add_max_steps(CLI::App& app, Arguments& arguments);
void add_search_flags(
    CLI::App& app, Arguments& arguments,
    const std::string& budget =
        "P schedules for each test; 0 until --timeout (default: 100000, or 20000000 steps)");
void add_project_flags(CLI::App& app, Arguments& arguments);
void add_engine_flag(CLI::App& app, Arguments& arguments);
void add_model_flags(CLI::App& app, Arguments& arguments);
void add_move_flags(CLI::App& app, Arguments& arguments);
void add_package_flags(CLI::App& app, Arguments& arguments);

}  // namespace assay::cli
