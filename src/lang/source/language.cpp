#include "lang/source/language.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace assay::source {

std::optional<Language> language_of(const fs::path& file) {
  using enum Language;
  static const std::map<std::string_view, Language> by_extension{
      {".c", C},           {".h", Cpp},          {".cc", Cpp},         {".cpp", Cpp},
      {".cxx", Cpp},       {".c++", Cpp},        {".hh", Cpp},         {".hpp", Cpp},
      {".hxx", Cpp},       {".inl", Cpp},        {".ipp", Cpp},        {".tcc", Cpp},
      {".tpp", Cpp},       {".rs", Rust},        {".py", Python},      {".go", Go},
      {".js", JavaScript}, {".mjs", JavaScript}, {".cjs", JavaScript}, {".jsx", JavaScript},
      {".ts", TypeScript}, {".mts", TypeScript}, {".cts", TypeScript}, {".tsx", Tsx}};
  const auto found = by_extension.find(lower_case(file.extension().native()));
  return found == by_extension.end() ? std::nullopt : std::optional(found->second);
}

bool is_test_file(std::string_view path) {
  const std::string lower = lower_case(path);
  const std::vector<std::string_view> parts = split(lower, "/");
  const auto marks_tests = [](std::string_view word) {
    return is_among(word, {"test", "tests", "__tests__", "testdata", "unittest", "conftest"});
  };
  const std::string_view name = parts.back();
  return std::ranges::any_of(parts, marks_tests) || contains(name, ".spec.") ||
         std::ranges::any_of(split(name, "._-"), marks_tests);
}

std::string_view product_folder(std::string_view path) {
  bool is_in_sources = false;
  const std::vector<std::string_view> parts = split(path, "/");
  for (const std::string_view part : std::span(parts).first(parts.size() - 1)) {
    if (is_among(part, {".wt", ".purpose", "__pycache__", ".venv", ".tox", "site-packages",
                        "CMakeFiles", "node_modules"}) ||
        (!is_in_sources && is_among(part, {"target", "dist"}))) {
      return {path.begin(), part.end()};
    }
    is_in_sources |= part == "src";
  }
  return {};
}

}  // namespace assay::source
