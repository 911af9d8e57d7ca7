// libtracer.so may be loaded into every process of a test script. It stays idle except in the
// program under test, and in any that was built to call its hooks.
#include <sys/auxv.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "calls.h"
#include "faults.h"
#include "output.h"
#include "plan.h"
#include "system.h"

namespace assay::tracer {
namespace {

constexpr std::uint64_t default_most_bytes = std::uint64_t{2} << 30;

char** arguments = nullptr;
bool has_started = false;

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = getenv(name);
  return text == nullptr || *text == '\0' ? otherwise : strtoull(text, nullptr, 10);
}

bool are_one_file(const char* left, const char* right) {
  struct stat one{};
  struct stat other{};
  return left != nullptr && right != nullptr && stat(left, &one) == 0 && stat(right, &other) == 0 &&
         one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

void note_exit(int status, void* /*unused*/) {
  // The child of a vfork shares the record.
  if (process != nullptr && process->pid == static_cast<std::uint32_t>(getpid())) {
    process->ending = Ending::Exited;
    process->status = status & 0xFF;
  }
}

void start() {
  if (__atomic_exchange_n(&has_started, true, __ATOMIC_ACQ_REL)) {
    return;
  }
  static std::array<char, 8192> words;
  static std::array<char, 16384> modules;
  const int error = errno;
  std::size_t used = 0;
  for (char** word = arguments; *word != nullptr && used + 1 < words.size(); ++word) {
    const std::size_t size = strnlen(*word, std::min<std::size_t>(words.size() - used - 1, 1024));
    memcpy(&words[used], *word, size);
    used += size + 1;
  }
  prepare_threads();
  add_process({.plan = plan.head.id, .functions = plan.head.functions}, {words.data(), used},
              {modules.data(), plan.sites == nullptr ? list_modules(modules) : 0});
  if (process != nullptr) {
    on_exit(note_exit, nullptr);
    watch_output();
  }
  errno = error;
}

[[gnu::constructor]] void load(int /*count*/, char** words, char** environment) {
  const int error = errno;
  const char* program = getenv("TRACE_PROGRAM");
  const char* binary = getenv("TRACE_BINARY");
  const bool is_program = are_one_file(program, "/proc/self/exe");
  // However the script came to name the program, this test runs its own copy, under the same name.
  if (is_program && binary != nullptr && !are_one_file(binary, program)) {
    execve(binary, words, environment);
  }
  call_limits.events = setting("TRACE_MAX_ENTRIES", call_limits.events);
  call_limits.depth = std::min(setting("TRACE_MAX_DEPTH", call_limits.depth), call_limits.depth);
  locate_log(setting("TRACE_MAX_BYTES", default_most_bytes));
  arguments = words;
  const bool is_planned = load_plan();
  if (is_planned || are_one_file(binary, "/proc/self/exe") ||
      are_one_file(program, at_address<char>(getauxval(AT_EXECFN)))) {
    start();
  }
  if (is_planned && process != nullptr) {
    catch_faults(setting("TRACE_SECONDS", 0));
    if (call_limits.events > 0) {
      patch_modules();
    }
  }
  errno = error;
}

bool is_tracing() {
  if (!has_started && arguments != nullptr) {
    start();
  }
  return process != nullptr;
}

}  // namespace
}  // namespace assay::tracer

using namespace assay::tracer;

#pragma GCC visibility push(default)
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// misc-use-internal-linkage)
extern "C" {

void __cyg_profile_func_enter(void* function, void* /*caller*/) {
  if (is_tracing()) {
    enter_without_values(reinterpret_cast<std::uint64_t>(function),
                         reinterpret_cast<std::uint64_t>(__builtin_dwarf_cfa()) + 1);
  }
}

void __cyg_profile_func_exit(void* function, void* /*caller*/) {
  if (process != nullptr) {
    return_without_values(reinterpret_cast<std::uint64_t>(function));
  }
}

/// Rust's `-Z instrument-mcount` tells only of entries, so frame pointers show the returns.
void mcount() {
  if (is_tracing()) {
    enter_without_values(reinterpret_cast<std::uint64_t>(__builtin_return_address(0)),
                         *static_cast<std::uint64_t*>(__builtin_frame_address(0)));
  }
}
[[gnu::alias("mcount")]] void _mcount();

void _exit(int status) {
  note_exit(status, nullptr);
  while (true) {
    syscall(SYS_exit_group, status);
  }
}

void _Exit(int status) noexcept { _exit(status); }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage)
#pragma GCC visibility pop
