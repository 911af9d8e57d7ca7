#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

#include "base/error.h"
#include "process/confinement.h"

namespace assay::process {
namespace {

// Debian 12's headers stop at Landlock's second version.
constexpr int version_with_refer = 2;
constexpr int version_with_truncate = 3;
constexpr int version_with_scopes = 6;
constexpr std::uint64_t access_truncate = 1ULL << 14;
constexpr std::uint64_t scope_sockets_and_signals = 0b11;
constexpr int syscall_fchmodat2 = 452;
constexpr int syscall_setxattrat = 463;
constexpr int syscall_removexattrat = 466;
constexpr int syscall_file_setattr = 469;

struct RulesetAttributes {
  std::uint64_t files;
  std::uint64_t network;
  std::uint64_t scopes;
};

constexpr std::uint64_t access_read =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t access_to_files = LANDLOCK_ACCESS_FS_EXECUTE |
                                          LANDLOCK_ACCESS_FS_READ_FILE |
                                          LANDLOCK_ACCESS_FS_WRITE_FILE | access_truncate;

std::uint64_t all_access(long version) {
  return ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1) |
         (version >= version_with_refer ? LANDLOCK_ACCESS_FS_REFER : 0) |
         (version >= version_with_truncate ? access_truncate : 0);
}

void allow(const Descriptor& ruleset, const fs::path& path, std::uint64_t access) {
  const Descriptor target(open(path.c_str(), O_PATH | O_CLOEXEC));
  struct stat status{};
  if (!target || fstat(target.get(), &status) != 0) {
    return;
  }
  const landlock_path_beneath_attr rule{
      .allowed_access = S_ISDIR(status.st_mode) ? access : access & access_to_files,
      .parent_fd = target.get()};
  if (syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
    throw Error("Landlock refused a rule for {}: {}", path.string(), system_error_text());
  }
}

/// Closes what Landlock leaves open: the network, other processes, and the metadata of files.
class Filter {
 public:
  explicit Filter(long version) {
    refuse("socket", "io_uring_setup", "ptrace", "process_vm_readv", "process_vm_writev", "unshare",
           "setns", "bpf", "perf_event_open", "keyctl", "add_key", "request_key", "shmget", "shmat",
           "msgget", "semget", "mq_open", "memfd_create", "setxattr", "lsetxattr", "fsetxattr",
           "removexattr", "lremovexattr", "fremovexattr", "setpriority", "ioprio_set");
    for (const int call : {syscall_setxattrat, syscall_removexattrat, syscall_file_setattr}) {
      add(ENOSYS, call);
    }
    // These keep every descendant in the group that is killed and in the tree that is measured.
    refuse("setsid", "setpgid");
    add(EPERM, SCMP_SYS(prctl),
        {{0, SCMP_CMP_EQ, PR_SET_CHILD_SUBREAPER, 0}, {1, SCMP_CMP_EQ, 0, 0}});
    add(ENOSYS, SCMP_SYS(clone3));
    for (const scmp_datum_t flag : {CLONE_NEWUSER, CLONE_PARENT}) {
      add(EPERM, SCMP_SYS(clone), {{0, SCMP_CMP_MASKED_EQ, flag, flag}});
    }
    // A datagram pair could still send to a socket outside, by its path.
    add(EPERM, SCMP_SYS(socketpair), {{1, SCMP_CMP_MASKED_EQ, SOCK_DGRAM, SOCK_DGRAM}});
    add(EPERM, SCMP_SYS(prlimit64), {{0, SCMP_CMP_NE, 0, 0}});
    // Linkers and archivers insist on these, so they succeed without effect.
    for (const char* call : {"chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat",
                             "utime", "utimes", "futimesat", "utimensat"}) {
      add(0, seccomp_syscall_resolve_name(call));
    }
    add(0, syscall_fchmodat2);
    if (version < version_with_truncate) {
      refuse("truncate", "openat2");
      add(EPERM, SCMP_SYS(open), {{1, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_TRUNC, O_TRUNC}});
      add(EPERM, SCMP_SYS(openat), {{2, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_TRUNC, O_TRUNC}});
    }
    if (version < version_with_scopes) {
      refuse("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo",
             "pidfd_send_signal");
    }
  }

  std::vector<sock_filter> compile() const {
    const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
    std::vector<sock_filter> program(BPF_MAXINSNS);
    const ssize_t size =
        seccomp_export_bpf(rules_.get(), file.get()) == 0
            ? pread(file.get(), program.data(), BPF_MAXINSNS * sizeof(sock_filter), 0)
            : -1;
    if (size <= 0) {
      throw Error("cannot compile the seccomp filter");
    }
    program.resize(static_cast<std::size_t>(size) / sizeof(sock_filter));
    return program;
  }

 private:
  void add(int error, int call, std::initializer_list<scmp_arg_cmp> when = {}) {
    if (seccomp_rule_add_array(rules_.get(), SCMP_ACT_ERRNO(error), call,
                               static_cast<unsigned>(when.size()), when.begin()) != 0) {
      throw Error("seccomp refused a rule for system call {}", call);
    }
  }

  template <typename... Names>
  void refuse(Names... names) {
    (add(EPERM, seccomp_syscall_resolve_name(names)), ...);
  }

  std::unique_ptr<void, decltype(&seccomp_release)> rules_{seccomp_init(SCMP_ACT_ALLOW),
                                                           seccomp_release};
};

}  // namespace

void confine_with_landlock(Launch& plan, std::span<const fs::path> readable) {
  static const long version =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) {
    throw Error("this kernel has no Landlock, or has it switched off");
  }
  static const std::vector<sock_filter> filter = Filter(version).compile();
  plan.filter = filter;

  const RulesetAttributes attributes{
      .files = all_access(version),
      .network = 0,
      .scopes = version >= version_with_scopes ? scope_sockets_and_signals : 0};
  plan.ruleset = Descriptor(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  if (!plan.ruleset) {
    throw Error("cannot make a Landlock rule set: {}", system_error_text());
  }
  for (const fs::path& path : readable) {
    allow(plan.ruleset, path, access_read);
  }
  // Runtimes read /proc/self. Landlock still denies the private parts of other processes.
  for (const char* path : {"/proc", "/dev/urandom", "/dev/random", "/dev/zero"}) {
    allow(plan.ruleset, path, access_read);
  }
  allow(plan.ruleset, "/dev/null", attributes.files);
  allow(plan.ruleset, plan.folder, attributes.files);
}

}  // namespace assay::process
