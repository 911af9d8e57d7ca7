#pragma once

#include "report/paths.h"
#include "test/test.h"

namespace assay::test {

/// One offline page, with a sequence diagram for each P counterexample.
std::string as_html(const Result& result, const report::PathStyle& paths);

}  // namespace assay::test
