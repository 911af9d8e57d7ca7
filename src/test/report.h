#pragma once

#include <memory>
#include <string>

#include "report/report.h"
#include "test/test.h"

namespace assay::test {

std::string_view name_of(Verdict verdict);

std::unique_ptr<report::Report> make_report(Result result);
/// As LCOV's tracefile, with absolute paths.
std::string as_lcov(std::span<const move::FileCoverage> coverage);

}  // namespace assay::test
