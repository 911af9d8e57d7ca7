#include "output.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <algorithm>
#include <cstdio>
#include <span>

#include "calls.h"
#include "system.h"

namespace assay::tracer {
namespace {

using FileWrite = ssize_t(FILE*, const void*, ssize_t);

FileWrite* real_file_write = nullptr;
struct stat first_output;

/// However the bytes are cut into writes, the sum is the same.
std::uint64_t sum_of(std::uint64_t position, Bytes bytes) {
  std::uint64_t sum = 0;
  for (const char byte : std::span(bytes.data, bytes.size)) {
    const std::uint64_t mixed =
        (++position << 8 | static_cast<std::uint8_t>(byte)) * 0x9E3779B97F4A7C15;
    sum += mixed ^ mixed >> 29;
  }
  return sum;
}

/// One write, which may end the process with SIGPIPE.
class Writing {
 public:
  explicit Writing(int descriptor) : descriptor_(descriptor) {
    struct stat status{};
    if (root == nullptr || descriptor == STDERR_FILENO ||
        kernel(SYS_fstat, descriptor, &status) != 0) {
      return;
    }
    const bool is_copy = status.st_dev == first_output.st_dev &&
                         status.st_ino == first_output.st_ino && !S_ISCHR(status.st_mode);
    is_output_ = descriptor == STDOUT_FILENO || is_copy;
    is_file_ = !is_output_ && S_ISREG(status.st_mode);
    if (is_output_) {
      __atomic_fetch_add(&root->broken_writes, 1, __ATOMIC_RELAXED);
    }
  }

  ssize_t wrote(std::span<const iovec> pieces, ssize_t size) const {
    const bool is_broken = size <= 0 && errno == EPIPE;
    if (is_output_ && !is_broken) {
      __atomic_fetch_sub(&root->broken_writes, 1, __ATOMIC_RELAXED);
    }
    if (size <= 0 || (!is_output_ && !is_file_)) {
      return size;
    }
    std::uint64_t position = is_output_
                                 ? __atomic_fetch_add(&root->output_size, size, __ATOMIC_RELAXED)
                                 : kernel(SYS_lseek, descriptor_, 0, SEEK_CUR) - size;
    std::size_t left = size;
    for (const iovec& piece : pieces) {
      const Bytes bytes{static_cast<const char*>(piece.iov_base), std::min(left, piece.iov_len)};
      take(position, bytes);
      position += bytes.size;
      left -= bytes.size;
    }
    return size;
  }

  ssize_t wrote(const void* data, ssize_t size) const {
    const iovec piece{const_cast<void*>(data), static_cast<std::size_t>(size)};
    return wrote({&piece, 1}, size);
  }

  /// The kernel moved these bytes itself.
  ssize_t moved(ssize_t size) const {
    if (is_output_ && size > 0) {
      root->has_unseen_output = 1;
    }
    wrote(nullptr, std::min<ssize_t>(size, 0));
    return size;
  }

 private:
  void take(std::uint64_t position, Bytes bytes) const {
    const std::size_t kept =
        is_output_ ? std::min(bytes.size, most_kept_output - std::min(position, most_kept_output))
                   : 0;
    if (kept > 0) {
      keep_output(position, {bytes.data, kept});
    }
    __atomic_fetch_add(is_output_ ? &root->later_output_sum : &root->files_sum,
                       sum_of(position + kept, {bytes.data + kept, bytes.size - kept}),
                       __ATOMIC_RELAXED);
  }

  int descriptor_;
  bool is_output_ = false;
  bool is_file_ = false;
};

ssize_t write_file(FILE* file, const void* data, ssize_t size) {
  const Writing writing(file->_fileno);
  return writing.wrote(data, real_file_write(file, data, size));
}

/// glibc's streams call no `write` that can be stood in for, so their own table is changed.
bool redirect_streams(const char* table_name) {
  constexpr std::size_t table_size = 21;
  auto* table = static_cast<FileWrite**>(dlsym(RTLD_NEXT, table_name));
  FileWrite** entry =
      table == nullptr ? nullptr : std::find(table, table + table_size, real_file_write);
  if (table == nullptr || entry == table + table_size) {
    return false;
  }
  const std::uintptr_t page_size = sysconf(_SC_PAGESIZE);
  void* page = at_address<void>(reinterpret_cast<std::uintptr_t>(entry) / page_size * page_size);
  if (mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) {
    return false;
  }
  *entry = write_file;
  return true;
}

}  // namespace

void watch_output() {
  fstat(STDOUT_FILENO, &first_output);
  if (next_function(real_file_write, "_IO_file_write") == nullptr ||
      !redirect_streams("_IO_file_jumps") || !redirect_streams("_IO_wfile_jumps")) {
    root->has_unseen_output = 1;
  }
}

}  // namespace assay::tracer

using namespace assay::tracer;

#pragma GCC visibility push(default)
extern "C" {

ssize_t write(int descriptor, const void* data, size_t size) {
  static ssize_t (*next)(int, const void*, size_t);
  const Writing writing(descriptor);
  return writing.wrote(data, next_function(next, "write")(descriptor, data, size));
}

ssize_t writev(int descriptor, const iovec* pieces, int count) {
  static ssize_t (*next)(int, const iovec*, int);
  const Writing writing(descriptor);
  return writing.wrote({pieces, static_cast<std::size_t>(std::max(count, 0))},
                       next_function(next, "writev")(descriptor, pieces, count));
}

ssize_t copy_file_range(int from, off64_t* from_place, int to, off64_t* to_place, size_t size,
                        unsigned flags) {
  const Writing writing(to);
  return writing.moved(syscall(SYS_copy_file_range, from, from_place, to, to_place, size, flags));
}

ssize_t splice(int from, off64_t* from_place, int to, off64_t* to_place, size_t size,
               unsigned flags) {
  const Writing writing(to);
  return writing.moved(syscall(SYS_splice, from, from_place, to, to_place, size, flags));
}

ssize_t sendfile(int to, int from, off_t* place, size_t size) noexcept {
  const Writing writing(to);
  return writing.moved(syscall(SYS_sendfile, to, from, place, size));
}

ssize_t sendfile64(int to, int from, off64_t* place, size_t size) noexcept {
  return sendfile(to, from, place, size);
}
}
#pragma GCC visibility pop
