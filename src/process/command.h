#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace assay::process {

using Seconds = std::chrono::duration<double>;

inline constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20;

/// .NET cannot start under any limit on the size of a file.
inline constexpr std::uint64_t no_disk_limit = ~std::uint64_t{0};

/// Each covers the program together with all that it starts.
struct Limits {
  Seconds time{300};
  std::uint64_t memory = 4096 * mebibyte;
  std::uint64_t output = 8 * mebibyte;
  std::uint64_t disk = 4096 * mebibyte;
  std::size_t processes = 256;
};

struct Command {
  fs::path program;
  std::vector<std::string> arguments;
  /// Added to PATH, HOME, TMPDIR and LC_ALL. Nothing is inherited.
  std::map<std::string, std::string> environment;
  /// The working folder, and the only one that can be written.
  fs::path folder;
  /// Visible at their own paths, beside the system's programs and libraries. May be absent.
  std::vector<fs::path> readable;
  /// A folder within `folder`, which bubblewrap shows as /tmp; empty for none.
  fs::path temporary;
  /// Standard input; empty for none.
  fs::path input;
  Limits limits;
};

enum class Ending : std::uint8_t {
  Exited,
  Signalled,
  TimedOut,
  OutOfMemory,
  TooMuchOutput,
  TooMuchDisk,
  TooManyProcesses,
};

struct Outcome {
  Ending ending = Ending::Exited;
  /// The exit status, or the signal's number.
  int code = 0;
  std::string out;
  std::string err;
  Seconds elapsed{};

  bool exited() const { return ending == Ending::Exited; }
  bool succeeded() const { return exited() && code == 0; }
};

/// What happened, to follow the program's name: "was stopped at the time limit of 5 s".
std::string describe(const Outcome& outcome, const Limits& limits);

}  // namespace assay::process
