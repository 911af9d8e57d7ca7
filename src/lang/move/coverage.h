#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "lang/move/vm/machine.h"

namespace assay::move {

struct Visit {
  std::size_t test = 0;
  Hits hits;
};

/// For each piece of the root package's code, the tests that ran it.
using Visits = std::map<const Code*, std::vector<Visit>>;

struct FileCoverage {
  struct Entry {
    std::string name;
    int line = 0;
    bool has_run = false;
  };

  std::string file;
  /// Each line on which an operation begins, and whether one of those has run.
  std::map<int, bool> lines;
  std::vector<Entry> functions;
};

/// Of the root package, without the code that exists only for tests.
std::vector<FileCoverage> line_coverage(const Program& program, const Visits& visits);

}  // namespace assay::move
