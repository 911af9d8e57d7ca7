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
                      std::span<TestResult> tests);

/// Gives a P test that found no bug its reason, and warnings of what was left unchecked.
void state_bound(TestResult& test, const ModelOptions& options);

/// Saves a failed P test's schedule, if there is anywhere to, and says how to replay it.
void save_schedule(TestResult& test, const ModelOptions& options);

}  // namespace assay::test
