// The disk beneath the scratch folders.
#pragma once

#include "process/command.h"

namespace assay::process {

/// Holds all of this process's scratch folders, and goes with it.
const fs::path& scratch_root();
/// Removes what runs that were killed have left.
void sweep_scratch();
void remove_tree(const fs::path& folder);

/// Throws if a full disk may have shaped the outcome, which would otherwise pass for a rejected
/// proof or a killed mutant.
void require_disk_had_room(const Outcome& outcome);

}  // namespace assay::process
