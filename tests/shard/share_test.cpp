#include <gtest/gtest.h>

#include "shard/shard.h"

namespace assay::shard {
namespace {

TEST(Share, OfEachItemAndEachScheduleFallsToOneShard) {
  for (const unsigned count : {1U, 2U, 4U, 7U, 100U}) {
    std::vector<int> owners(std::size_t{count} * 30);
    std::uint64_t next = 0;
    for (unsigned index = 1; index <= count; ++index) {
      const Shard shard{index, count};
      int owned = 0;
      for (std::size_t item = 0; item < owners.size(); ++item) {
        owners[item] += shard.owns(item) ? 1 : 0;
        owned += shard.owns(item) ? 1 : 0;
      }
      EXPECT_EQ(owned, 30);
      EXPECT_EQ(std::exchange(next, shard.stretch_of(INT64_MAX).second),
                shard.stretch_of(INT64_MAX).first);
    }
    EXPECT_EQ(std::ranges::count(owners, 1), owners.size());
    EXPECT_EQ(next, INT64_MAX);
  }
}

TEST(Share, OfEveryFourthItemIsFair) {
  int owned = 0;
  for (std::size_t item = 0; item < 4000; item += 4) {
    owned += Shard{1, 4}.owns(item) ? 1 : 0;
  }
  EXPECT_NEAR(owned, 250, 40);
}

}  // namespace
}  // namespace assay::shard
