// The bytes that libtracer.so writes and reads. It includes this file too.
//
// A trace is a head and then chunks. Any number of processes and threads add chunks to one file,
// and write into them through a shared mapping, so a crash loses nothing.
#pragma once

#include <array>
#include <cstdint>

namespace assay::trace::format {

using Magic = std::array<char, 8>;

inline constexpr Magic trace_magic{'a', 's', 's', 'a', 'y', 't', 'r', 'c'};
inline constexpr Magic plan_magic{'a', 's', 's', 'a', 'y', 'p', 'l', 'n'};
inline constexpr std::uint32_t version = 1;

struct FileHead {
  Magic magic;
  std::uint32_t version;
  /// Some process could not be recorded at all.
  std::uint32_t has_lost_process;
  /// Of the last whole chunk.
  std::uint64_t end;
};

enum class ChunkKind : std::uint32_t { Process = 1, Events, Output };

inline constexpr std::uint32_t largest_chunk = 1U << 24;

struct ChunkHead {
  ChunkKind kind;
  /// Of what follows this head.
  std::uint32_t capacity;
  /// Where the process's own chunk starts.
  std::uint64_t process;
  std::uint32_t thread;
  std::uint32_t used;
  std::uint64_t calls;
};

/// Unknown is a signal other than a fault, or an `exec`.
enum class Ending : std::uint32_t { Unknown, Exited, Faulted, TimedOut };

/// Why calls are missing, as bits.
enum Gap : std::uint32_t {
  NoRoom = 1,
  TooManyCalls = 2,
  TooDeep = 4,
  InHandler = 8,
  Unpatched = 16
};

/// Followed by a byte for each function, set if it was reached; the arguments, each ended by NUL;
/// and a line `ADDRESS BUILD_ID PATH` for each loaded module.
struct ProcessHead {
  /// The chunk of the process that this one was forked from, or 0.
  std::uint64_t forked_from;
  /// Names the plan and its catalogue; 0 for none.
  std::uint64_t plan;
  std::uint32_t pid;
  std::uint32_t functions;
  std::uint32_t arguments_size;
  std::uint32_t modules_size;
  Ending ending;
  std::int32_t status;
  std::uint32_t gaps;
  /// Writes to standard output that failed or never returned, as when its reader has gone.
  std::uint32_t broken_writes;
  /// Some output went where the tracer cannot see.
  std::uint32_t has_unseen_output;
  std::uint32_t threads;
  std::uint64_t output_size;
  /// Sums over each byte and its position: of output that is not kept, and of files written.
  std::uint64_t later_output_sum;
  std::uint64_t files_sum;
};

inline constexpr std::uint64_t most_kept_output = 1U << 24;

/// An output chunk holds these, each followed by its bytes.
struct OutputHead {
  std::uint32_t position;
  std::uint32_t size;
};

/// An event starts with a tag, in LEB128. `Printed` and `EnteredAt` have a number after it.
enum Tag : std::uint32_t { Returned, Abandoned, Printed, EnteredAt, ReturnedBare, FirstFunction };

/// The values of an entry or a return follow as a nibble each, and then their bytes. A nibble up to
/// 8 is the size of the zigzagged difference from the last value in the same slot.
enum Nibble : std::uint8_t { Absent = 9, SameAsPrevious = 10 };

/// A sequence is recorded as these values. `Edges` is a hash of its length and both its ends.
/// `Whole` is a hash of all of it, which is left out where it would take most of the run's time.
enum SequencePart : std::uint8_t { Length, Head, Edges = Head + 4, Whole, SequenceParts };

// A plan tells the tracer where to patch and what to read. It is a head, then arrays of modules,
// sites, pads and steps.

struct PlanHead {
  Magic magic;
  std::uint64_t id;
  std::uint32_t modules;
  std::uint32_t sites;
  std::uint32_t pads;
  std::uint32_t steps;
  std::uint32_t functions;
  std::uint32_t slots;
};

struct PlannedModule {
  std::array<char, 48> build_id;
  std::uint32_t first_site;
  std::uint32_t sites;
  std::uint32_t first_pad;
  std::uint32_t pads;
};

struct Steps {
  std::uint32_t first;
  std::uint16_t count;
  std::uint16_t values;
  /// Each is a number in `RegistersNow`, which is the commonest case and the quickest.
  std::uint64_t are_all_in_registers;
};

/// One function in one module. A module's are in the order of their addresses.
struct Site {
  std::uint64_t address;
  std::uint32_t size;
  std::uint32_t function;
  Steps on_entry;
  Steps on_return;
};

enum class PadKind : std::uint32_t { GccEntry, GccReturn, XrayEntry, XrayReturn };

struct Pad {
  std::uint64_t address;
  std::uint32_t site;
  PadKind kind;
};

/// The registers as a hook saves them, eight bytes each.
enum Register : std::uint8_t { Rdi, Rsi, Rdx, Rcx, R8, R9, Rax, Xmm0, Registers = Xmm0 + 8 };

/// Steps work on cells, each an address or a number. An address of 0 has nothing behind it.
enum Cell : std::uint8_t { RegistersNow, RegistersAtEntry, Stack, Code, FirstFreeCell };

/// "It" is the `size` bytes at `offset` from the address in the cell `from`.
enum class Action : std::uint8_t {
  /// Records it, shifted left by `other` bits and then right by `operand`.
  Unsigned,
  Signed,
  /// Records whether it is other than null.
  Presence,
  /// Puts it in `to`.
  Load,
  /// Puts `operand` in `to`.
  Constant,
  /// Puts in `to`, and records, its place among the `count` numbers from `operand`; 0 if outside.
  Variant,
  /// Copies `from` to `to` if `other` holds `operand`.
  Guard,
  /// Puts in `to` the address of the last, or first, of `other` items of `operand` bytes.
  LastItem,
  FirstItem,
  /// Records the `other` items that start at it, or those up to a NUL.
  Sequence,
  Text,
};

struct Step {
  Action action;
  std::uint8_t size;
  std::uint8_t from;
  std::uint8_t to;
  std::uint8_t other;
  std::uint16_t count;
  std::int32_t offset;
  std::uint32_t slot;
  std::uint64_t operand;
};

}  // namespace assay::trace::format
