#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/file.h>
#include <sys/socket.h>

#include <csignal>

#include "base/error.h"
#include "base/text.h"
#include "process/session.h"
#include "support/each_sandbox.h"

namespace assay::test {
namespace {

using process::Ending;
using process::mebibyte;
using process::Outcome;

/// On the loopback address, at a port that the system picks.
class Listener {
 public:
  Listener() {
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    socklen_t size = sizeof address_;
    if (!socket_ || bind(socket_.get(), address, size) != 0 || listen(socket_.get(), 4) != 0 ||
        getsockname(socket_.get(), address, &size) != 0) {
      throw Error("cannot listen: {}", system_error_text());
    }
  }

  int port() const { return ntohs(address_.sin_port); }
  bool was_called() const { return !!Descriptor(accept(socket_.get(), nullptr, nullptr)); }

 private:
  Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

class Confined : public EachSandbox {
 protected:
  process::Command command(const std::string& script) const {
    return {.program = "/bin/bash",
            .arguments = {"-c", script},
            .environment = {{"OUTSIDE", outside.path()}},
            .folder = scratch.path(),
            .readable = readable,
            .limits = limits};
  }
  Outcome run(const std::string& script) { return sandbox.run(command(script)); }

  /// A process that holds the lock for as long as it lives, in a session of its own if it may.
  static constexpr std::string_view detach =
      "exec 9>lock; flock 9; stay=': >started; exec sleep 1000'\n"
      "( (setsid bash -c \"$stay\" || bash -c \"$stay\") >/dev/null 2>&1 & )\n"
      "until [[ -e started ]]; do sleep 0.01; done; exec 9>&-; flock -n lock true || echo held\n";

  bool lock_is_free() const {
    const Descriptor lock(open((scratch.path() / "lock").c_str(), O_RDONLY | O_CLOEXEC));
    return lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0;
  }

  process::Sandbox sandbox{GetParam()};
  process::Scratch scratch;
  process::Scratch outside;
  std::vector<fs::path> readable;
  process::Limits limits{.time = process::Seconds(60)};
};

TEST_P(Confined, GivesStreamsStatusAndFiles) {
  write_file(outside.path() / "input", "in");
  process::Command job = command("cat; echo err >&2; echo made >file; exit 3");
  job.input = outside.path() / "input";
  const Outcome outcome = sandbox.run(job);
  EXPECT_EQ(describe(outcome, limits), "exited with status 3");
  EXPECT_EQ(outcome.out, "in");
  EXPECT_EQ(outcome.err, "err\n");
  EXPECT_EQ(read_file(scratch.path() / "file"), "made\n");
}

TEST_P(Confined, ACrashIsNoExit) {
  const Outcome outcome = run("ulimit -s 256; deep() { deep; }; deep");
  EXPECT_EQ(outcome.ending, Ending::Signalled);
  EXPECT_EQ(outcome.code, SIGSEGV);
}

TEST_P(Confined, Status129IsNoHangUp) {
  EXPECT_EQ(describe(run("exit 129"), limits), "exited with status 129");
}

TEST_P(Confined, AProgramThatCannotStartIsAnError) {
  EXPECT_THROW(sandbox.run({.program = outside.path() / "absent", .folder = scratch.path()}),
               Error);
}

TEST_P(Confined, InheritsNoEnvironment) {
  EXPECT_THAT(split(run("compgen -e").out),
              ::testing::IsSubsetOf(
                  {"HOME", "LC_ALL", "OLDPWD", "OUTSIDE", "PATH", "PWD", "SHLVL", "TMPDIR"}));
}

TEST_P(Confined, CannotReachAListener) {
  const Listener listener;
  const std::string call = fmt::format("exec 3<>/dev/tcp/127.0.0.1/{}", listener.port());
  EXPECT_EQ(describe(run(call), limits), "exited with status 1");
  EXPECT_FALSE(listener.was_called());
  EXPECT_TRUE(process::Sandbox(process::SandboxKind::None).run(command(call)).succeeded());
  EXPECT_TRUE(listener.was_called());
}

TEST_P(Confined, ReadsOnlyWhatItIsShown) {
  write_file(outside.path() / "file", "private");
  for (const char* script :
       {R"(cat "$OUTSIDE/file")", R"(ls "$OUTSIDE")", R"(ln -s "$OUTSIDE/file" soft; cat soft)",
        R"(ln "$OUTSIDE/file" hard; cat hard)"}) {
    const Outcome outcome = run(script);
    EXPECT_FALSE(outcome.succeeded()) << script;
    EXPECT_EQ(outcome.out, "") << script;
  }
  readable = {outside.path()};
  EXPECT_EQ(run(R"(cat "$OUTSIDE/file")").out, "private");
}

TEST_P(Confined, ChangesNothingOutsideItsFolder) {
  const fs::path file = outside.path() / "file";
  write_file(file, "mine");
  const auto permissions = fs::status(file).permissions();
  const auto written = fs::last_write_time(file);
  for (const bool shown : {false, true}) {
    readable.assign(shown ? 1 : 0, outside.path());
    for (const char* script : {R"(echo x >>"$OUTSIDE/file")", R"(truncate -s 0 "$OUTSIDE/file")",
                               R"(rm "$OUTSIDE/file")", R"(mv "$OUTSIDE/file" .)",
                               R"(: >"$OUTSIDE/new")", R"(mkdir "$OUTSIDE/new")"}) {
      EXPECT_FALSE(run(script).succeeded()) << script;
    }
    run(R"(chmod 777 "$OUTSIDE/file"; touch -d 2001-01-01 "$OUTSIDE/file")");
  }
  EXPECT_EQ(read_file(file), "mine");
  EXPECT_EQ(fs::status(file).permissions(), permissions);
  EXPECT_TRUE(fs::last_write_time(file) == written);
  EXPECT_FALSE(fs::exists(outside.path() / "new"));
}

TEST_P(Confined, ALinkThatItLeavesIsNotTaken) {
  write_file(outside.path() / "file", "private");
  run(R"(ln -s "$OUTSIDE/file" link; ln -s "$OUTSIDE" folder; echo made >plain)");
  const fs::path taken = outside.path() / "taken";
  EXPECT_FALSE(process::take_file(scratch.path() / "link", taken));
  EXPECT_FALSE(process::take_file(scratch.path() / "folder/file", taken));
  EXPECT_TRUE(process::take_file(scratch.path() / "plain", taken));
  EXPECT_EQ(read_file(taken), "made\n");
}

TEST_P(Confined, ItsFolderIsEmptiedWhateverItLeaves) {
  write_file(outside.path() / "file", "mine");
  run(R"(mkdir -p a/b; : >a/b/c; ln -s "$OUTSIDE" a/link; ln -s "$OUTSIDE" link; chmod 0 a/b a .)");
  scratch.clear();
  EXPECT_TRUE(fs::is_empty(scratch.path()));
  EXPECT_EQ(read_file(outside.path() / "file"), "mine");
}

TEST_P(Confined, StopsAtTheTimeLimit) {
  limits.time = process::Seconds(0.2);
  EXPECT_EQ(describe(run("trap '' TERM; exec >&- 2>&-; sleep 1000"), limits),
            "timed out: it was stopped at the time limit of 0.2 s");
}

TEST_P(Confined, StopsAtTheMemoryLimitOfAllItsProcesses) {
  limits.memory = 32 * mebibyte;
  const std::string hold = "dd if=/dev/zero bs=12M count=1 | sleep";
  EXPECT_TRUE(run(hold + " 0.2").succeeded());
  EXPECT_EQ(describe(run(fmt::format("for n in 1 2 3 4; do ({} 1000 &); done; sleep 1000", hold)),
                     limits),
            "was stopped at the memory limit of 32 MiB");
}

TEST_P(Confined, StopsAtTheOutputLimit) {
  limits.output = mebibyte;
  EXPECT_EQ(run("head -c 1M /dev/zero").out.size(), mebibyte);
  for (const char* script :
       {"yes", "yes >&2", "head -c 600K /dev/zero; head -c 600K /dev/zero >&2"}) {
    const Outcome outcome = run(script);
    EXPECT_EQ(describe(outcome, limits), "was stopped at the output limit of 1 MiB") << script;
    EXPECT_LT(outcome.out.size() + outcome.err.size(), 2 * mebibyte);
  }
}

TEST_P(Confined, StopsAtTheDiskLimit) {
  limits.disk = mebibyte;
  for (const char* script : {"exec head -c 2M /dev/zero >big",
                             "for n in 1 2 3; do head -c 600K /dev/zero >$n; done; sleep 1000"}) {
    scratch.clear();
    EXPECT_EQ(describe(run(script), limits), "was stopped at the disk limit of 1 MiB") << script;
  }
}

TEST_P(Confined, StopsAtTheProcessLimit) {
  limits.processes = 8;
  EXPECT_EQ(describe(run("for n in {1..12}; do (sleep 1000 &); done; sleep 1000"), limits),
            "was stopped at the limit of 8 processes");
}

TEST_P(Confined, ADetachedGrandchildEndsWithTheRun) {
  const Outcome outcome = run(std::string(detach));
  EXPECT_EQ(outcome.out, "held\n") << outcome.err;
  EXPECT_TRUE(lock_is_free());
}

TEST_P(Confined, ADetachedGrandchildEndsAtALimit) {
  limits.output = mebibyte;
  EXPECT_THAT(run(fmt::format("{}yes >&2", detach)).out, "held\n");
  EXPECT_TRUE(lock_is_free());
}

TEST_P(Confined, ASessionAnswersUntilItEnds) {
  process::Session session(sandbox, command(R"(read -r a; echo "<$a>"; read -r a)"));
  EXPECT_EQ(session.ask("one", limits).out, "<one>");
  ASSERT_TRUE(session.alive());
  EXPECT_FALSE(session.ask("two", limits).succeeded());
  EXPECT_FALSE(session.alive());
}

INSTANTIATE_TEST_SUITE_P(In, Confined, EachSandbox::kinds(), EachSandbox::name);

}  // namespace
}  // namespace assay::test
