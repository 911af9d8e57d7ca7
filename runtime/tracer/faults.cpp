#include "faults.h"

#include <pthread.h>
#include <ucontext.h>

#include <ctime>

#include "log.h"
#include "system.h"

#ifdef __x86_64__
// The linker's names for the ends of the table that `peek` fills.
extern const std::int32_t reads_begin asm("__start_assay_reads");
extern const std::int32_t reads_end asm("__stop_assay_reads");
#endif

namespace assay::tracer {
namespace {

using Disposition = struct sigaction;

bool is_catching = false;
/// What the program believes is installed for SIGSEGV and SIGBUS.
std::array<Disposition, 2> believed;
int deadline_mark = 0;

bool is_caught(int number) { return is_catching && (number == SIGSEGV || number == SIGBUS); }
Disposition& belief(int number) { return believed[number == SIGBUS ? 1 : 0]; }

int real_sigaction(int number, const Disposition* wanted, Disposition* before) {
  static int (*next)(int, const Disposition*, Disposition*);
  return next_function(next, "sigaction")(number, wanted, before);
}

void notice_blocking(const sigset_t* signals) {
  if (signals != nullptr &&
      (sigismember(signals, SIGSEGV) == 1 || sigismember(signals, SIGBUS) == 1)) {
    faults_may_be_blocked = true;
  }
}

bool skip_read([[maybe_unused]] ucontext_t& context) {
#ifdef __x86_64__
  greg_t& place = context.uc_mcontext.gregs[REG_RIP];
  for (const std::int32_t* entry = &reads_begin; entry < &reads_end; entry += 2) {
    if (reinterpret_cast<greg_t>(entry) + entry[0] == place) {
      place = reinterpret_cast<greg_t>(entry + 1) + entry[1];
      return true;
    }
  }
#endif
  return false;
}

void end_as(Ending ending, int number) {
  if (process != nullptr) {
    process->ending = ending;
    process->status = number;
  }
}

void on_fault(int number, siginfo_t* cause, void* context) {
  const bool is_real = cause->si_code > 0;
  if (is_real && skip_read(*static_cast<ucontext_t*>(context))) {
    return;
  }
  if (cause->si_code == SI_TIMER && cause->si_value.sival_ptr == &deadline_mark) {
    end_as(Ending::TimedOut, 0);
    raise(SIGKILL);
  }
  const Disposition wanted = belief(number);
  if (wanted.sa_handler == SIG_IGN && !is_real) {
    return;
  }
  if (wanted.sa_handler == SIG_DFL || wanted.sa_handler == SIG_IGN) {
    end_as(Ending::Faulted, number);
    const Disposition fatal{};
    real_sigaction(number, &fatal, nullptr);
    raise(number);
    return;
  }
  faults_may_be_blocked = true;
  if ((wanted.sa_flags & SA_RESETHAND) != 0) {
    belief(number) = {};
  }
  if ((wanted.sa_flags & SA_SIGINFO) != 0) {
    wanted.sa_sigaction(number, cause, context);
  } else {
    wanted.sa_handler(number);
  }
}

/// With the program's own flags and mask, so that its handler runs as it expects.
void stand_in(int number) {
  Disposition own = belief(number);
  own.sa_sigaction = on_fault;
  own.sa_flags = static_cast<int>((own.sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
  real_sigaction(number, &own, nullptr);
}

sighandler_t set_handler(int number, sighandler_t handler, unsigned flags) {
  Disposition wanted{};
  Disposition before{};
  wanted.sa_handler = handler;
  wanted.sa_flags = static_cast<int>(flags);
  return sigaction(number, &wanted, &before) == 0 ? before.sa_handler : SIG_ERR;
}

}  // namespace

void catch_faults(std::uint64_t seconds) {
  for (const int number : {SIGSEGV, SIGBUS}) {
    real_sigaction(number, nullptr, &belief(number));
    stand_in(number);
  }
  is_catching = true;
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, nullptr, &blocked);
  notice_blocking(&blocked);

  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGBUS;
  event.sigev_value.sival_ptr = &deadline_mark;
  const itimerspec when{.it_value = {.tv_sec = static_cast<time_t>(seconds)}};
  if (timer_t timer{}; seconds > 0 && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) {
    timer_settime(timer, 0, &when, nullptr);
  }
}

}  // namespace assay::tracer

using namespace assay::tracer;

#pragma GCC visibility push(default)
extern "C" {

int sigaction(int number, const Disposition* wanted, Disposition* before) noexcept {
  notice_blocking(wanted == nullptr ? nullptr : &wanted->sa_mask);
  if (!is_caught(number)) {
    return real_sigaction(number, wanted, before);
  }
  const Disposition previous = belief(number);
  if (wanted != nullptr) {
    belief(number) = *wanted;
    stand_in(number);
  }
  if (before != nullptr) {
    *before = previous;
  }
  return 0;
}

sighandler_t signal(int number, sighandler_t handler) noexcept {
  static sighandler_t (*next)(int, sighandler_t);
  return is_caught(number) ? set_handler(number, handler, SA_RESTART)
                           : next_function(next, "signal")(number, handler);
}

/// What `signal` means in strict ISO C.
sighandler_t __sysv_signal(int number, sighandler_t handler) noexcept {
  return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

int sigprocmask(int how, const sigset_t* signals, sigset_t* before) noexcept {
  static int (*next)(int, const sigset_t*, sigset_t*);
  notice_blocking(how == SIG_UNBLOCK ? nullptr : signals);
  return next_function(next, "sigprocmask")(how, signals, before);
}

int pthread_sigmask(int how, const sigset_t* signals, sigset_t* before) noexcept {
  static int (*next)(int, const sigset_t*, sigset_t*);
  notice_blocking(how == SIG_UNBLOCK ? nullptr : signals);
  return next_function(next, "pthread_sigmask")(how, signals, before);
}
}
#pragma GCC visibility pop
