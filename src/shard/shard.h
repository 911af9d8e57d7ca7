// One of several runs that divide a job. Each plans the whole job, and does only its own share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace assay::shard {

inline constexpr unsigned most_shards = 1000;

struct Shard {
  /// From 1.
  unsigned index = 1;
  unsigned count = 1;

  /// Each run of `count` items is dealt from a different start, so that a pattern in their cost
  /// does not fall on one shard.
  bool owns(std::size_t item) const;
  /// Where its stretch of so many items begins and ends.
  std::pair<std::uint64_t, std::uint64_t> stretch_of(std::uint64_t items) const;
};

/// `I/N`. Throws if the text is anything else.
Shard parse_shard(std::string_view text);

struct Handover;

}  // namespace assay::shard
