#include "base/text.h"
#include "support/assay.h"

namespace assay::test {
namespace {

/// A folder may include itself and those of a lower rank.
const std::map<std::string, int, std::less<>>& ranks() {
  static const std::map<std::string, int, std::less<>> table{
      {"base", 0},   {"process", 1}, {"store", 2}, {"report", 2}, {"smt", 2},   {"settings", 3},
      {"lang", 4},   {"verify", 5},  {"test", 5},  {"mutate", 6}, {"mine", 7},  {"audit", 8},
      {"server", 9}, {"mcp", 9},     {"capi", 9},  {"cli", 10},   {"agent", 3}, {"trace", 2},
      {"port", 5},   {"tunnel", 7},  {"shard", 3}};
  return table;
}

TEST(Layers, IncludeOnlyThoseBeneathThem) {
  const fs::path sources = source_root() / "src";
  constexpr std::string_view directive = "#include ";
  std::size_t crossings = 0;
  for (const auto& entry : fs::recursive_directory_iterator(sources)) {
    if (!entry.is_regular_file()) {
      continue;
    }
    const std::string layer = *entry.path().lexically_relative(sources).begin();
    ASSERT_TRUE(ranks().contains(layer)) << "give src/" << layer << " a rank in this test";
    const std::string text = read_file(entry.path());
    for (const std::string_view line : split_lines(text)) {
      if (!line.starts_with(directive)) {
        continue;
      }
      EXPECT_THAT(line, Not(HasSubstr("../"))) << entry.path();
      const auto used = ranks().find(split(line.substr(directive.size()), "\"</").at(0));
      if (used != ranks().end() && used->first != layer) {
        ++crossings;
        EXPECT_LT(used->second, ranks().at(layer)) << entry.path() << ": " << line;
      }
    }
  }
  EXPECT_GT(crossings, 100);
}

}  // namespace
}  // namespace assay::test
