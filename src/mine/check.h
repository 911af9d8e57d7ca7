// Gives candidates their verdicts.
#pragma once

#include "mine/ensemble.h"
#include "test/test.h"

namespace assay::mine {

inline constexpr const char* asserts_nothing =
    "it asserts nothing that could fail, and has no hot state";

/// The system's own failures, each once however many explorations meet it.
struct Failures {
  std::vector<report::Finding> findings;
  std::set<std::string> seen;

  bool is_new(const Place& place, std::string_view kind);
};

struct Checking {
  p::Plan plan;
  /// A test that fails by itself can refute a candidate, and casts no doubt on it.
  bool sets_aside_failing_tests = false;
  /// Counterexamples are shortened and traced, and near-invariants are told apart.
  bool explains = true;
};

/// How the unchanged model ran.
struct Conduct {
  /// In steps; absent if some schedule was cut off.
  std::optional<std::uint64_t> longest;
  /// The tests that most often end well or, if there are none, all.
  std::vector<p::Course> sound_courses;
};

/// They must compile together. All ride one exploration.
Conduct check(const p::Model& model, const Candidates& candidates, const Checking& checking,
              Workers& workers, Failures& failures);

/// The same by the real `p`, with a run for each candidate and each thing that it must reach.
void check_with_real_p(const p::Model& model, const Candidates& candidates,
                       const test::Options& options, Failures& failures);

/// The project's own monitors, as candidates.
std::vector<Candidate> check_own_monitors(const p::Model& model, const p::Plan& plan,
                                          Workers& workers);

}  // namespace assay::mine
