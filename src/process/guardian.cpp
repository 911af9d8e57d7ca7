#include "process/guardian.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/error.h"

namespace assay::process {
namespace {

/// A session may hold other groups than its leader's, such as that of `timeout`.
constexpr const char* script = R"sh(
left=' '
while read -r sign one; do
  case $sign$left in
    +*) left="$left$one " ;;
    *" $one "*) left="${left%% $one *} ${left#* $one }" ;;
  esac
done
[ "$left" = ' ' ] && exit
for one in $left; do kill -9 "-$one"; done
for file in /proc/[0-9]*/stat; do
  read -r line <"$file" && set -- ${line##*) } && case $left in *" $4 "*) kill -9 "-$3" ;; esac
done)sh";

}  // namespace

Guardian::Guardian() {
  // Unlike a pipe, a socket can be written with no risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot make a socket: {}", system_error_text());
  }
  line_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, far_end.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  // What is aimed at assay's group must miss it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const std::array<const char*, 4> words{"guardian", "-c", script, nullptr};
  const std::array<char*, 1> environment{};
  const int fault = posix_spawn(&pid_, "/bin/sh", &actions, &attributes,
                                const_cast<char* const*>(words.data()), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0) {
    errno = fault;
    throw Error("cannot start /bin/sh: {}", system_error_text());
  }
}

Guardian::~Guardian() {
  shutdown(line_.get(), SHUT_WR);
  waitpid(pid_, nullptr, 0);
}

[[gnu::no_sanitize("address", "thread")]] void Guardian::tell(char sign, pid_t session) const {
  constexpr std::size_t width = 12;
  char text[width];  // NOLINT(modernize-avoid-c-arrays): a sanitizer would watch a library's code
  std::size_t at = width;
  text[--at] = '\n';
  for (; session > 0; session /= 10) {
    text[--at] = static_cast<char>('0' + (session % 10));
  }
  text[--at] = ' ';
  text[--at] = sign;
  while (syscall(SYS_sendto, line_.get(), text + at, width - at, MSG_NOSIGNAL, nullptr, 0) < 0 &&
         errno == EINTR) {
  }
}

}  // namespace assay::process
