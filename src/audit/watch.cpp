// It polls, since inotify hears nothing of a folder that a container or a network shares.
#include "audit/watch.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <thread>
#include <tuple>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/survey.h"

namespace assay::audit {
namespace {

using Clock = std::chrono::steady_clock;
/// The time of the last change, which unlike that of the last write cannot be kept or set back.
using Snapshot = std::map<fs::path, std::tuple<time_t, long, off_t>>;

constexpr std::chrono::milliseconds least_pause{100};
/// So that watching a large tree takes a small share of a core.
constexpr int pause_for_each_look = 10;

class Watcher {
 public:
  explicit Watcher(const Watched& watched) : watched_(watched) {}

  Snapshot look() {
    const Clock::time_point start = Clock::now();
    Snapshot snapshot;
    for (const std::vector<fs::path>& some : {files(), watched_.inputs}) {
      for (const fs::path& file : some) {
        struct stat status{};
        stat(file.c_str(), &status);
        snapshot[file] = {status.st_ctim.tv_sec, status.st_ctim.tv_nsec, status.st_size};
      }
    }
    pause_ = std::max<Clock::duration>(least_pause, pause_for_each_look * (Clock::now() - start));
    return snapshot;
  }

  Snapshot look_later() {
    for (const Clock::time_point end = Clock::now() + pause_; Clock::now() < end;) {
      std::this_thread::sleep_for(least_pause / 2);
      throw_if_interrupted();
    }
    return look();
  }

 private:
  std::vector<fs::path> files() const {
    const auto is_input = [&](const fs::path& file) {
      const std::string name = file.filename();
      // Editors keep their own files beside those that are open, and output may go to a log.
      return std::ranges::count(watched_.outputs, file) == 0 && !name.starts_with('.') &&
             !name.starts_with('#') && !name.ends_with('~') && !is_own_stream(file);
    };
    try {
      return fs::is_directory(watched_.path)
                 ? survey_folder(watched_.path, is_input, watched_.excluded()).files
                 : std::vector{watched_.path};
    } catch (const std::exception&) {
      return {};  // A folder went while it was being read, or the settings are faulty.
    }
  }

  bool is_own_stream(const fs::path& file) const { return file == out_ || file == err_; }

  static fs::path target_of(const char* stream) {
    std::error_code closed;
    return fs::read_symlink(stream, closed);
  }

  const Watched& watched_;
  fs::path out_ = target_of("/proc/self/fd/1");
  fs::path err_ = target_of("/proc/self/fd/2");
  Clock::duration pause_ = least_pause;
};

}  // namespace

void watch(const Watched& watched, const std::function<void()>& run) {
  Watcher watcher(watched);
  for (Snapshot audited = watcher.look();;) {
    run();
    Snapshot now = watcher.look();
    while (now == audited) {
      now = watcher.look_later();
    }
    // Until the editor, or git, has written all that it will.
    while (now != audited) {
      audited = std::exchange(now, watcher.look_later());
    }
  }
}

}  // namespace assay::audit
