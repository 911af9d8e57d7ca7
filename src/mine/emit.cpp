// The file that `--emit` writes.
#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "mine/mine.h"

namespace assay::mine {
namespace {

constexpr std::string_view heading = "// Invariants from `assay mine`.";

}  // namespace

std::string as_monitors(const Result& result) {
  const bool has_chosen = std::ranges::any_of(result.candidates, &Candidate::is_chosen);
  std::vector<std::string_view> names;
  std::set<std::string_view> declared;
  std::string body;
  for (const Candidate& one : result.candidates) {
    // A classic is kept, since the faults that only it catches may need rare schedules.
    if (!one.is(Verdict::Holds) || (has_chosen && !one.is_chosen && !one.is_classic)) {
      continue;
    }
    names.emplace_back(one.spec);
    for (const std::string& declaration : one.declarations) {
      body += declared.insert(declaration).second ? fmt::format("\n{}\n", declaration) : "";
    }
    body +=
        fmt::format("\n// {}\n{}\n",
                    fmt::join(split(one.words.empty() ? one.formula : one.words), " "), one.code);
  }
  return fmt::format(
      "{} {}\n{}", heading,
      names.empty() ? "None holds."
                    : fmt::format("To use them, wrap a test's module:\n//   assert {} in (...)",
                                  fmt::join(names, ", ")),
      body);
}

void require_replaceable(const fs::path& file) {
  if (!fs::is_directory(fs::absolute(file).parent_path())) {
    throw Error("cannot write {}: there is no such folder", file.string());
  }
  if (fs::exists(file) && !heading.starts_with(read_head(file, heading.size()))) {
    throw Error("will not write over {}, which `assay mine` did not write", file.string());
  }
}

}  // namespace assay::mine
