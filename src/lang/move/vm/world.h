#pragma once

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <string>
#include <vector>

#include "lang/move/model/types.h"
#include "lang/move/vm/value.h"

namespace assay::move {

/// What a test can see beyond its own variables. Its values lie in the machine's heap.
struct World {
  using ResourceKey = std::pair<const Type*, Integer::Limbs>;

  struct Entry {
    const Type* type = nullptr;
    Value* cell = nullptr;
  };

  struct Event {
    const Type* type = nullptr;
    /// Empty for a module event.
    std::string handle;
    Value value;
  };

  boost::unordered_flat_map<ResourceKey, Value*> resources;
  /// By the fingerprints of the table's handle and the key.
  boost::unordered_flat_map<std::string, Entry, std::hash<std::string>> table_entries;
  std::vector<Event> events;
  std::map<Integer, Integer> aggregators;
  /// What `debug::print` has written.
  std::string output;

  std::uint32_t tables_made = 0;
  std::uint64_t aggregators_made = 0;
  std::uint64_t addresses_made = 0;
  std::uint64_t keys_made = 0;
  std::uint64_t random_draws = 0;
  std::uint64_t counter = 0;
  bool has_published = false;

  Value* resource(const Type* type, const Value& address) const {
    const auto found = resources.find({type, address.number().limbs});
    return found == resources.end() ? nullptr : found->second;
  }
};

}  // namespace assay::move
