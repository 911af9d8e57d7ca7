#pragma once

#include <set>

#include "lang/p/project.h"
#include "test/test.h"

namespace assay::test {

// Each adds to `result`, and to `used` the targets that this one depends on. They throw `Refusal`
// if it cannot be tested.
void test_move_package(const fs::path& manifest, const Options& options, Workers& workers,
                       Result& result, std::set<fs::path>& used);
void test_p_project(const fs::path& path, const Options& options, Workers& workers, Result& result,
                    std::set<fs::path>& used);

/// Hands the tests, which have only their names so far, to `p compile` and `p check`.
void run_real_checker(const p::Project& project, const Options& options,
                      std::span<TestResult> tests, std::vector<report::Finding>& findings);

/// Where this test's counterexample is saved; empty if there is nowhere.
fs::path save_schedule(const p::Project& project, std::string_view test, std::string_view text,
                       const ModelOptions& options);

}  // namespace assay::test
