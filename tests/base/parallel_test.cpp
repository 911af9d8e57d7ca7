#include "base/parallel.h"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <set>
#include <thread>

#include "base/error.h"

namespace assay::test {
namespace {

TEST(ParallelLoop, RunsEachIndexOnce) {
  for (const unsigned count : {1U, 2U, 8U}) {
    for (const std::size_t size : {0U, 1U, 3U, 1000U}) {
      Workers workers(count);
      const Workers::Slot own(workers);
      std::vector<std::atomic<int>> runs(size);
      workers.for_each(size, [&](std::size_t index) { ++runs.at(index); });
      EXPECT_EQ(std::count(runs.begin(), runs.end(), 1), size) << count << " workers";
    }
  }
}

/// Returns only if that many bodies are under way at once.
void meet(Workers& workers, std::ptrdiff_t count) {
  std::latch all(count);
  workers.for_each(count, [&](std::size_t) {
    all.count_down();
    while (!all.try_wait()) {
      std::this_thread::yield();
    }
  });
}

TEST(ParallelLoop, UsesEveryFreeSlot) {
  for (const unsigned count : {2U, 3U, 8U}) {
    Workers workers(count);
    const Workers::Slot own(workers);
    meet(workers, count);
  }
}

TEST(ParallelLoop, NestedLoopsShareTheSlots) {
  Workers workers(3);
  const Workers::Slot own(workers);
  std::atomic<int> running = 0;
  std::atomic<int> within_limit = 0;
  workers.for_each(6, [&](std::size_t) {
    workers.for_each(20, [&](std::size_t) {
      within_limit += ++running <= 3 ? 1 : 0;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      --running;
    });
  });
  EXPECT_EQ(within_limit, 120);
}

TEST(ParallelLoop, AFailureEndsTheLoop) {
  Workers workers(1);
  const Workers::Slot own(workers);
  std::set<std::size_t> reached;
  const auto body = [&](std::size_t index) {
    reached.insert(index);
    if (index == 2) {
      throw Error("failed at {}", index);
    }
  };
  EXPECT_THAT([&] { workers.for_each(10, body); }, ::testing::ThrowsMessage<Error>("failed at 2"));
  EXPECT_THAT(reached, ::testing::ElementsAre(0, 1, 2));
}

TEST(ParallelLoop, AFailureLosesNoSlot) {
  Workers workers(4);
  const Workers::Slot own(workers);
  EXPECT_THROW(workers.for_each(100, [](std::size_t) { throw Error("failed"); }), Error);
  meet(workers, 4);
}

}  // namespace
}  // namespace assay::test
