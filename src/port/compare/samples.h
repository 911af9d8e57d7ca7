// Some calls of each function, to learn from.
#pragma once

#include "port/compare/columns.h"
#include "port/compare/verdicts.h"

namespace assay::port {

struct Sample {
  /// Among the function's calls in this flow.
  std::uint64_t ordinal = 0;
  /// Counts of the flow's events.
  std::uint64_t entered = 0;
  std::uint64_t ended = 0;
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  bool has_returned = false;
  /// Its telling values, sorted.
  std::vector<Value> marks;
};

struct Calls {
  std::uint64_t count = 0;
  /// The first few, and then ever fewer. Both sides keep the same ordinals.
  std::vector<Sample> samples;
};

struct Profile {
  const trace::Function* function = nullptr;
  std::vector<Column> inputs;
  std::vector<Column> outputs;
  /// By the place of a flow in `Survey::flows`.
  std::map<std::size_t, Calls> flows;

  std::uint64_t count_in(std::size_t flow) const;
  /// It has a result, and writes nothing else that is recorded.
  bool is_pure() const {
    return !outputs.empty() && std::ranges::all_of(outputs, &Column::is_result);
  }
};

struct Survey {
  std::vector<const Flow*> flows;
  /// Whether the counts cover all of both sides.
  std::vector<bool> are_whole;
  /// By function.
  std::vector<Profile> c;
  std::vector<Profile> rust;
};

Survey survey(std::span<const Flow> flows, const trace::Catalogue& c, const trace::Catalogue& rust);

/// How many of their telling values two calls share.
std::size_t shared_marks(const Sample& left, const Sample& right);

}  // namespace assay::port
