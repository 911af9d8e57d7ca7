// The server's side of a worker. The other side is worker.cpp.
#pragma once

#include <memory>
#include <mutex>
#include <thread>

#include "process/scratch.h"
#include "process/session.h"
#include "server/job.h"
#include "settings/settings.h"

namespace assay::server {

/// For one thread, except `cancel`.
class WorkerProcess {
 public:
  /// Throws if it cannot start, as when no sandbox works.
  explicit WorkerProcess(settings::Settings settings);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// A JSON document, whatever befalls the worker.
  std::string answer(const Job& job);
  /// Makes `answer` return soon. `recover` must follow, before the next job.
  void cancel();
  /// Replaces a worker that was cancelled.
  void recover();

 private:
  void start();
  void end();
  bool is_cancelled();
  std::string ask(const Job& job);

  settings::Settings settings_;
  process::Sandbox unconfined_{process::SandboxKind::None};
  /// Holds the worker's own scratch, which so goes even if the worker is killed.
  process::Scratch scratch_;
  std::unique_ptr<process::Session> session_;
  std::mutex mutex_;
  Descriptor handle_;
  bool is_cancelled_ = false;
  std::jthread executioner_;
};

}  // namespace assay::server
