// The system as units and edges, whether a user gave it, or source or traces showed it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lang/source/project.h"
#include "tunnel/options.h"

namespace assay::tunnel {

using UnitIndex = std::uint32_t;
using EdgeKind = source::ImportKind;

inline constexpr std::array<std::string_view, 4> edge_kind_names{"eager", "lazy", "type-only",
                                                                 "submodule"};

inline std::string_view name_of(EdgeKind kind) {
  return edge_kind_names.at(static_cast<std::size_t>(kind));
}

/// A place, with its file as an index into the graph's.
struct Site {
  std::uint32_t file = 0;
  int line = 0;
  int column = 0;
};

struct Unit {
  std::string id;
  double frequency = 0;
  /// A hash of what it holds, which its name does not enter. 0 if it holds nothing.
  std::uint64_t content = 0;
  Site site;
};

struct Edge {
  UnitIndex from = 0;
  UnitIndex to = 0;
  EdgeKind kind = EdgeKind::Eager;
  /// The aperture gap is 1.
  bool has_gap = false;
  Site site;
};

struct Signature {
  std::vector<std::string> aperture;
  std::vector<std::string> production;
};

enum class Origin : std::uint8_t { Supplied, Source, Traces };

struct Graph {
  Origin origin = Origin::Supplied;
  Grain grain = Grain::File;
  /// The first is the graph's own file, or else the project's folder.
  std::vector<std::string> files;
  std::vector<Unit> units;
  /// One for each entry, import or call, so two units may have several.
  std::vector<Edge> edges;
  /// Entries that name a unit which does not exist.
  std::vector<source::Gap> dangling;

  // The rest is only for a graph built from source.
  /// For each unit, if they are functions.
  std::vector<Signature> signatures;
  source::Coverage coverage;
  std::vector<source::Gap> mismatches;

  Place place(Site site) const { return {files[site.file], site.line, site.column}; }
  double tension(const Edge& edge) const {
    return (edge.has_gap ? 1 : 0) + std::abs(units[edge.from].frequency - units[edge.to].frequency);
  }
  /// "import", "call" or "edge".
  std::string_view edge_noun() const {
    return origin != Origin::Source ? "edge" : grain == Grain::Function ? "call" : "import";
  }
  /// "file", "function", "package" or "unit".
  std::string_view unit_noun() const {
    return origin == Origin::Source ? name_in(grain_names(), grain) : "unit";
  }
};

/// The same on every machine, since baselines store what it gives.
inline std::uint64_t mix(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9 + 0x9E3779B97F4A7C15;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

inline std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char byte : text) {
    hash = hash * 0x100000001B3 + static_cast<unsigned char>(byte) + 1;
  }
  return mix(hash);
}

}  // namespace assay::tunnel
