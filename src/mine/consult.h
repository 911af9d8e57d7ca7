// What a language model is asked. Its answers are checked like any other input.
#pragma once

#include "agent/agent.h"
#include "mine/ensemble.h"

namespace assay::mine {

class Consultant {
 public:
  /// `intent` is the user's own account of what the system should do.
  Consultant(const p::Model& model, const agent::Options& options, const std::string& intent,
             std::vector<report::Finding>& findings);

  std::vector<Candidate> propose();
  /// The candidate stays `invalid` unless a repair compiles and keeps its claims.
  void repair(Candidate& candidate, unsigned rounds);
  void judge(Candidate& candidate);

  unsigned calls() const { return agent_.calls(); }

 private:
  /// Empty, with a warning, if there is no answer.
  std::string ask(std::string_view purpose, const std::string& request);
  void warn(std::string message);

  const p::Model& model_;
  agent::Agent agent_;
  std::string context_;
  std::vector<report::Finding>& findings_;
  std::set<std::string> warned_;
};

}  // namespace assay::mine
