#include "lang/move/mutation/baseline.h"

#include <algorithm>
#include <set>

namespace assay::move {

Baseline::Baseline(const Suite& suite, const CallGraph& graph, Workers& workers)
    : suite_(suite),
      graph_(graph),
      runs_(suite.tests().size()),
      rank_(runs_.size()),
      entered_(runs_.size()),
      stopped_before_(suite.program().model().function_count()) {
  visits_ = suite.run(workers, true, [&](std::size_t at, const Outcome& outcome, World&) {
    runs_[at] = {judge(suite.tests()[at], outcome), outcome.steps};
    if (runs_[at].verdict != TestVerdict::Pass) {
      runs_[at].finding = finding_of(suite.tests()[at], outcome);
    }
  });
  for (const Function* function : graph.functions()) {
    const Code* code =
        function->is_inline ? nullptr : suite.program().compiled(*function).code.get();
    if (const auto found = visits_.find(code); found != visits_.end()) {
      for (const Visit& visit : found->second) {
        entered_[visit.test].push_back(function);
      }
    }
  }
  for (std::size_t test = 0; test < runs_.size(); ++test) {
    if (runs_[test].verdict == TestVerdict::Pass) {
      passing_.push_back(test);
      continue;
    }
    std::set<const Function*> reach(entered_[test].begin(), entered_[test].end());
    std::ranges::copy(graph.reach_of(*suite.tests()[test].function),
                      std::inserter(reach, reach.end()));
    for (const Function* function : reach) {
      stopped_before_[function->index].push_back(test);
    }
  }
  std::ranges::stable_sort(passing_, {}, [&](std::size_t test) { return runs_[test].steps; });
  for (std::size_t at = 0; at < passing_.size(); ++at) {
    rank_[passing_[at]] = at;
  }
}

std::vector<std::size_t> Baseline::covering(const Function& function, Span expression) const {
  std::vector<std::size_t> tests;
  graph_.for_each_code(function, [&](const Code& code) {
    const auto visits = visits_.find(&code);
    if (visits == visits_.end()) {
      return;
    }
    std::vector<std::uint32_t> within;
    for (const auto& [span, instruction] : code.marks) {
      if (span.source == expression.source && span.begin >= expression.begin &&
          span.end <= expression.end) {
        within.push_back(instruction);
      }
    }
    // An inline function with an empty body leaves no mark of its own.
    const bool is_whole_host = expression == function.body && within.empty();
    for (const Visit& visit : visits->second) {
      if (runs_[visit.test].verdict == TestVerdict::Pass &&
          (is_whole_host ||
           std::ranges::any_of(within, [&](std::uint32_t at) { return visit.hits[at] != 0; }))) {
        tests.push_back(visit.test);
      }
    }
  });
  std::ranges::sort(tests, {}, [&](std::size_t test) { return rank_[test]; });
  tests.erase(std::ranges::unique(tests).begin(), tests.end());
  return tests;
}

std::vector<const Function*> Baseline::reach_of(std::size_t test) const {
  std::vector<const Function*> reach = graph_.reach_of(*suite_.tests()[test].function);
  std::ranges::sort(reach, {}, &Function::index);
  const bool is_dynamic =
      std::ranges::any_of(reach, [&](const Function* one) { return graph_.calls_by_name(*one); }) ||
      !std::ranges::includes(reach, entered_[test], {}, &Function::index, &Function::index);
  if (is_dynamic) {
    reach.assign(graph_.functions().begin(), graph_.functions().end());
  }
  return reach;
}

}  // namespace assay::move
