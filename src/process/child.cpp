#include "process/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "base/error.h"
#include "base/interrupt.h"
#include "process/usage.h"

namespace assay::process {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds tick_length{40};
constexpr unsigned ticks_between_disk_checks = 10;
constexpr int signal_offset = 128;

struct Pipe {
  Descriptor read;
  Descriptor write;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Error("cannot make a pipe: {}", system_error_text());
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor without_blocking(Descriptor end) {
  fcntl(end.get(), F_SETFL, O_NONBLOCK);
  return end;
}

/// Reads what is there now, stopping just past `most`, and closes the pipe at its end.
void drain(Descriptor& pipe, std::string& into, std::uint64_t most) {
  std::array<char, std::size_t{1} << 16> buffer;
  while (pipe && into.size() <= most) {
    const ssize_t size = read(pipe.get(), buffer.data(), buffer.size());
    if (size < 0) {
      return;
    }
    if (size == 0) {
      pipe = Descriptor();
    }
    into.append(buffer.data(), static_cast<std::size_t>(size));
  }
}

bool floods(const Outcome& outcome, const Limits& limits) {
  return outcome.out.size() + outcome.err.size() > limits.output;
}

/// Gives those that had left the group, as `timeout` does where there is no sandbox. Parents come
/// first.
std::vector<pid_t> kill_tree(pid_t leader) {
  constexpr std::size_t most_processes = 1 << 16;
  kill(-leader, SIGSTOP);
  std::vector<pid_t> deserters = family_of(leader, most_processes);
  std::erase_if(deserters,
                [&](pid_t one) { return getpgid(one) == leader || kill(one, SIGKILL) != 0; });
  kill(-leader, SIGKILL);
  return deserters;
}

}  // namespace

Descriptor handle_of(pid_t pid) {
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
}

void stop(const Descriptor& handle) {
  constexpr int milliseconds_to_unwind = 2000;
  const auto send = [&](int signal) {
    return syscall(SYS_pidfd_send_signal, handle.get(), signal, nullptr, 0) == 0;
  };
  pollfd ended{handle.get(), POLLIN, 0};
  if (send(SIGTERM) && poll(&ended, 1, milliseconds_to_unwind) <= 0) {
    send(SIGKILL);
  }
}

Child::Child(const Launch& plan, const std::optional<fs::path>& input)
    : folder_(plan.folder), wrapped_(plan.wrapped) {
  Pipe in;
  if (input) {
    in.read = Descriptor(open(input->c_str(), O_RDONLY | O_CLOEXEC));
    if (!in.read) {
      throw Error("cannot read {}: {}", input->string(), system_error_text());
    }
  } else {
    // A program that dies before it reads must not take assay with it.
    signal(SIGPIPE, SIG_IGN);
    in = make_pipe();
    in_ = without_blocking(std::move(in.write));
  }
  Pipe out = make_pipe();
  Pipe err = make_pipe();
  out_ = without_blocking(std::move(out.read));
  err_ = without_blocking(std::move(err.read));
  pid_ = launch(plan, {in.read.get(), out.write.get(), err.write.get()});
  ended_ = handle_of(pid_);
  if (!ended_) {
    const std::string cause = system_error_text();
    finish();
    throw Error("cannot watch a process: {}", cause);
  }
}

Child::~Child() {
  if (running()) {
    finish();
  }
}

int Child::finish() {
  const pid_t leader = std::exchange(pid_, 0);
  const std::vector<pid_t> deserters = kill_tree(leader);
  forget_session(leader);
  int leader_status = 0;
  while (true) {
    int status = 0;
    rusage used{};
    const pid_t member = wait4(-leader, &status, __WALL, &used);
    MemoryMeter::note_ended(used.ru_maxrss);
    if (member == leader) {
      leader_status = status;
    } else if (member < 0 && errno != EINTR) {
      break;
    }
  }
  for (const pid_t deserter : deserters) {
    waitpid(deserter, nullptr, __WALL);
  }
  return leader_status;
}

void Child::stop() {
  if (running()) {
    process::stop(ended_);
    finish();
  }
}

void Child::deliver() {
  const ssize_t written = write(in_.get(), unsent_.data(), unsent_.size());
  if (written >= 0) {
    unsent_.erase(0, static_cast<std::size_t>(written));
  } else if (errno == EPIPE) {
    unsent_.clear();
  }
}

std::optional<Ending> Child::overrun(const Limits& limits, unsigned tick) const {
  const Usage usage = measure_tree(pid_, limits.processes);
  MemoryMeter::note(usage.memory);
  if (usage.processes > limits.processes) {
    return Ending::TooManyProcesses;
  }
  if (usage.memory > limits.memory) {
    return Ending::OutOfMemory;
  }
  if (tick % ticks_between_disk_checks == 0 && measure_folder(folder_) > limits.disk) {
    return Ending::TooMuchDisk;
  }
  return std::nullopt;
}

void Child::record_end(Outcome& outcome, const Limits& limits) {
  const int status = finish();
  drain(out_, outcome.out, limits.output);
  drain(err_, outcome.err, limits.output);
  outcome.ending = WIFEXITED(status) ? Ending::Exited : Ending::Signalled;
  outcome.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  // With no terminal there is no hang-up, so 129 is the program's own status, as for a bug in Coq.
  if (wrapped_ && outcome.exited() && outcome.code > signal_offset + SIGHUP &&
      outcome.code < signal_offset + NSIG) {
    outcome.ending = Ending::Signalled;
    outcome.code -= signal_offset;
  }
  if (outcome.ending == Ending::Signalled && outcome.code == SIGXFSZ) {
    outcome.ending = Ending::TooMuchDisk;
  }
  if (floods(outcome, limits)) {
    outcome.ending = Ending::TooMuchOutput;
  }
}

Outcome Child::wait(Until until, const Limits& limits) {
  const Clock::time_point start = Clock::now();
  Outcome outcome;
  unsigned tick = 0;
  while (running()) {
    std::array<pollfd, 4> watched{{{ended_.get(), POLLIN, 0},
                                   {out_.get(), POLLIN, 0},
                                   {err_.get(), POLLIN, 0},
                                   {unsent_.empty() ? -1 : in_.get(), POLLOUT, 0}}};
    poll(watched.data(), watched.size(), tick_length.count());
    throw_if_interrupted();
    if (watched[3].revents != 0) {
      deliver();
    }
    const std::size_t seen = outcome.out.size();
    drain(out_, outcome.out, limits.output);
    drain(err_, outcome.err, limits.output);
    outcome.elapsed = Clock::now() - start;

    std::optional<Ending> stopped;
    if (floods(outcome, limits)) {
      stopped = Ending::TooMuchOutput;
    } else if (watched[0].revents != 0) {
      record_end(outcome, limits);
    } else if (until == Until::Moment ||
               (until == Until::Line && outcome.out.find('\n', seen) != std::string::npos)) {
      break;
    } else if (outcome.elapsed >= limits.time) {
      stopped = Ending::TimedOut;
    } else if (outcome.elapsed >= (tick + 1) * tick_length) {
      stopped = overrun(limits, ++tick);
    }
    if (stopped) {
      finish();
      outcome.ending = *stopped;
    }
  }
  return outcome;
}

}  // namespace assay::process
