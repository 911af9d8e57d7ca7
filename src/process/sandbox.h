#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/lazy.h"
#include "process/command.h"

namespace assay::process {

class Child;

enum class SandboxKind : std::uint8_t { Automatic, Bubblewrap, Landlock, None };

std::string_view name_of(SandboxKind kind);
/// Why this kind cannot be used on this machine; empty if it can.
std::string obstacle_to(SandboxKind kind);

/// Runs programs confined and limited. Safe to share between threads.
class Sandbox {
 public:
  explicit Sandbox(SandboxKind wanted) : wanted_(wanted) {}

  /// The kind in use, probed on first need. Throws if none works.
  SandboxKind kind();
  /// When this returns, nothing that the command started is still running.
  Outcome run(const Command& command);
  std::unique_ptr<Child> start(const Command& command, bool conversational);

 private:
  SandboxKind wanted_;
  Lazy<SandboxKind> kind_;
};

}  // namespace assay::process
