#include "tunnel/structure/baseline.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "tunnel/stored.h"

namespace assay::tunnel {
namespace {

constexpr std::string_view format = "assay-tunnel-baseline";

std::string content_text(const Unit& unit) { return fmt::format("{:016x}", unit.content); }

/// The present unit for each of the baseline's. One that has gone is taken to have been renamed if
/// just one new unit defines the same names.
std::map<std::string, UnitIndex> match_units(const Graph& graph, const Json& recorded) {
  std::map<std::string, UnitIndex> units;
  std::multimap<std::string, UnitIndex> strangers;
  for (UnitIndex at = 0; at < graph.units.size(); ++at) {
    if (const Unit& unit = graph.units[at]; recorded.contains(unit.id)) {
      units.emplace(unit.id, at);
    } else if (graph.origin == Origin::Source && unit.content != 0) {
      strangers.emplace(content_text(unit), at);
    }
  }
  for (const auto& [id, content] : recorded.items()) {
    if (const std::string text = content; strangers.count(text) == 1) {
      units.try_emplace(id, strangers.find(text)->second);
    }
  }
  return units;
}

std::string quoted(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

void write_baseline(const fs::path& file, const Graph& graph, std::span<const Tangle> tangles) {
  if (fs::is_regular_file(file) && fs::file_size(file) > 0 && !has_format(file, format)) {
    throw Error("will not overwrite {}, which is not a baseline", file.string());
  }
  // Sorted, and one to a line, so that a review shows what changed.
  std::set<std::string> edges;
  std::set<std::string> units;
  for (const Tangle& tangle : tangles) {
    for (const EdgeIndex edge : tangle.edges) {
      const Unit& from = graph.units[graph.edges[edge].from];
      units.insert(fmt::format("\n    {}: \"{}\"", tunnel::quoted(from.id), content_text(from)));
      edges.insert(fmt::format("\n    [{}, {}]", tunnel::quoted(from.id),
                               tunnel::quoted(graph.units[graph.edges[edge].to].id)));
    }
  }
  replace_file(file, fmt::format(R"({{
  "format": "{}",
  "version": {},
  "level": "{}",
  "edges": [{}
  ],
  "units": {{{}
  }}
}}
)",
                                 format, stored_version, graph.unit_noun(), fmt::join(edges, ","),
                                 fmt::join(units, ",")));
}

std::size_t compare_with_baseline(const fs::path& file, const Graph& graph,
                                  std::span<Tangle> tangles) {
  boost::unordered_flat_set<std::pair<UnitIndex, UnitIndex>> known;
  std::size_t recorded = 0;
  read_stored(file, "a baseline", [&](const Json& json) {
    if (json.at("format") != format) {
      throw Error("{} is not a baseline", file.string());
    }
    require_known_version(file, whole(json.at("version")));
    if (const std::string level = json.at("level"); level != graph.unit_noun()) {
      throw Error("{} is a baseline of {}s, but this graph is of {}s", file.string(), level,
                  graph.unit_noun());
    }
    const std::map<std::string, UnitIndex> units = match_units(graph, json.at("units"));
    for (const Json& edge : json.at("edges")) {
      const auto from = units.find(edge.at(0));
      const auto to = units.find(edge.at(1));
      ++recorded;
      if (from != units.end() && to != units.end()) {
        known.emplace(from->second, to->second);
      }
    }
  });
  decltype(known) kept;
  for (Tangle& tangle : tangles) {
    for (const EdgeIndex edge : tangle.edges) {
      if (const std::pair ends(graph.edges[edge].from, graph.edges[edge].to);
          known.contains(ends)) {
        kept.insert(ends);
      } else {
        tangle.new_edges.push_back(edge);
      }
    }
    if (!tangle.new_edges.empty()) {
      tangle.new_cycle = cycle_through(graph, tangle, tangle.new_edges.front());
    }
  }
  return recorded - kept.size();
}

}  // namespace assay::tunnel
