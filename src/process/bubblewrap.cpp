#include <system_error>

#include "base/error.h"
#include "process/confinement.h"
#include "process/tool.h"

namespace assay::process {

void confine_with_bubblewrap(Launch& plan, std::span<const fs::path> readable,
                             const fs::path& temporary) {
  static const std::optional<Tool> bwrap = find_tool("bwrap");
  if (!bwrap) {
    throw Error("bwrap is not installed (apt-get install bubblewrap)");
  }
  // No --new-session: the launch has made one, and the group kill must reach bwrap's inner process.
  std::vector<std::string> words{bwrap->program,
                                 "--unshare-all",
                                 "--unshare-user",
                                 "--disable-userns",
                                 "--cap-drop",
                                 "ALL",
                                 "--die-with-parent",
                                 "--proc",
                                 "/proc",
                                 "--dev",
                                 "/dev"};
  if (!temporary.empty()) {
    words.insert(words.end(), {"--bind", temporary, "/tmp"});
  }
  for (const fs::path& path : readable) {
    std::error_code unreadable;
    if (path.parent_path() == "/" && fs::is_symlink(path, unreadable)) {
      words.insert(words.end(), {"--symlink", fs::read_symlink(path), path});
    } else {
      words.insert(words.end(), {"--ro-bind", path, path});
    }
  }
  // A write elsewhere should fail, and be reported, rather than vanish in a private tmpfs. Much of
  // /proc/sys would be writable by root even with no capabilities.
  words.insert(words.end(),
               {"--bind", plan.folder, plan.folder, "--remount-ro", "/", "--remount-ro", "/dev",
                "--remount-ro", "/proc", "--chdir", plan.folder, "--"});
  plan.arguments.insert(plan.arguments.begin(), words.begin(), words.end());
  plan.wrapped = true;
}

}  // namespace assay::process
