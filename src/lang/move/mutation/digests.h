#pragma once

#include <vector>

#include "base/digest.h"
#include "lang/move/mutation/baseline.h"

namespace assay::move {

/// Every source and address of these packages.
Digest digest_of(std::span<const Package> packages);

/// By test: all that can decide its outcome, with or without a patch. Editing a function changes
/// only the digests of tests that can reach it.
std::vector<Digest> digests_of_tests(const Suite& suite, const Baseline& baseline,
                                     Workers& workers);

}  // namespace assay::move
