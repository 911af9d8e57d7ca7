#pragma once

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdint>

namespace assay::tracer {

/// A system call that leaves errno as it was. Negative on failure.
template <typename... Arguments>
long kernel(long number, Arguments... arguments) {
  const int before = errno;
  const long result = syscall(number, arguments...);
  errno = before;
  return result;
}

template <typename T>
T* at_address(std::uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// The C library's function, which this library stands in front of.
template <typename Function>
Function* next_function(Function*& known, const char* name) {
  if (known == nullptr) {
    known = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  }
  return known;
}

/// Changes this thread's blocked signals for a while.
class SignalMask {
 public:
  SignalMask(int how, std::uint64_t signals) {
    kernel(SYS_rt_sigprocmask, how, &signals, &before_, sizeof before_);
  }
  SignalMask(const SignalMask&) = delete;
  SignalMask& operator=(const SignalMask&) = delete;
  ~SignalMask() { kernel(SYS_rt_sigprocmask, SIG_SETMASK, &before_, nullptr, sizeof before_); }

 private:
  std::uint64_t before_ = 0;
};

}  // namespace assay::tracer
