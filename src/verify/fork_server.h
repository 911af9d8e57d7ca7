// Provers spend most of a small file's time loading imports. A fork server loads them once and
// forks for each file. The program's side of this is runtime/common/fork_server.c.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "process/scratch.h"
#include "process/session.h"

namespace assay::verify {

/// One server, with the only folder that it can write. It does one job at a time, and its folder
/// is emptied between jobs, so no file can touch another's artefacts.
class ForkServer {
 public:
  using MakeCommand = std::function<process::Command(const fs::path& folder)>;

  ForkServer(process::Sandbox& sandbox, const MakeCommand& make);

  const fs::path& folder() const { return scratch_.path(); }
  /// If not, the last outcome may be the server's own rather than a job's.
  bool alive() const { return session_.alive(); }

  /// Sends the fields of one request. The outcome is that of the forked job, with all that it
  /// printed in `err`. Nothing that the job started is still running.
  process::Outcome run(const std::vector<std::string>& request, const process::Limits& limits);

 private:
  friend class ForkServerPool;
  process::Scratch scratch_;
  process::Session session_;
};

/// Keeps servers warm between jobs. A key names what a server has loaded.
class ForkServerPool {
 public:
  using Lease = std::unique_ptr<ForkServer, std::function<void(ForkServer*)>>;

  /// At most `capacity` stay idle; the longest unused goes first.
  ForkServerPool(process::Sandbox& sandbox, std::size_t capacity)
      : sandbox_(sandbox), capacity_(capacity) {}

  /// An idle server with this key, or else a new one. It returns when the lease ends.
  Lease lease(const std::string& key, const ForkServer::MakeCommand& make);

 private:
  void give_back(const std::string& key, std::unique_ptr<ForkServer> server) noexcept;

  process::Sandbox& sandbox_;
  std::size_t capacity_;
  std::mutex mutex_;
  std::vector<std::pair<std::string, std::unique_ptr<ForkServer>>> idle_;
};

}  // namespace assay::verify
