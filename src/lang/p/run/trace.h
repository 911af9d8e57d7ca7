// What happened in one schedule, for people.
#pragma once

#include <deque>
#include <string>

#include "report/finding.h"

namespace assay::p {

struct Trace {
  struct Entry {
    enum class Kind : std::uint8_t {
      Create,
      Send,
      Drop,
      Take,
      Raise,
      Announce,
      Enter,
      Wait,
      Choose,
      Print,
      Halt
    };

    Kind kind = Kind::Print;
    std::string actor;
    /// The machine created, sent to or heard from.
    std::string other;
    /// An event with its payload, a state, a choice or a line.
    std::string what;
    Place place;
  };

  static constexpr std::size_t most_entries = 20'000;

  /// The last of them.
  std::deque<Entry> entries;
  std::size_t left_out = 0;
};

std::string describe(const Trace::Entry& entry);
/// Its end, for a finding.
std::vector<report::Evidence> evidence_of(const Trace& trace);

}  // namespace assay::p
