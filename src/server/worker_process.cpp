#include "server/worker_process.h"

#include <sys/prctl.h>
#include <unistd.h>

#include "base/text.h"
#include "process/child.h"
#include "server/answer.h"
#include "server/worker.h"
#include "verify/options.h"

namespace assay::server {
namespace {

/// A worker keeps each prover within its limits. These only stop a worker that is itself stuck.
process::Limits outer_limits(const process::Limits& inner, double seconds) {
  constexpr double steps_in_a_job = 4;
  constexpr double seconds_to_build_helpers = 120;
  return {.time = process::Seconds(steps_in_a_job * seconds + seconds_to_build_helpers),
          .memory = 2 * inner.memory + 2048 * process::mebibyte,
          .output = 64 * process::mebibyte,
          .disk = process::no_disk_limit,
          .processes = 4 * inner.processes};
}

}  // namespace

WorkerProcess::WorkerProcess(settings::Settings settings) : settings_(std::move(settings)) {
  start();
}

WorkerProcess::~WorkerProcess() { end(); }

void WorkerProcess::start() {
  scratch_.clear();
  process::Command command{.program = "/proc/self/exe",
                           .arguments = worker_arguments(settings_),
                           .environment = whole_environment(),
                           .folder = scratch_.path(),
                           .limits = {.disk = process::no_disk_limit}};
  command.environment["TMPDIR"] = scratch_.path();
  command.environment.erase("ASSAY_TOKEN");
  session_ = std::make_unique<process::Session>(unconfined_, command);
  // What a killed worker leaves goes to init, since nothing here would wait for it.
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  const process::Outcome greeting = session_->ask("", {});
  const auto pid = session_->alive() ? parse_integer(greeting.out) : std::nullopt;
  if (!pid) {
    session_.reset();
    throw Error("a worker {}\n{}", describe(greeting, {}), trim(greeting.err));
  }
  const std::scoped_lock lock(mutex_);
  handle_ = process::handle_of(static_cast<pid_t>(*pid));
}

void WorkerProcess::cancel() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_cancelled_, true)) {
    return;
  }
  // On SIGTERM a worker stops its provers and all that they started.
  executioner_ = std::jthread([worker = Descriptor(dup(handle_.get()))] { process::stop(worker); });
}

bool WorkerProcess::is_cancelled() {
  const std::scoped_lock lock(mutex_);
  return is_cancelled_;
}

void WorkerProcess::end() {
  cancel();
  executioner_.join();
  session_.reset();
  const std::scoped_lock lock(mutex_);
  handle_ = Descriptor();
  is_cancelled_ = false;
}

void WorkerProcess::recover() {
  if (is_cancelled()) {
    end();
  }
}

std::string WorkerProcess::ask(const Job& job) {
  if (!session_ || !session_->alive()) {
    start();
  }
  if (is_cancelled()) {
    throw Error("the request was cancelled");
  }
  const process::Limits limits = outer_limits(verify::options_from(settings_).limits, job.seconds);
  process::Outcome outcome = session_->ask(to_line(job), limits);
  if (session_->alive()) {
    return std::move(outcome.out);
  }
  const std::string cause = "the worker " + describe(outcome, limits);
  if (outcome.exited() || outcome.ending == process::Ending::Signalled) {
    throw Error("{}", cause);
  }
  return answer_without_prover(job, verify::Verdict::Unknown, "limit", cause);
}

std::string WorkerProcess::answer(const Job& job) {
  // The worker may have been killed while it was idle, through no fault of this job.
  for (int attempt = 0;; ++attempt) {
    try {
      return ask(job);
    } catch (const std::exception& error) {
      if (attempt > 0 || is_cancelled()) {
        return answer_without_prover(job, verify::Verdict::Unknown, "cannot-run", error.what());
      }
    }
  }
}

}  // namespace assay::server
