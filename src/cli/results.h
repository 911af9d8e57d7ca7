// The files that only one job writes, whether its result comes from a run or from a merge.
#pragma once

#include "cli/commands.h"

namespace assay::cli {

/// So that a long run does not end by finding that it cannot write one.
void require_places_for_files(const Arguments& arguments);

// Each writes them, and then does as `deliver`.

int deliver_tests(test::Result result, const Arguments& arguments,
                  const settings::Settings& settings, const fs::path& root);
int deliver_mutants(mutate::Result result, const mutate::Options& options,
                    const Arguments& arguments, const fs::path& root);
int deliver_invariants(mine::Result result, const Arguments& arguments,
                       const settings::Settings& settings, const fs::path& root);

}  // namespace assay::cli
