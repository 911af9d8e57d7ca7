// Z3 processes that stay alive between queries.
#pragma once

#include <chrono>
#include <memory>

#include "process/sandbox.h"
#include "process/tool.h"
#include "smt/query.h"

namespace assay::smt {

using Deadline = std::chrono::steady_clock::time_point;

/// Safe to share between threads. Each query starts from a reset solver, so that no answer depends
/// on those before it, and a solver that crashes or passes a limit costs only that query.
class Z3 {
 public:
  struct Options {
    process::SandboxKind sandbox = process::SandboxKind::Automatic;
    /// In MiB, for each process.
    std::optional<std::uint64_t> memory;
    /// After this, every answer that needs the solver is unknown.
    std::optional<Deadline> deadline;
  };

  /// Takes the newest on PATH. Throws if there is none.
  explicit Z3(const Options& options);
  Z3(const Z3&) = delete;
  Z3& operator=(const Z3&) = delete;
  ~Z3();

  const process::Tool& tool() const { return tool_; }
  bool is_out_of_time() const;
  Solution solve(const Query& query, process::Seconds time);

 private:
  struct Process;

  Solution attempt(const Query& query, const Translation& translation, std::string_view method,
                   process::Seconds time);
  /// A child ends with the thread that started it, so each thread keeps its own.
  static std::unique_ptr<Process>& idle();
  std::unique_ptr<Process> take();

  Options options_;
  process::Sandbox sandbox_;
  process::Tool tool_;
};

}  // namespace assay::smt
