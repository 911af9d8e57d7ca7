#pragma once

#include "base/parallel.h"
#include "test/test.h"

namespace assay::test {

/// Adds to `result` the tests of the first package. Throws `Refusal` if it does not compile.
void test_move_package(std::vector<move::Package> packages, const Options& options,
                       Workers& workers, Result& result);

}  // namespace assay::test
