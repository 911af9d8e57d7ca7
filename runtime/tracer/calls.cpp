#include "calls.h"

#include <pthread.h>

#include <cstdio>
#include <new>

#include "plan.h"
#include "system.h"
#include "values.h"

namespace assay::tracer {
namespace {

/// What the hooks below leave on the stack.
struct Saved {
  std::array<std::uint64_t, Registers> registers;
  std::array<std::uint64_t, 2> scratch;
  std::uint64_t site;
  std::uint64_t pad;
  std::uint64_t caller;
};

struct Frame {
  std::uint64_t stack;
  /// The return address at `stack`, or 0 if it is not known.
  std::uint64_t caller;
  std::uint64_t function;
  std::array<std::uint64_t, Rax> registers;
};

struct Thread {
  Cursor events;
  Cursor output;
  std::uint32_t number = 0;
  bool is_busy = false;
  bool is_printing = false;
  bool has_stopped = false;
  std::uint64_t events_left = 0;
  std::uint64_t printed = 0;
  std::uint64_t previous = 0;
  std::uint64_t* slots = nullptr;
  /// The first is a sentinel, above any stack.
  Frame* frames = nullptr;
  Frame* top = nullptr;
  std::array<std::uint64_t, 256> cells{};
};

[[gnu::tls_model("initial-exec")]] thread_local Thread* current = nullptr;
pthread_key_t thread_end;
const FILE* standard_output = nullptr;

std::size_t thread_size() {
  return sizeof(Thread) + plan.head.slots * 8UL + (call_limits.depth + 1) * sizeof(Frame);
}

[[gnu::noinline]] Thread* begin_thread() {
  void* memory = process == nullptr ? nullptr : reserve_memory(thread_size());
  if (memory == nullptr) {
    if (process != nullptr) {
      note_gap(NoRoom);
    }
    return nullptr;
  }
  auto* thread = static_cast<Thread*>(memory);
  thread->number = __atomic_fetch_add(&process->threads, 1, __ATOMIC_RELAXED);
  thread->events_left = call_limits.events;
  thread->slots = reinterpret_cast<std::uint64_t*>(thread + 1);
  thread->top = thread->frames = reinterpret_cast<Frame*>(thread->slots + plan.head.slots);
  thread->top->stack = ~std::uint64_t{0};
  pthread_setspecific(thread_end, thread);
  return current = thread;
}

void end_thread(void* /*thread*/) {
  if (Thread* thread = current; thread != nullptr) {
    current = nullptr;
    thread->events.release();
    thread->output.release();
    release_memory(thread, thread_size());
  }
}

/// One turn at a thread's stream. A signal handler that interrupts a turn does not get one.
class Turn {
 public:
  [[gnu::always_inline]] Turn() : thread_(current != nullptr ? current : begin_thread()) {
    if (thread_ == nullptr || thread_->has_stopped) [[unlikely]] {
      thread_ = nullptr;
    } else if (thread_->is_busy) [[unlikely]] {
      note_gap(InHandler);
      thread_ = nullptr;
    } else {
      thread_->is_busy = true;
      asm volatile("" ::: "memory");
    }
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  [[gnu::always_inline]] ~Turn() {
    if (thread_ != nullptr) {
      asm volatile("" ::: "memory");
      thread_->is_busy = false;
    }
  }

  explicit operator bool() const { return thread_ != nullptr; }
  Frame& top() const { return *thread_->top; }
  bool is_in_call() const { return thread_->top != thread_->frames; }

  /// What stdio holds counts, so that text is put down to the function that printed it.
  [[gnu::always_inline]] void note_printing() const {
    const std::uint64_t printed =
        root->output_size + (standard_output->_IO_write_ptr - standard_output->_IO_write_base);
    if (printed > thread_->printed && start(Printed, 0)) [[unlikely]] {
      put_number(printed - thread_->printed);
      thread_->printed = printed;
      thread_->events.commit();
    }
  }

  /// For a frame that a `longjmp` or a panic has left.
  [[gnu::always_inline]] void abandon_top() const { leave(Abandoned); }

  [[gnu::always_inline]] void leave(Tag tag) const {
    if (start(tag, 0)) {
      thread_->events.commit();
    }
    --thread_->top;
  }

  /// False if the call is not recorded.
  [[gnu::always_inline]] bool enter(std::uint32_t tag, std::size_t values) const {
    if (static_cast<std::uint64_t>(thread_->top - thread_->frames) >= call_limits.depth)
        [[unlikely]] {
      note_gap(TooDeep);
      return false;
    }
    if (thread_->events_left < 2) [[unlikely]] {
      return stop(TooManyCalls);
    }
    if (!start(tag, values)) {
      return false;
    }
    thread_->events_left -= 2;
    ++thread_->events.chunk->calls;
    ++thread_->top;
    return true;
  }

  [[gnu::always_inline]] bool start(std::uint32_t tag, std::size_t values) const {
    const std::size_t size = ValueWriter::most_bytes(values);
    if (thread_->events.room() < size) [[unlikely]] {
      if (thread_->has_stopped ||
          !thread_->events.renew(ChunkKind::Events, thread_->number, size)) {
        return stop(NoRoom);
      }
    }
    put_number(tag);
    return true;
  }

  [[gnu::always_inline]] void put_number(std::uint64_t number) const {
    std::uint8_t* next = thread_->events.next;
    for (; number >= 0x80; number >>= 7) {
      *next++ = static_cast<std::uint8_t>(number | 0x80);
    }
    *next++ = static_cast<std::uint8_t>(number);
    thread_->events.next = next;
  }

  [[gnu::always_inline]] void put_values(const Steps& steps, const Saved& saved) const {
    if (!steps.are_all_in_registers) {
      return follow_pointers(steps, saved);
    }
    const auto* registers = reinterpret_cast<const char*>(&saved);
    ValueWriter writer(thread_->events.next, steps.values, thread_->slots, thread_->previous);
    for (const Step& step : std::span(plan.steps + steps.first, steps.count)) {
      std::uint64_t bits = 0;
      __builtin_memcpy(&bits, registers + step.offset, sizeof bits);
      writer.put_number(step, bits);
    }
    finish(writer);
  }

  [[gnu::always_inline]] void follow_pointers(const Steps& steps, const Saved& saved) const {
    std::uint64_t* cells = thread_->cells.data();
    cells[RegistersNow] = reinterpret_cast<std::uint64_t>(saved.registers.data());
    cells[RegistersAtEntry] = reinterpret_cast<std::uint64_t>(top().registers.data());
    cells[Stack] = reinterpret_cast<std::uint64_t>(&saved.caller + 1);
    cells[Code] = plan.bases[saved.site] + plan.sites[saved.site].address;
    // `peek` does not tell the compiler that it reads what was just written.
    asm volatile("" ::: "memory");
    ValueWriter writer(thread_->events.next, steps.values, thread_->slots, thread_->previous);
    for (const Step& step : std::span(plan.steps + steps.first, steps.count)) {
      writer.run(step, cells);
    }
    finish(writer);
  }

  [[gnu::always_inline]] void finish(const ValueWriter& writer) const {
    thread_->previous = writer.previous();
    thread_->events.next = writer.end();
    commit();
  }

  void commit() const { thread_->events.commit(); }
  void pop() const { --thread_->top; }

 private:
  bool stop(Gap gap) const {
    note_gap(gap);
    thread_->has_stopped = true;
    return false;
  }

  Thread* thread_;
};

/// Its return address has been written over. Code that is not traced can bury such a frame.
[[gnu::always_inline]] inline bool is_stale(const Frame& frame) {
  std::uint64_t caller = 0;
  return frame.caller != 0 && (!peek<std::uint64_t>(frame.stack, caller) || caller != frame.caller);
}

void record_entry(const Saved& saved) {
  const Turn turn;
  const Site& site = plan.sites[saved.site];
  if (process != nullptr) {
    reached[site.function] = 1;
  }
  if (!turn) {
    return;
  }
  const auto stack = reinterpret_cast<std::uint64_t>(&saved.caller);
  turn.note_printing();
  while (turn.top().stack <= stack || is_stale(turn.top())) {
    turn.abandon_top();
  }
  if (turn.enter(FirstFunction + site.function, site.on_entry.values)) {
    Frame& frame = turn.top();
    frame.stack = stack;
    frame.caller = saved.caller;
    frame.function = saved.site;
#pragma GCC unroll 6
    for (std::size_t index = 0; index < frame.registers.size(); ++index) {
      frame.registers[index] = saved.registers[index];
    }
    turn.put_values(site.on_entry, saved);
  }
}

void record_return(const Saved& saved) {
  const Turn turn;
  if (!turn) {
    return;
  }
  const auto stack = reinterpret_cast<std::uint64_t>(&saved.caller);
  turn.note_printing();
  while (turn.top().stack < stack) {
    turn.abandon_top();
  }
  if (turn.top().stack == stack && turn.top().function == saved.site) {
    const Steps& steps = plan.sites[saved.site].on_return;
    if (turn.start(Returned, steps.values)) {
      turn.put_values(steps, saved);
    }
    turn.pop();
  }
}

template <void (*Record)(const Saved&)>
void with_faults_caught(const Saved& saved) {
  if (faults_may_be_blocked) [[unlikely]] {
    const SignalMask mask(SIG_UNBLOCK, fault_signals);
    return Record(saved);
  }
  Record(saved);
}

}  // namespace

extern "C" [[gnu::used]] void assay_on_entry(const Saved& saved) {
  with_faults_caught<record_entry>(saved);
}

extern "C" [[gnu::used]] void assay_on_return(const Saved& saved) {
  with_faults_caught<record_return>(saved);
}

#ifdef __x86_64__
// The vector registers are only read: this library is built not to use them.
asm(R"(
.macro assay_hook name, function
.pushsection .text
.globl \name
.hidden \name
\name:
  push %r11; push %r10
  sub $64, %rsp
  movq %xmm0, (%rsp); movq %xmm1, 8(%rsp); movq %xmm2, 16(%rsp); movq %xmm3, 24(%rsp)
  movq %xmm4, 32(%rsp); movq %xmm5, 40(%rsp); movq %xmm6, 48(%rsp); movq %xmm7, 56(%rsp)
  push %rax; push %r9; push %r8; push %rcx; push %rdx; push %rsi; push %rdi
  mov %rsp, %rdi
  call \function
  pop %rdi; pop %rsi; pop %rdx; pop %rcx; pop %r8; pop %r9; pop %rax
  add $64, %rsp
  pop %r10; pop %r11
  add $8, %rsp
  ret
.popsection
.endm
.pushsection .text
.globl __fentry__
.type __fentry__, @function
__fentry__: ret # For gcc's entries that are not patched; the C library's is slow.
.popsection
assay_hook assay_entry_hook, assay_on_entry
assay_hook assay_return_hook, assay_on_return
)");
#endif

void prepare_threads() {
  standard_output = stdout;
  pthread_key_create(&thread_end, end_thread);
  pthread_atfork(nullptr, nullptr, [] {
    // The chunks are the parent's. A fork from a signal handler may have a turn to go back to.
    if (current != nullptr && !current->is_busy) {
      end_thread(nullptr);
    }
    current = nullptr;
    add_forked_process();
  });
}

void enter_without_values(std::uint64_t address, std::uint64_t frame) {
  const Site* site = site_holding(address);
  if (plan.sites != nullptr && site == nullptr) {
    return;
  }
  const Turn turn;
  if (!turn) {
    return;
  }
  turn.note_printing();
  // An inlined function calls the hook from its caller's frame, and tells of its own return.
  const bool tells_of_return = frame % 2 == 1;
  while (turn.is_in_call() && turn.top().stack < frame + (tells_of_return ? 0 : 1)) {
    turn.leave(turn.top().stack % 2 == 1 ? Abandoned : ReturnedBare);
  }
  if (turn.enter(site == nullptr ? EnteredAt : FirstFunction + site->function, 0)) {
    if (site == nullptr) {
      turn.put_number(address);
    } else {
      reached[site->function] = 1;
    }
    turn.top() = {.stack = frame, .function = address};
    turn.commit();
  }
}

void return_without_values(std::uint64_t address) {
  const Turn turn;
  if (!turn || (plan.sites != nullptr && site_holding(address) == nullptr)) {
    return;
  }
  turn.note_printing();
  const Frame* frame = &turn.top();
  while (frame != current->frames && frame->function != address) {
    --frame;
  }
  while (frame != current->frames && &turn.top() >= frame) {
    turn.leave(&turn.top() == frame || turn.top().stack % 2 == 0 ? ReturnedBare : Abandoned);
  }
}

void keep_output(std::uint64_t position, Bytes bytes) {
  Thread* thread = current != nullptr ? current : begin_thread();
  if (thread == nullptr || thread->is_printing) {
    root->has_unseen_output = 1;
    return;
  }
  thread->is_printing = true;
  Cursor& output = thread->output;
  for (std::size_t done = 0; done < bytes.size;) {
    if (output.room() <= sizeof(OutputHead) &&
        !output.renew(ChunkKind::Output, thread->number, 0)) {
      root->has_unseen_output = 1;
      break;
    }
    const OutputHead head{
        static_cast<std::uint32_t>(position + done),
        static_cast<std::uint32_t>(std::min(bytes.size - done, output.room() - sizeof head))};
    memcpy(output.next, &head, sizeof head);
    output.next = std::copy_n(bytes.data + done, head.size, output.next + sizeof head);
    output.commit();
    done += head.size;
  }
  thread->is_printing = false;
}

}  // namespace assay::tracer
