#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "lang/p/run/trace.h"

namespace assay::mine {

enum class Verdict : std::uint8_t { Holds, Fails, Vacuous, Inconclusive, Invalid };

inline std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 5> names{"holds", "fails", "vacuous", "inconclusive",
                                                  "invalid"};
  return names.at(static_cast<std::size_t>(verdict));
}

enum class Origin : std::uint8_t { File, Traces, Model, Project };

/// A language model's, which changes no verdict.
struct Opinion {
  std::string verdict;
  std::string grounds;
};

struct Outcome {
  Verdict verdict = Verdict::Inconclusive;
  std::string reason = "it was not checked";
  Place place;
  /// In which it ran.
  std::uint64_t schedules = 0;
  /// It fails in so few schedules that the model may be at fault.
  bool is_near = false;
  std::string test;
  p::Trace counterexample;
};

/// A monitor that may be an invariant.
struct Candidate {
  /// As it was written.
  std::string name;
  /// What its code calls it, which nothing else is called.
  std::string spec;
  std::string code;
  /// The types that it brings, which others may share.
  std::vector<std::string> declarations;
  std::string words;
  std::string formula;
  Origin origin = Origin::File;
  /// Where its code starts. With no line, the code is in no file.
  Place place;
  std::vector<std::string> repairs;
  /// Of a shape that is worth stating even if no mutant shows it: an agreement, a quorum or a
  /// balance.
  bool is_classic = false;
  bool is_liveness = false;

  Outcome outcome;
  std::optional<Opinion> opinion;
  /// From 1; 0 if it does not hold.
  std::size_t rank = 0;
  /// Indexes of mutants.
  std::vector<std::size_t> kills;
  /// Those that the project's own checks miss.
  std::size_t new_kills = 0;
  /// It is in the smallest set that kills all that any does.
  bool is_chosen = false;

  bool is(Verdict verdict) const { return outcome.verdict == verdict; }
};

}  // namespace assay::mine
