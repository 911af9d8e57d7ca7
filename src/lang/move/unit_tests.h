// `#[test]` and `#[expected_failure]`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/move/vm/machine.h"

namespace assay::move {

/// With no status it matches any failure, and with no location any module.
struct ExpectedFailure {
  std::optional<Status> status;
  std::optional<std::uint64_t> code;
  const Module* location = nullptr;
  Span span;
};

struct UnitTest {
  const Function* function = nullptr;
  std::vector<ConstantValue> arguments;
  std::optional<ExpectedFailure> expected;
};

/// Those of the root package, in the order of its files.
std::vector<UnitTest> find_tests(const Model& model, Diagnostics& diagnostics);
/// Whether it exists only for tests.
bool is_for_tests(const Function& function);

/// In a fresh world.
Outcome run_test(Machine& machine, const UnitTest& test);

enum class TestVerdict : std::uint8_t { Pass, Fail, NotRun };
TestVerdict judge(const UnitTest& test, const Outcome& outcome);
/// Why the test did not pass.
std::string explain(const UnitTest& test, const Outcome& outcome);

}  // namespace assay::move
