#pragma once

#include <optional>
#include <vector>

#include "lang/move/mutation/call_graph.h"
#include "lang/move/suite.h"

namespace assay::move {

/// One run of the tests on the unchanged package, and which of them can notice a change where.
class Baseline {
 public:
  struct Run {
    TestVerdict verdict = TestVerdict::NotRun;
    std::uint64_t steps = 0;
    /// If it did not pass.
    report::Finding finding;
  };

  Baseline(const Suite& suite, const CallGraph& graph, Workers& workers);

  std::span<const Run> runs() const { return runs_; }
  /// The tests that passed, shortest first.
  std::span<const std::size_t> passing() const { return passing_; }
  /// Those of them that evaluate some part of `expression`.
  std::vector<std::size_t> covering(const Function& function, Span expression) const;
  /// The tests that did not pass, and that ran the function or might have gone on to.
  std::span<const std::size_t> stopped_before(const Function& function) const {
    return stopped_before_[function.index];
  }
  /// The root package's functions that the test ran, or may run once something has changed.
  std::vector<const Function*> reach_of(std::size_t test) const;

 private:
  const Suite& suite_;
  const CallGraph& graph_;
  std::vector<Run> runs_;
  Visits visits_;
  std::vector<std::size_t> passing_;
  /// By test: its place in `passing_`.
  std::vector<std::size_t> rank_;
  /// By test: the functions whose code it ran.
  std::vector<std::vector<const Function*>> entered_;
  std::vector<std::vector<std::size_t>> stopped_before_;
};

}  // namespace assay::move
