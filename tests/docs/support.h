#pragma once

#include <re2/re2.h>

#include <algorithm>

#include "support/assay.h"

namespace assay::test {

/// The README, the architecture and each page of docs/, from the top of the repository.
inline std::vector<std::string> pages() {
  std::vector<std::string> all{"README.md", "ARCHITECTURE.md"};
  for (const auto& entry : fs::recursive_directory_iterator(source_root() / "docs")) {
    if (entry.path().extension() == ".md") {
      all.push_back(entry.path().lexically_relative(source_root()));
    }
  }
  std::ranges::sort(all);
  return all;
}

/// The pattern's one group, at each match.
inline std::vector<std::string> captures(std::string_view text, const RE2& pattern) {
  std::vector<std::string> all;
  std::string one;
  for (re2::StringPiece rest(text.data(), text.size());
       RE2::FindAndConsume(&rest, pattern, &one);) {
    all.push_back(one);
  }
  return all;
}

}  // namespace assay::test
