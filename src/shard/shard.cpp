#include "shard/shard.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace assay::shard {

bool Shard::owns(std::size_t item) const {
  constexpr std::uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15;
  const std::uint64_t start = item / count * golden_ratio >> 40;
  return (item + start) % count == index - 1;
}

std::pair<std::uint64_t, std::uint64_t> Shard::stretch_of(std::uint64_t items) const {
  const auto after = [&](std::uint64_t shards) {
    return items / count * shards + std::min(items % count, shards);
  };
  return {after(index - 1), after(index)};
}

Shard parse_shard(std::string_view text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const long long index = parse_integer(trim(text.substr(0, slash))).value_or(0);
  const long long count =
      parse_integer(trim(text.substr(std::min(slash + 1, text.size())))).value_or(0);
  if (index < 1 || index > count || count > most_shards) {
    throw Error("--shard takes I/N, where I is from 1 to N and N is at most {}, not `{}`",
                most_shards, text);
  }
  return {static_cast<unsigned>(index), static_cast<unsigned>(count)};
}

}  // namespace assay::shard
