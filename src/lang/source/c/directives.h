// A C file's preprocessor lines. They are found without the grammar, which macros often defeat.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lang/source/facts.h"

namespace assay::source {

struct Directive {
  /// `include`, `ifdef` and so on.
  std::string word;
  /// Without comments, and on one line.
  std::string rest;
  Position at;
};

std::vector<Directive> scan_directives(std::string_view text);

}  // namespace assay::source
