// What can be seen of a run from outside, and how two runs differ in that.
#pragma once

#include "port/record/recording.h"

namespace assay::port {

struct Behaviour {
  const trace::Run* run = nullptr;
  std::string output;
  /// The output's lines, with the names of scratch and temporary files masked.
  std::vector<std::string> lines;

  /// False if some of it was not seen, or its reader left early.
  bool is_output_whole() const {
    return run->head.has_unseen_output == 0 && run->head.broken_writes == 0;
  }
};

Behaviour behaviour_of(const Recording& recording, const trace::Trace& trace,
                       const trace::Run& run);

/// Adds to `golden` the ways in which `again` differs. `again` may hold the same runs under other
/// tests.
void note_variations(Recording& golden, const Recording& again, std::span<const int> test_of);

struct Departure {
  /// Empty if they behave alike.
  std::string description;
  /// Where each side's output first differs.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> offsets;
  bool is_in_ending = false;
};

/// In output and ending, where the original's are stable.
Departure departure_of(const Behaviour& original, const Behaviour& port,
                       const Variation& variation);

}  // namespace assay::port
