// Preloaded into the compiler to learn which files a proof reads, as `include_str` does, so that a
// change to one of them voids the cached result.
#undef _FORTIFY_SOURCE
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/types.h>
#include <sys/uio.h>

static int reads = -1;

// Paths are appended to `log`, each ending in a zero byte.
void assay_record_reads(const char* log) {
  reads = openat(AT_FDCWD, log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int open(const char* path, int flags, ...) {
  mode_t mode = 0;
  if ((flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE) {
    va_list arguments;
    va_start(arguments, flags);
    mode = va_arg(arguments, mode_t);
    va_end(arguments);
  }
  if (reads >= 0 && (flags & O_ACCMODE) == O_RDONLY) {
    const struct iovec entry = {(void*)path, strlen(path) + 1};
    (void)!writev(reads, &entry, 1);
  }
  return openat(AT_FDCWD, path, flags, mode);
}

int open64(const char* path, int flags, ...) __attribute__((alias("open")));
