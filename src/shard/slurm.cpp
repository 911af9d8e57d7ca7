#include "shard/slurm.h"

#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <random>
#include <set>
#include <thread>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "process/sandbox.h"
#include "process/tool.h"
#include "report/progress.h"

#include "store/store.h"

namespace assay::shard {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr int most_attempts = 3;
/// A shared file system may show a shard's files some time after it has left the queue.
constexpr int empty_answers = 2;
/// The controller is shared, so it is asked less often as a job runs on.
constexpr auto longest_pause = 30s;
/// A controller may restart, and its jobs run on meanwhile.
constexpr auto longest_silence = 10min;

fs::path slurm_program(std::string_view name) {
  const auto tool = process::find_tool(name);
  if (!tool) {
    throw Error("--slurm needs `{}`, which is not on PATH; run it on a cluster's login node", name);
  }
  return tool->program;
}

std::string script_for(const Array& array) {
  std::string command = fmt::format("{} {} {} \"$SLURM_ARRAY_TASK_ID/{}\"",
                                    shell_quoted(fs::read_symlink("/proc/self/exe").native()),
                                    shell_quoted(array.words.front()), task_flag, array.count);
  command += array.cores ? "" : " -j \"${SLURM_CPUS_ON_NODE:-1}\"";
  for (const std::string& word : std::span(array.words).subspan(1)) {
    command += ' ' + shell_quoted(word);
  }
  // Hosts cannot share an SQLite file. They do share downloads, since a node may have no network.
  std::string own_cache;
  if (const auto cache = store::cache_folder()) {
    utsname host{};
    uname(&host);
    own_cache = fmt::format(R"sh(if [ "$(uname -n)" != {0} ]; then
  export XDG_CACHE_HOME={1}/nodes/"$(uname -n)"
  mkdir -p {1}/git "$XDG_CACHE_HOME/assay"
  ln -sn {1}/git "$XDG_CACHE_HOME/assay/git" 2>/dev/null
fi
)sh",
                            shell_quoted(host.nodename), shell_quoted(cache->native()));
  }
  // A shard that was wrongly taken for lost may run twice at once.
  return fmt::format(R"(#!/bin/sh
out=$PWD/$SLURM_ARRAY_TASK_ID
part=$out.$SLURM_JOB_ID
{}cd {} && {} >"$part.printed"
status=$?
[ $status -gt 1 ] || mv "$part.printed" "$out.json"
echo $status >"$part.ended" && mv "$part.ended" "$out.status"
)",
                     own_cache, shell_quoted(fs::current_path().native()), command);
}

/// Filters would hide the array, and `sbatch` hands the rest on.
std::map<std::string, std::string> environment_for_slurm() {
  auto environment = whole_environment();
  std::erase_if(environment, [](const auto& one) {
    return one.first.starts_with("SQUEUE_") || one.first.starts_with("SCANCEL_");
  });
  // Scratch files belong on the node's own disk.
  environment.try_emplace("TMPDIR", "/tmp");
  return environment;
}

class Submission {
 public:
  Submission(const Array& array, const fs::path& shared)
      : array_(array), folder_(shared / name_), progress_("slurm", array.count) {
    for (unsigned index = 1; index <= array.count; ++index) {
      waiting_.insert(index);
    }
  }
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  // Not through `Sandbox`, which starts nothing after Ctrl-C.
  ~Submission() {
    std::vector<std::string> texts{scancel_, "--name=" + name_};
    for (const auto& [name, value] : environment_for_slurm()) {
      texts.push_back(name + '=' + value);
    }
    std::vector<char*> words;
    std::ranges::transform(texts, std::back_inserter(words),
                           [](std::string& one) { return one.data(); });
    words.insert(words.begin() + 2, nullptr);
    words.push_back(nullptr);
    if (pid_t child = 0;
        posix_spawn(&child, words[0], nullptr, nullptr, words.data(), &words[3]) == 0) {
      waitpid(child, nullptr, 0);
    }
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  Run run() {
    fs::create_directories(folder_);
    fs::permissions(folder_, fs::perms::owner_all);
    write_file(folder_ / "shard.sh", script_for(array_));
    for (int attempt = 1; !waiting_.empty(); ++attempt) {
      if (attempt > most_attempts) {
        throw Error("Slurm lost shard {} of {} on each of {} tries{}", *waiting_.begin(),
                    array_.count, most_attempts, log_of(*waiting_.begin()));
      }
      if (attempt > 1) {
        std::cerr << fmt::format("assay: Slurm lost {} ({}); submitting again\n",
                                 count_of(waiting_.size(), "shard"), fmt::join(waiting_, ", "));
      }
      submit();
      await();
    }
    return read_run({&folder_, 1}, std::nullopt);
  }

 private:
  std::string log_of(unsigned index) const {
    constexpr std::size_t longest = 4000;
    const fs::path file = folder_ / fmt::format("{}.log", index);
    if (!fs::exists(file)) {
      return fmt::format(
          "\nIt left no log. If the nodes cannot see {}, name another with --slurm-folder.",
          folder_.parent_path().string());
    }
    const std::string log = read_file(file);
    return fmt::format("\n{}", trim(log.substr(log.size() - std::min(log.size(), longest))));
  }

  process::Outcome ask(const fs::path& program, std::vector<std::string> words) const {
    return process::Sandbox(process::SandboxKind::None)
        .run({.program = program,
              .arguments = std::move(words),
              .environment = environment_for_slurm(),
              .folder = folder_,
              .limits = {.disk = process::no_disk_limit}});
  }

  void submit() const {
    std::vector<std::string> words = array_.sbatch_flags;
    if (array_.cores) {
      words.insert(words.begin(), fmt::format("--cpus-per-task={}", *array_.cores));
    }
    words.insert(words.end(),
                 {"--job-name=" + name_, "--chdir=" + folder_.native(), "--output=%a.log",
                  fmt::format("--array={}", fmt::join(waiting_, ",")), "shard.sh"});
    if (const process::Outcome outcome = ask(sbatch_, std::move(words)); !outcome.succeeded()) {
      throw Error("Slurm did not take the job: {}", trim(outcome.err));
    }
  }

  /// Until each shard is done, or the array has left the queue.
  void await() {
    const Clock::time_point start = Clock::now();
    Clock::time_point asked = start;
    Clock::time_point answered = start;
    for (int empty = 0; empty < empty_answers && !waiting_.empty(); collect()) {
      std::this_thread::sleep_for(100ms);
      throw_if_interrupted();
      const Clock::time_point now = Clock::now();
      if (now - asked < std::min<Clock::duration>(2s + (now - start) / 10, longest_pause)) {
        continue;
      }
      const process::Outcome queue =
          ask(squeue_, {"--noheader", "--all", "--format=%F %r", "--name=" + name_});
      asked = Clock::now();
      if (queue.succeeded()) {
        answered = asked;
        empty = trim(queue.out).empty() ? empty + 1 : 0;
        tell_reasons(queue.out);
      } else if (asked - answered > longest_silence) {
        throw Error("Slurm has stopped answering: {}", trim(queue.err));
      }
    }
  }

  void tell_reasons(std::string_view queue) {
    for (const std::string_view line : split_lines(queue)) {
      if (!line.ends_with(" None") && told_.emplace(line).second) {
        const std::size_t gap = std::min(line.find(' '), line.size());
        std::cerr << fmt::format("assay: Slurm's job {} is waiting:{}\n", line.substr(0, gap),
                                 line.substr(gap));
      }
    }
  }

  void collect() {
    // One listing costs a shared file system less than a look-up for each shard.
    const std::vector<fs::path> files{fs::directory_iterator(folder_), fs::directory_iterator()};
    for (const fs::path& file : files) {
      if (file.extension() != ".status") {
        continue;
      }
      const auto index = static_cast<unsigned>(parse_integer(file.stem().native()).value_or(0));
      const std::string status(trim(read_file(file)));
      fs::remove(file);
      if (status == "2") {
        throw Error("shard {} of {} could not do the job{}", index, array_.count, log_of(index));
      }
      if ((status == "0" || status == "1") && waiting_.erase(index) > 0) {
        progress_.advance();
      }
    }
  }

  const Array& array_;
  fs::path sbatch_ = slurm_program("sbatch");
  fs::path squeue_ = slurm_program("squeue");
  fs::path scancel_ = slurm_program("scancel");
  /// Known before a job id is, so that Ctrl-C at any moment can cancel.
  std::string name_ = fmt::format("assay-{}-{:08x}", getpid(), std::random_device()());
  fs::path folder_;
  std::set<unsigned> waiting_;
  std::set<std::string> told_;
  report::Progress progress_;
};

}  // namespace

Run run_on_slurm(const Array& array, const fs::path& shared) {
  return Submission(array, shared).run();
}

}  // namespace assay::shard
