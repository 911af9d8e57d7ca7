#pragma once

#include "lang/source/link/index.h"

namespace assay::source {

/// How one file is compiled. Paths within the root are relative to it, and others are absolute.
struct Compilation {
  std::string file;
  std::vector<std::string> quote_folders;
  std::vector<std::string> folders;
  /// Each as what follows `#define`.
  std::vector<std::string> definitions;
  std::vector<std::string> undefinitions;
  std::vector<std::string> forced_includes;
};

/// With no `given` file, looks in the root and its build folders. Throws if a given one is faulty.
std::vector<Compilation> read_compile_commands(Index& index, const fs::path& given);

}  // namespace assay::source
