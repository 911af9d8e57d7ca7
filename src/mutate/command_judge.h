#pragma once

#include <memory>

#include "mutate/options.h"
#include "mutate/subject.h"
#include "process/command.h"

namespace assay::mutate {

/// Judges mutants by running the user's commands on scratch copies.
class CommandJudge {
 public:
  /// Runs them on an unchanged copy first. Throws if that does not pass.
  CommandJudge(const Subject& subject, const Options& options, Memo& memo);

  Judge make_judge() const;

 private:
  process::Outcome execute(const std::string& command, const fs::path& copy) const;
  process::Outcome require_pass(const std::string& command, const fs::path& copy) const;
  Judgement judge(const Mutant& mutant) const;
  Judgement interpret(const process::Outcome& outcome) const;

  const Subject& subject_;
  const Commands& commands_;
  Memo& memo_;
  process::Limits limits_;
  /// The baseline's output said that its tests passed, so a mutant's must say what happened.
  bool testifies_ = false;
  Digest key_;
};

}  // namespace assay::mutate
