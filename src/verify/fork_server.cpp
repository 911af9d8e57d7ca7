#include "verify/fork_server.h"

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "process/disk.h"
#include "process/overhearing.h"

namespace assay::verify {
namespace {

std::string encode(const std::vector<std::string>& fields) {
  std::string line;
  for (const std::string& field : fields) {
    for (const char c : field) {
      line += c == '\\' ? "\\\\" : c == '\t' ? "\\t" : c == '\n' ? "\\n" : std::string(1, c);
    }
    line += &field == &fields.back() ? "" : "\t";
  }
  return line;
}

}  // namespace

ForkServer::ForkServer(process::Sandbox& sandbox, const MakeCommand& make)
    : session_(sandbox, make(scratch_.path())) {}

process::Outcome ForkServer::run(const std::vector<std::string>& request,
                                 const process::Limits& limits) {
  process::Outcome outcome = session_.ask(encode(request), limits);
  process::Overhearing::tell(outcome.err, "", std::nullopt);
  if (!session_.alive()) {
    require_disk_had_room(outcome);
    return outcome;
  }
  const std::string answer = std::exchange(outcome.out, {});
  const auto words = split(answer);
  const auto code = parse_integer(words.size() >= 2 ? words[1] : "");
  if (words.size() != 2 || !code) {
    session_.close();
  }
  if (!code) {
    throw Error("a prover's server gave an answer that makes no sense: {}", shorten(answer, 200));
  }
  outcome.code = static_cast<int>(*code);
  if (words[0] != "exit") {
    outcome.ending = *code == SIGXFSZ ? process::Ending::TooMuchDisk : process::Ending::Signalled;
  }
  require_disk_had_room(outcome);
  return outcome;
}

ForkServerPool::Lease ForkServerPool::lease(const std::string& key,
                                            const ForkServer::MakeCommand& make) {
  std::unique_ptr<ForkServer> server;
  {
    const std::scoped_lock lock(mutex_);
    const auto found =
        std::ranges::find(idle_, key, [](const auto& one) -> auto& { return one.first; });
    if (found != idle_.end()) {
      server = std::move(found->second);
      idle_.erase(found);
    }
  }
  if (!server) {
    server = std::make_unique<ForkServer>(sandbox_, make);
  }
  return {server.release(),
          [this, key](ForkServer* used) { give_back(key, std::unique_ptr<ForkServer>(used)); }};
}

void ForkServerPool::give_back(const std::string& key,
                               std::unique_ptr<ForkServer> server) noexcept {
  if (!server->session_.alive()) {
    return;
  }
  try {
    server->scratch_.clear();
  } catch (const std::exception&) {
    return;  // A server whose folder is not clean is not used again.
  }
  std::unique_ptr<ForkServer> evicted;
  const std::scoped_lock lock(mutex_);
  idle_.emplace_back(key, std::move(server));
  if (idle_.size() > capacity_) {
    evicted = std::move(idle_.front().second);
    idle_.erase(idle_.begin());
  }
}

}  // namespace assay::verify
