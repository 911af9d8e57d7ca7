#include "process/command.h"

#include <fmt/format.h>

#include <cstring>

namespace assay::process {

std::string describe(const Outcome& outcome, const Limits& limits) {
  switch (outcome.ending) {
    case Ending::Exited:
      return fmt::format("exited with status {}", outcome.code);
    case Ending::Signalled: {
      const char* name = sigdescr_np(outcome.code);
      return fmt::format("was ended by signal {} ({})", outcome.code, name ? name : "unnamed");
    }
    case Ending::TimedOut:
      return fmt::format("timed out: it was stopped at the time limit of {:.4g} s",
                         limits.time.count());
    case Ending::OutOfMemory:
      return fmt::format("was stopped at the memory limit of {} MiB", limits.memory / mebibyte);
    case Ending::TooMuchOutput:
      return fmt::format("was stopped at the output limit of {} MiB", limits.output / mebibyte);
    case Ending::TooMuchDisk:
      return fmt::format("was stopped at the disk limit of {} MiB", limits.disk / mebibyte);
    case Ending::TooManyProcesses:
      return fmt::format("was stopped at the limit of {} processes", limits.processes);
  }
  return {};
}

}  // namespace assay::process
