// What a shard hands to the merge, which then needs neither the sources nor a prover.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>

#include "base/error.h"
#include "base/survey.h"
#include "report/finding.h"
#include "shard/shard.h"

// NOLINTBEGIN(misc-use-internal-linkage)
namespace assay {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PassedOver, path, reason)
}  // namespace assay

namespace assay::report {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Evidence, text, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, rule, level, message, place, evidence, next_step,
                                   is_in_summary)
}  // namespace assay::report
// NOLINTEND(misc-use-internal-linkage)

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& out, const std::optional<Value>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<Value>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<Value>());
  }
};

namespace assay::shard {

using Json = nlohmann::json;

/// Any change to what a job puts in here needs a new `format_version`.
struct Handover {
  /// What every shard of one run must agree on. A message names the field that differs.
  Json common = Json::object();
  Json own = Json::object();
};

inline constexpr int format_version = 1;

/// Byte for byte, whatever their encoding.
Json store_sources(const std::deque<Source>& sources);
std::deque<Source> load_sources(const Json& stored);

/// The shards' lists of this name, without repeats.
Json unite(std::span<const Handover> shards, const char* name);

/// Their lists of this name hold [number, item] pairs. Gives those of each number, and throws
/// unless each below `count` has at least one, and at most `most`.
std::vector<std::vector<const Json*>> gather(std::span<const Handover> shards, const char* name,
                                             std::size_t count, std::size_t most = 1);

template <typename Number>
Number sum(std::span<const Handover> shards, const char* name) {
  Number total{};
  for (const Handover& shard : shards) {
    total += shard.own.at(name).get<Number>();
  }
  return total;
}

}  // namespace assay::shard
