#pragma once

#include "mutate/mutate.h"

namespace assay::mutate {

/// One offline page: Stryker's viewer, and the result in its mutation-testing-report-schema.
std::string as_html(const Result& result, const fs::path& root);

}  // namespace assay::mutate
