#pragma once

#include <linux/filter.h>
#include <sys/types.h>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "process/command.h"

namespace assay::process {

/// A command with its confinement worked out, ready for the kernel.
struct Launch {
  /// The first is the program's path.
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  fs::path folder;
  Limits limits;
  /// A Landlock rule set and a seccomp filter to enter, with all capabilities dropped.
  Descriptor ruleset;
  std::span<const sock_filter> filter;
  /// Set where a wrapper reports a signal as an exit status above 128.
  bool wrapped = false;
};

/// Starts the program as the leader of a new session, with these standard streams. The session
/// dies with assay. Throws if it cannot be started.
pid_t launch(const Launch& plan, const std::array<int, 3>& streams);
/// Once a session has been killed, and before its number can be used again.
void forget_session(pid_t leader);

}  // namespace assay::process
