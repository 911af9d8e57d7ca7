// The trace file, as one process sees it.
//
// The hooks run between a caller and its callee, with arguments in registers. So nothing that they
// reach may touch a vector register or errno, allocate, or keep a descriptor open.
#pragma once

#include <cstddef>
#include <cstdint>

#include "trace/format.h"

namespace assay::tracer {

using namespace trace::format;

/// This process's record, once it is traced.
inline ProcessHead* process = nullptr;
/// That of the process which was executed. Forked ones add their output to it.
inline ProcessHead* root = nullptr;
inline std::uint8_t* reached = nullptr;

/// Where a thread is writing.
struct Cursor {
  ChunkHead* chunk = nullptr;
  std::uint8_t* next = nullptr;
  std::uint8_t* end = nullptr;

  std::size_t room() const { return static_cast<std::size_t>(end - next); }
  /// Moves to a new chunk with at least this much room. False if there is none to be had.
  bool renew(ChunkKind kind, std::uint32_t thread, std::size_t least);
  /// Makes all before `next` part of the trace.
  void commit() const {
    const auto* start = reinterpret_cast<const std::uint8_t*>(chunk + 1);
    __atomic_store_n(&chunk->used, static_cast<std::uint32_t>(next - start), __ATOMIC_RELEASE);
  }
  void release();
};

struct Bytes {
  const char* data = nullptr;
  std::size_t size = 0;
};

/// Reads where the trace goes, before the program can change its folder or environment.
void locate_log(std::uint64_t most_bytes);
/// Sets `process`, unless the file cannot be written.
void add_process(const ProcessHead& head, Bytes arguments, Bytes modules);
/// In the child, after a fork.
void add_forked_process();

inline void note_gap(Gap gap) { __atomic_fetch_or(&process->gaps, gap, __ATOMIC_RELAXED); }

/// Zeroed, and paid for only where it is touched. Null on failure.
void* reserve_memory(std::size_t size);
void release_memory(void* start, std::size_t size);

}  // namespace assay::tracer
