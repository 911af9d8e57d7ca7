// posix_spawn can neither set limits nor enter Landlock, so this does what it does inside: clone
// with shared memory, make plain system calls, and exec.
#include "process/launch.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/close_range.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "process/guardian.h"

// ThreadSanitizer takes every `clone` for a fork. It does not watch glibc's other name for it.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" decltype(clone) __clone;

namespace assay::process {
namespace {

const Guardian& guardian() {
  static const Guardian only;
  return only;
}

struct Birth {
  const Guardian& guardian;
  const Launch& plan;
  const std::array<int, 3>& streams;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  const char* failed_step = nullptr;
  int failure = 0;
};

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) {
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

bool lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  return setrlimit(resource, &limit) == 0;
}

bool confine(const Launch& plan) {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
  std::array<__user_cap_data_struct, 2> none{};
  const sock_fprog program{.len = static_cast<unsigned short>(plan.filter.size()),
                           .filter = const_cast<sock_filter*>(plan.filter.data())};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_capset, &header, none.data()) == 0 &&
         syscall(SYS_landlock_restrict_self, plan.ruleset.get(), 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

[[gnu::no_sanitize("address", "thread")]] int become_program(void* data) {
  Birth& birth = *static_cast<Birth*>(data);
  const auto require = [&](bool done, const char* step) {
    if (!done) {
      birth.failure = errno;
      birth.failed_step = step;
      syscall(SYS_exit, 1);
    }
  };
  require(setsid() >= 0, "setsid");
  birth.guardian.watch(getpid());
  // As a subreaper it keeps its orphans in the tree whose memory is watched.
  require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "prctl");
  for (int stream = 0; stream < 3; ++stream) {
    require(dup2(birth.streams[stream], stream) >= 0, "dup2");
  }
  syscall(SYS_close_range, 3, ~0U, CLOSE_RANGE_CLOEXEC);
  require(chdir(birth.plan.folder.c_str()) == 0, "chdir");
  require(lower_limit(RLIMIT_CORE, 0) && lower_limit(RLIMIT_FSIZE, birth.plan.limits.disk),
          "setrlimit");
  require(!birth.plan.ruleset || confine(birth.plan), "entering the sandbox");
  signal(SIGPIPE, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execve(birth.arguments[0], birth.arguments.data(), birth.environment.data());
  require(false, "exec");
  return 1;
}

/// The kernel's parent-death signal comes when the starting *thread* ends. All children are
/// therefore started by one thread that lives as long as the process.
class Parent {
 public:
  Parent() : thread_([this](const std::stop_token& stop) { serve(stop); }) {
    // Lets us wait for the last member of a killed group, however it was orphaned.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  }

  pid_t start(Birth& birth) {
    std::packaged_task<pid_t()> task([&] {
      const pid_t pid = __clone(become_program, stack_.data() + stack_.size(),
                                CLONE_VM | CLONE_VFORK | SIGCHLD, &birth);
      if (pid < 0) {
        throw Error("cannot start a process: {}", system_error_text());
      }
      return pid;
    });
    std::future<pid_t> started = task.get_future();
    {
      const std::scoped_lock lock(mutex_);
      tasks_.push_back(std::move(task));
    }
    arrived_.notify_one();
    return started.get();
  }

 private:
  void serve(const std::stop_token& stop) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    std::unique_lock lock(mutex_);
    while (arrived_.wait(lock, stop, [&] { return !tasks_.empty(); })) {
      tasks_.front()();
      tasks_.pop_front();
    }
  }

  alignas(16) std::array<char, std::size_t{1} << 16> stack_{};
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::deque<std::packaged_task<pid_t()>> tasks_;
  std::jthread thread_;
};

}  // namespace

pid_t launch(const Launch& plan, const std::array<int, 3>& streams) {
  static Parent parent;
  Birth birth{guardian(), plan, streams, pointers_to(plan.arguments),
              pointers_to(plan.environment)};
  const pid_t pid = parent.start(birth);
  if (birth.failed_step != nullptr) {
    forget_session(pid);
    waitpid(pid, nullptr, 0);
    errno = birth.failure;
    throw Error("cannot start {}: {} failed: {}", plan.arguments[0], birth.failed_step,
                system_error_text());
  }
  return pid;
}

void forget_session(pid_t leader) { guardian().forget(leader); }

}  // namespace assay::process
