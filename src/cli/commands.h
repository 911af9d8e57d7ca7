#pragma once

#include <string>
#include <vector>

#include "settings/settings.h"
#include "test/test.h"

namespace assay::cli {

inline constexpr int status_passed = 0;
inline constexpr int status_findings = 1;
inline constexpr int status_could_not_run = 2;

struct Arguments {
  std::vector<std::string> paths;
  settings::Settings flags;
  bool json = false;
  bool no_cache = false;
  std::string prover;
  bool expect_sat = false;
  test::MoveOptions move;
  bool fetch = false;
  bool coverage = false;
  std::string lcov;
};

// Each prints its report and gives the exit status, or throws.
int run_audit(const Arguments& arguments);
int run_verify(const Arguments& arguments);
int run_test(const Arguments& arguments);
int run_doctor(const Arguments& arguments);

}  // namespace assay::cli
