#pragma once

namespace assay::cli {

/// Reads the command line, runs its command and gives the exit status, or throws.
int parse_and_run(int count, char** words);

}  // namespace assay::cli
