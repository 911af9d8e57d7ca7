#include "trace/reader.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstring>

#include "base/error.h"
#include "base/fence.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "trace/symbols.h"

namespace assay::trace {
namespace {

using format::ChunkHead;
using format::ChunkKind;

std::vector<std::uint32_t> slots_of(std::span<const Leaf> leaves) {
  std::vector<std::uint32_t> slots;
  for (const Leaf& leaf : leaves) {
    for (std::uint32_t part = 0; part < leaf.width(); ++part) {
      slots.push_back(leaf.slot + part);
    }
  }
  return slots;
}

}  // namespace

std::uint64_t Run::calls() const {
  std::uint64_t total = 0;
  for (const Thread& thread : threads) {
    total += thread.calls;
  }
  return total;
}

std::string describe_gaps(const Run& run) {
  std::vector<std::string_view> causes;
  for (const auto& [gap, cause] :
       {std::pair(format::NoRoom, "the trace reached its size limit, or could not grow"),
        {format::TooManyCalls, "it reached TRACE_MAX_ENTRIES"},
        {format::TooDeep, "calls were nested past the depth limit"},
        {format::InHandler, "a signal handler interrupted the tracer"},
        {format::Unpatched, "the program's code could not be patched"}}) {
    if ((run.head.gaps & gap) != 0) {
      causes.emplace_back(cause);
    }
  }
  return fmt::to_string(fmt::join(causes, "; "));
}

std::string describe_ending(const format::ProcessHead& head) {
  switch (head.ending) {
    case format::Ending::Exited:
      return fmt::format("exited with status {}", head.status);
    case format::Ending::Faulted:
      return fmt::format("crashed with signal {}", head.status);
    case format::Ending::TimedOut:
      return "was stopped at the time limit";
    default:
      return "was ended by a signal, or replaced by another program";
  }
}

bool is_trace(const fs::path& file) {
  return std::ranges::equal(read_head(file, format::trace_magic.size()), format::trace_magic);
}

Trace::Trace(fs::path file, std::shared_ptr<Catalogue> known)
    : file_(std::move(file)), known_(std::move(known)) {
  if (!is_trace(file_)) {
    throw Error("{} is {}", file_.string(),
                fs::is_empty(file_) ? "empty, so it is not a trace"
                                    : "not a trace that assay's libtracer.so wrote");
  }
  const Descriptor opened = open();
  format::FileHead head{};
  read(opened, {0, sizeof head}, &head);
  if (head.version != format::version) {
    throw Error("{} is a trace of version {}, and this assay reads version {}", file_.string(),
                head.version, format::version);
  }
  bytes_ = fs::file_size(file_);
  if (bytes_ < head.end) {
    throw Error("{} is truncated: it has {} of its {} bytes", file_.string(), bytes_, head.end);
  }
  has_lost_process_ = head.has_lost_process != 0;
  std::map<std::tuple<std::size_t, std::uint64_t, std::uint32_t>, Thread> threads;
  ChunkHead chunk{ChunkKind::Process};
  for (std::uint64_t offset = sizeof head; offset < head.end;
       offset += sizeof chunk + chunk.capacity) {
    read(opened, {offset, sizeof chunk}, &chunk);
    const Extent content{offset + sizeof chunk, chunk.used};
    if (chunk.used > chunk.capacity || chunk.capacity > format::largest_chunk ||
        content.offset + chunk.capacity > head.end) {
      refuse(offset);
    }
    const auto owner = run_of_.find(chunk.process);
    if (chunk.kind == ChunkKind::Process) {
      add_process(opened, offset, chunk);
    } else if (owner != run_of_.end() && chunk.kind == ChunkKind::Output) {
      runs_[owner->second].output.push_back(content);
    } else if (owner != run_of_.end() && chunk.kind == ChunkKind::Events) {
      Thread& thread = threads[{owner->second, chunk.process, chunk.thread}];
      thread.chunks.push_back(content);
      thread.calls += chunk.calls;
    } else {
      refuse(offset);
    }
  }
  for (auto& [key, thread] : threads) {
    runs_[std::get<0>(key)].threads.push_back(std::move(thread));
  }
  // The programs of a pipeline race to the file, but the shell made them in order. Process ids
  // wrap round, so only neighbours are compared.
  constexpr std::uint32_t nearby = 64;
  for (std::size_t index = 1; index < runs_.size(); ++index) {
    for (std::size_t at = index; at > 0 && runs_[at - 1].head.pid - runs_[at].head.pid - 1 < nearby;
         --at) {
      std::swap(runs_[at - 1], runs_[at]);
    }
  }
}

void Trace::add_process(const Descriptor& opened, std::uint64_t offset, const ChunkHead& chunk) {
  std::string bytes(chunk.used, '\0');
  read(opened, {offset + sizeof chunk, chunk.used}, bytes.data());
  format::ProcessHead head{};
  std::memcpy(&head, bytes.data(), std::min(sizeof head, bytes.size()));
  if (sizeof head + head.functions + head.arguments_size + head.modules_size != bytes.size() ||
      (head.forked_from != 0 && !run_of_.contains(head.forked_from))) {
    refuse(offset);
  }
  const std::size_t index = head.forked_from == 0 ? runs_.size() : run_of_[head.forked_from];
  run_of_[offset] = index;
  const std::string_view reached = std::string_view(bytes).substr(sizeof head, head.functions);
  if (head.forked_from == 0) {
    Run& run = runs_.emplace_back(Run{.head = head, .reached = std::vector<bool>(head.functions)});
    std::string_view words(reached.end(), head.arguments_size);
    while (!words.empty()) {
      run.arguments.emplace_back(words.substr(0, words.find('\0')));
      words.remove_prefix(std::min(words.size(), run.arguments.back().size() + 1));
    }
    if (head.plan == 0) {
      run.catalogue = std::make_shared<Catalogue>();
      run.symbols = std::make_shared<Symbols>(bytes.substr(bytes.size() - head.modules_size));
    } else if (known_ && known_->plan == head.plan) {
      run.catalogue = known_;
    } else {
      run.catalogue = known_ =
          std::make_shared<Catalogue>(read_catalogue(file_.parent_path(), head.plan));
    }
  }
  Run& run = runs_[index];
  if (reached.size() != run.catalogue->functions.size()) {
    refuse(offset);
  }
  run.head.gaps |= head.gaps;
  for (std::size_t function = 0; function < reached.size(); ++function) {
    run.reached[function] = run.reached[function] || reached[function] != 0;
  }
}

std::string Trace::output(const Run& run) const {
  std::string text(std::min(run.head.output_size, format::most_kept_output), '\0');
  const Descriptor opened = open();
  for (const Extent& extent : run.output) {
    std::string bytes(extent.size, '\0');
    read(opened, extent, bytes.data());
    format::OutputHead head{};
    for (std::size_t at = 0; at + sizeof head <= bytes.size(); at += sizeof head + head.size) {
      std::memcpy(&head, &bytes[at], sizeof head);
      if (head.size > bytes.size() - at - sizeof head ||
          std::size_t{head.position} + head.size > text.size()) {
        refuse(extent.offset + at);
      }
      text.replace(head.position, head.size, bytes, at + sizeof head, head.size);
    }
  }
  return text;
}

Descriptor Trace::open() const {
  require_within_fence(file_);
  Descriptor opened(::open(file_.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened) {
    throw Error("cannot read {}: {}", file_.string(), system_error_text());
  }
  return opened;
}

void Trace::read(const Descriptor& opened, Extent extent, void* into) const {
  if (pread(opened.get(), into, extent.size, static_cast<off_t>(extent.offset)) != extent.size) {
    throw Error("{} is truncated: it ends before byte {}", file_.string(),
                extent.offset + extent.size);
  }
}

void Trace::refuse(std::uint64_t offset) const {
  throw Error("{} is damaged near byte {}", file_.string(), offset);
}

EventReader::EventReader(const Trace& trace, const Run& run, const Thread& thread)
    : trace_(trace), run_(run), thread_(thread), file_(trace.open()), slots_(run.catalogue->slots) {
  for (const Function& function : std::span(run.catalogue->functions).first(run.reached.size())) {
    const bool is_needed = run.reached[layouts_.size()];
    layouts_.push_back(is_needed ? Layout{slots_of(function.inputs), slots_of(function.outputs)}
                                 : Layout{});
    values_.resize(
        std::max({values_.size(), layouts_.back().inputs.size(), layouts_.back().outputs.size()}));
  }
}

bool EventReader::refill() {
  while (next_ == end_ && chunks_read_ < thread_.chunks.size()) {
    throw_if_interrupted();
    const Extent extent = thread_.chunks[chunks_read_++];
    // With slack, so that an event is read first and checked against the end once.
    buffer_.resize(extent.size + 32 + values_.size() * 9);
    trace_.read(file_, extent, buffer_.data());
    next_ = buffer_.data();
    end_ = next_ + extent.size;
  }
  return next_ != end_;
}

void EventReader::refuse() const {
  trace_.refuse(thread_.chunks[chunks_read_ - 1].offset + (next_ - buffer_.data()));
}

std::uint64_t EventReader::take_number() {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const std::uint8_t byte = *next_++;
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) {
      return number;
    }
  }
  refuse();
}

void EventReader::take_values(const std::vector<std::uint32_t>& slots) {
  const std::size_t count = slots.size();
  const std::uint8_t* nibbles = next_;
  const std::uint8_t* next = next_ + (count + 1) / 2;
  Value previous = previous_;
  for (std::size_t index = 0; index < count; ++index) {
    const unsigned nibble = (nibbles[index / 2] >> (index % 2 * 4)) & 0xFU;
    Value& slot = slots_[slots[index]];
    if (nibble == format::Absent) {
      values_[index] = absent;
      continue;
    }
    if (nibble <= sizeof(Value)) {
      Value zigzag = 0;
      std::memcpy(&zigzag, next, sizeof zigzag);
      zigzag &= nibble == 0 ? 0 : ~Value{0} >> (64 - 8 * nibble);
      next += nibble;
      previous = slot + ((zigzag >> 1) ^ -(zigzag & 1));
    }
    values_[index] = slot = previous;
  }
  previous_ = previous;
  next_ = next;
  event_.values = {values_.data(), count};
}

const Event* EventReader::close(Event::Kind kind) {
  if (open_.empty()) {
    refuse();
  }
  event_.kind = kind;
  event_.function = open_.back();
  open_.pop_back();
  event_.depth = static_cast<std::uint32_t>(open_.size());
  return &event_;
}

const Event* EventReader::next() {
  event_.values = {};
  if (next_ == end_ && !refill()) {
    return open_.empty() ? nullptr : close(Event::Kind::Unfinished);
  }
  const std::uint64_t tag = take_number();
  event_.depth = static_cast<std::uint32_t>(open_.size());
  if (tag >= format::FirstFunction && tag - format::FirstFunction < layouts_.size()) {
    event_.kind = Event::Kind::Entered;
    event_.function = open_.emplace_back(tag - format::FirstFunction);
    take_values(layouts_[event_.function].inputs);
  } else if (tag == format::Returned && !run_.symbols) {
    take_values(layouts_[close(Event::Kind::Returned)->function].outputs);
  } else if (tag == format::ReturnedBare || tag == format::Abandoned) {
    close(tag == format::Abandoned ? Event::Kind::Abandoned : Event::Kind::Returned);
  } else if (tag == format::Printed) {
    event_.kind = Event::Kind::Printed;
    event_.printed += take_number();
  } else if (tag == format::EnteredAt && run_.symbols) {
    event_.kind = Event::Kind::Entered;
    event_.function = open_.emplace_back(run_.symbols->function_at(take_number(), *run_.catalogue));
  } else {
    refuse();
  }
  if (next_ > end_) {
    refuse();
  }
  return &event_;
}

}  // namespace assay::trace
