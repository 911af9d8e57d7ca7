// For tests that run once under bubblewrap and once under Landlock.
#pragma once

#include <string>

#include "process/sandbox.h"
#include "support/assay.h"

namespace assay::test {

class EachSandbox : public ::testing::TestWithParam<process::SandboxKind> {
 public:
  static auto kinds() {
    return ::testing::Values(process::SandboxKind::Bubblewrap, process::SandboxKind::Landlock);
  }
  static std::string name(const ::testing::TestParamInfo<process::SandboxKind>& info) {
    return std::string(name_of(info.param));
  }

 protected:
  void SetUp() override {
    if (const std::string obstacle = process::obstacle_to(GetParam()); !obstacle.empty()) {
      GTEST_SKIP() << obstacle;
    }
  }
};

}  // namespace assay::test
