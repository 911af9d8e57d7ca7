#pragma once

#include <functional>
#include <memory>
#include <set>

#include "base/parallel.h"
#include "base/survey.h"
#include "report/finding.h"
#include "tunnel/traces/track.h"

namespace assay::tunnel {

struct Traces {
  fs::path path;
  std::unique_ptr<Spool> spool = std::make_unique<Spool>();
  /// One for each unit, by name.
  std::vector<Track> tracks;
  /// Units whose state says only how long they took, which no loop need preserve.
  std::set<std::string> timed_units;
  /// Who was seen to call whom.
  std::set<std::pair<std::string, std::string>> calls;
  /// Times count events, not seconds.
  bool has_ordinals = false;
  std::vector<report::Finding> findings;
  std::vector<PassedOver> passed_over;

  /// Whether any unit says more than when it ran, and for how long.
  bool has_states() const;
  /// Null if there is none.
  const Track* track_of(std::string_view unit) const;
};

/// What the readers of every format are told.
struct Reading {
  const Ranges& ranges;
  const SpanMapping& spans;
  /// Whether the graph or the settings know a unit of this name.
  std::function<bool(std::string_view)> is_known;

  Track start_track(const std::string& unit, Traces& traces) const {
    const auto range = ranges.find(unit);
    return {unit, *traces.spool, range == ranges.end() ? nullptr : &range->second};
  }
};

/// `path` is a file, or a folder of them. Throws on a faulty line, or if there is no sample.
Traces read_traces(const fs::path& path, const Reading& reading, Workers& workers);

// One for each format.
void read_lines(const fs::path& file, Track& track);
void read_calls(std::span<const fs::path> files, const Reading& reading, Traces& traces);
void read_spans(std::span<const fs::path> files, const Reading& reading, Traces& traces);

}  // namespace assay::tunnel
