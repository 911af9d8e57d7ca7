#include "base/source.h"

#include <gtest/gtest.h>

namespace assay::test {
namespace {

std::string position(const std::string& text, std::size_t offset) {
  const Place place = Source("file", text).place(offset);
  return std::to_string(place.line) + ':' + std::to_string(place.column);
}

TEST(Source, LinesAndColumnsCountFromOne) {
  EXPECT_EQ(position("ab\ncd", 0), "1:1");
  EXPECT_EQ(position("ab\ncd", 2), "1:3");
  EXPECT_EQ(position("ab\ncd", 3), "2:1");
  EXPECT_EQ(position("ab\r\ncd", 5), "2:2");
}

TEST(Source, AnOffsetPastTheTextIsItsEnd) {
  EXPECT_EQ(position("", 7), "1:1");
  EXPECT_EQ(position("ab\n", 99), "2:1");
  EXPECT_EQ(position(std::string(256, 'a'), 999), "1:257");
}

TEST(Source, AByteOrderMarkTakesNoColumn) {
  EXPECT_EQ(position("\xEF\xBB\xBFxy", 0), "1:1");
  EXPECT_EQ(position("\xEF\xBB\xBFxy", 4), "1:2");
  EXPECT_EQ(Source("file", "\xEF\xBB\xBFxy").line(1), "xy");
}

TEST(Source, ColumnsCountCharactersHoweverLongTheLine) {
  std::string text = "é\n";
  std::vector<std::size_t> offsets;
  for (int round = 0; round < 200; ++round) {
    for (const char* character : {"a", "é", "∀", "𝔽"}) {
      offsets.push_back(text.size());
      text += character;
    }
  }
  const Source source("file", text);
  int column = 0;
  for (const std::size_t offset : offsets) {
    ASSERT_EQ(source.place(offset), (Place{"file", 2, ++column}));
  }
}

TEST(Source, ALineComesWithoutItsEnd) {
  const Source source("file", "one\r\n\ntwo");
  EXPECT_EQ(source.line(1), "one");
  EXPECT_EQ(source.line(2), "");
  EXPECT_EQ(source.line(3), "two");
  EXPECT_EQ(source.line(0), "");
  EXPECT_EQ(source.line(4), "");
}

}  // namespace
}  // namespace assay::test
