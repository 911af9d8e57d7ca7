// Reading through a pointer that may be wild. A fault in such a read is caught and skipped; any
// other goes to whatever the program asked for.
#pragma once

#include <csignal>
#include <cstdint>

namespace assay::tracer {

inline constexpr std::uint64_t fault_signals = (1U << (SIGSEGV - 1)) | (1U << (SIGBUS - 1));

/// The program may have blocked them, and then a fault would end it.
inline bool faults_may_be_blocked = false;

/// Also ends the program after this many seconds, unless that is 0.
void catch_faults(std::uint64_t seconds);

/// False if there is nothing to read there.
template <typename Number>
[[gnu::always_inline]] inline bool peek([[maybe_unused]] std::uint64_t address,
                                        [[maybe_unused]] std::uint64_t& value) {
#ifdef __x86_64__
  Number number;
  // Each entry of the table is a load's address and where to go on, relative to itself.
  asm volatile goto(
      "1: mov (%1), %0\n"
      ".pushsection assay_reads, \"a\"\n"
      ".long 1b - ., %l[failed] - .\n"
      ".popsection"
      : "=r"(number)
      : "r"(address)
      :
      : failed);
  value = number;
  return true;
failed:
#endif
  return false;
}

}  // namespace assay::tracer
