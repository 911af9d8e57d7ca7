#pragma once

#include <optional>
#include <string_view>

#include "process/launch.h"

namespace assay::process {

/// Unlike a process id, this cannot come to name another process. Empty on failure.
Descriptor handle_of(pid_t pid);
/// Asks the process to end, and kills it if it soon has not.
void stop(const Descriptor& handle);

/// A running program and its process group, which ends with this object.
///
/// Limits are watched from outside, since rlimits cannot say which one was hit, count one process
/// at a time, and mistake the address space that provers reserve for memory.
class Child {
 public:
  /// With no `input`, the program reads what `send` writes.
  Child(const Launch& plan, const std::optional<fs::path>& input);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Queues bytes, which `wait` delivers.
  void send(std::string_view bytes) { unsent_ += bytes; }

  /// `Moment` ends at any output, or after some milliseconds, and watches no limit but the
  /// output's.
  enum class Until : std::uint8_t { End, Line, Moment };
  /// Collects output until then, or until the program ends or is stopped at a limit.
  Outcome wait(Until until, const Limits& limits);
  void stop();
  bool running() const { return pid_ > 0; }

 private:
  void deliver();
  std::optional<Ending> overrun(const Limits& limits, unsigned tick) const;
  /// Kills the group and its descendants, waits for them all, and gives the leader's status.
  int finish();
  void record_end(Outcome& outcome, const Limits& limits);

  pid_t pid_ = 0;
  fs::path folder_;
  bool wrapped_;
  Descriptor ended_;
  Descriptor in_;
  Descriptor out_;
  Descriptor err_;
  std::string unsent_;
};

}  // namespace assay::process
