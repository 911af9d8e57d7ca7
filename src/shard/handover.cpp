#include "shard/handover.h"

#include <boost/algorithm/hex.hpp>
#include <set>

namespace assay::shard {

Json store_sources(const std::deque<Source>& sources) {
  Json stored = Json::array();
  for (const Source& source : sources) {
    stored.push_back(
        Json::array({source.file(), boost::algorithm::hex(std::string(source.text()))}));
  }
  return stored;
}

std::deque<Source> load_sources(const Json& stored) {
  std::deque<Source> sources;
  for (const Json& source : stored) {
    sources.emplace_back(source.at(0).get<std::string>(),
                         boost::algorithm::unhex(source.at(1).get<std::string>()));
  }
  return sources;
}

Json unite(std::span<const Handover> shards, const char* name) {
  Json all = Json::array();
  std::set<std::string> earlier;
  for (const Handover& shard : shards) {
    const Json& list = shard.own.at(name);
    std::ranges::copy_if(list, std::back_inserter(all),
                         [&](const Json& item) { return !earlier.contains(item.dump()); });
    for (const Json& item : list) {
      earlier.insert(item.dump());
    }
  }
  return all;
}

std::vector<std::vector<const Json*>> gather(std::span<const Handover> shards, const char* name,
                                             std::size_t count, std::size_t most) {
  std::map<std::size_t, std::vector<const Json*>> by_number;
  for (const Handover& shard : shards) {
    for (const Json& pair : shard.own.at(name)) {
      by_number[pair.at(0)].push_back(&pair.at(1));
    }
  }
  std::vector<std::vector<const Json*>> all;
  for (auto& [number, parts] : by_number) {
    if (number == all.size() && parts.size() <= most) {
      all.push_back(std::move(parts));
    }
  }
  if (all.size() != count || by_number.size() != count) {
    throw Error("these shards do not hold each of the run's {} once", name);
  }
  return all;
}

}  // namespace assay::shard
