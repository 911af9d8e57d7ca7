// What any judge that runs a user's command needs.
#pragma once

#include "mutate/memo.h"
#include "process/command.h"
#include "settings/settings.h"

namespace assay::mutate {

/// Wide enough for a whole build and test run.
process::Limits baseline_limits(const settings::Settings& settings);
/// The time limit for a run, when the baseline took this long.
process::Seconds patience_after(process::Seconds baseline, const settings::Settings& settings);

/// The last lines of its output.
std::string tail_of(const process::Outcome& outcome, std::size_t count);
/// The programs and scripts that a command names, as far as its words show.
std::string fingerprints_in(std::string_view command, Memo& memo);

}  // namespace assay::mutate
