// Reading what libtracer.so wrote.
//
//   Trace trace(file);
//   for (const Run& run : trace.runs())
//     for (const Thread& thread : run.threads)
//       for (EventReader events(trace, run, thread); const Event* event = events.next();)
//         ... events.catalogue().functions[event->function] ...
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <optional>

#include "trace/catalogue.h"

namespace assay::trace {

struct Extent {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
};

struct Thread {
  std::vector<Extent> chunks;
  std::uint64_t calls = 0;
};

class Symbols;

/// One execution of a program, with the processes that it forked.
struct Run {
  format::ProcessHead head{};
  std::vector<std::string> arguments;
  /// The first thread first. A forked process counts as a thread.
  std::vector<Thread> threads;
  /// For each function of the plan.
  std::vector<bool> reached;
  std::vector<Extent> output;
  /// Shared by the runs of one program. Without a plan it grows as functions are met.
  std::shared_ptr<Catalogue> catalogue;
  std::shared_ptr<Symbols> symbols;

  std::uint64_t calls() const;
};

/// Why some of a run's calls are missing; empty if none are.
std::string describe_gaps(const Run& run);
/// "exited with status 3".
std::string describe_ending(const format::ProcessHead& head);

/// Whether the file starts as a trace does.
bool is_trace(const fs::path& file);

class Trace {
 public:
  /// Takes the catalogue from beside the file, unless it is `known`. Throws if the file is foreign,
  /// truncated or damaged.
  explicit Trace(fs::path file, std::shared_ptr<Catalogue> known = nullptr);

  const fs::path& file() const { return file_; }
  /// In the order in which their processes were made.
  const std::vector<Run>& runs() const { return runs_; }
  bool has_lost_process() const { return has_lost_process_; }
  std::uint64_t bytes() const { return bytes_; }
  /// What the run wrote to standard output, up to `format::most_kept_output`.
  std::string output(const Run& run) const;

  /// Throws if the file has shrunk.
  void read(const Descriptor& opened, Extent extent, void* into) const;
  Descriptor open() const;
  [[noreturn]] void refuse(std::uint64_t offset) const;

 private:
  void add_process(const Descriptor& opened, std::uint64_t offset, const format::ChunkHead& chunk);

  fs::path file_;
  std::shared_ptr<Catalogue> known_;
  std::vector<Run> runs_;
  /// By the offset of a process's chunk.
  boost::unordered_flat_map<std::uint64_t, std::size_t> run_of_;
  bool has_lost_process_ = false;
  std::uint64_t bytes_ = 0;
};

struct Event {
  /// A call is `Abandoned` by `longjmp` or a panic, and `Unfinished` if the trace ends in it.
  /// `Printed` says that standard output has grown since the last event.
  enum class Kind : std::uint8_t { Entered, Returned, Abandoned, Unfinished, Printed };

  Kind kind = Kind::Entered;
  std::uint32_t function = 0;
  /// The calls that are open around this one.
  std::uint32_t depth = 0;
  /// For the function's `inputs` or `outputs`; empty where none were recorded.
  std::span<const Value> values;
  /// Bytes of standard output so far.
  std::uint64_t printed = 0;
};

/// Streams one thread's events. Every entry is closed by a later event.
class EventReader {
 public:
  EventReader(const Trace& trace, const Run& run, const Thread& thread);

  /// Null at the end. What it points to lasts until the next call.
  const Event* next();
  const Catalogue& catalogue() const { return *run_.catalogue; }

 private:
  struct Layout {
    std::vector<std::uint32_t> inputs;
    std::vector<std::uint32_t> outputs;
  };

  bool refill();
  std::uint64_t take_number();
  void take_values(const std::vector<std::uint32_t>& slots);
  const Event* close(Event::Kind kind);
  [[noreturn]] void refuse() const;

  const Trace& trace_;
  const Run& run_;
  const Thread& thread_;
  Descriptor file_;
  std::size_t chunks_read_ = 0;
  std::vector<std::uint8_t> buffer_;
  const std::uint8_t* next_ = nullptr;
  const std::uint8_t* end_ = nullptr;
  std::vector<Layout> layouts_;
  std::vector<Value> slots_;
  std::vector<Value> values_;
  Value previous_ = 0;
  std::vector<std::uint32_t> open_;
  Event event_;
};

}  // namespace assay::trace
