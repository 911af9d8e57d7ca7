#pragma once

#include "process/sandbox.h"
#include "process/scratch.h"
#include "tunnel/ablation/ablation.h"
#include "tunnel/ablation/tree_copy.h"

namespace assay::tunnel {

/// Runs the test command in the sandbox, each time on a fresh copy of the project.
class Rig {
 public:
  struct Edit {
    fs::path file;
    std::string text;
  };

  Rig(const fs::path& project, const settings::Settings& settings, const AblationOptions& options);

  /// The first run, whose compilers' caches the others start with.
  process::Outcome warm_up();
  /// `trial` counts from 1. Safe to call from several threads.
  process::Outcome run(unsigned trial, const Edit* edit);

  const TreeCopy& tree() const { return tree_; }
  process::Limits& limits() { return limits_; }
  /// Of the command and its environment.
  std::string description() const;

 private:
  process::Outcome run_in(const fs::path& scratch, unsigned trial, const Edit* edit);
  std::string script_for(const fs::path& copy) const;

  fs::path project_;
  std::vector<std::string> command_;
  TreeCopy tree_;
  process::Sandbox sandbox_;
  process::Limits limits_;
  std::map<std::string, std::string> environment_;
  std::vector<fs::path> readable_;
  process::Scratch first_;
};

}  // namespace assay::tunnel
