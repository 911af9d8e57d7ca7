#include "log.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "system.h"

namespace assay::tracer {
namespace {

constexpr std::size_t first_capacity = 1024;
constexpr std::size_t usual_capacity = std::size_t{1} << 20;

std::array<char, PATH_MAX> path;
std::uint64_t size_limit = 0;
std::uintptr_t page_size = 0;
std::uint64_t own_offset = 0;
std::uint64_t root_offset = 0;

/// The file, locked. Signals wait meanwhile, since a handler that printed would want the lock too.
class LockedFile {
 public:
  LockedFile()
      : signals_(SIG_BLOCK, ~std::uint64_t{0}),
        file_(kernel(SYS_openat, AT_FDCWD, path.data(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    kernel(SYS_flock, file_, LOCK_EX);
    const long size = kernel(SYS_pread64, file_, &head_, sizeof head_, 0);
    if (size == 0) {
      head_ = {.magic = trace_magic, .version = version, .end = sizeof head_};
    }
    is_foreign_ = size > 0 && (!is_trace_magic(head_.magic) || head_.version != version);
  }
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile() {
    // Another thread may have forked, and its child would keep the lock.
    kernel(SYS_flock, file_, LOCK_UN);
    kernel(SYS_close, file_);
  }

  bool is_foreign() const { return is_foreign_; }
  std::uint64_t end() const { return head_.end; }

  ChunkHead* append(const ChunkHead& chunk) {
    const std::uint64_t start = head_.end;
    const std::uint64_t size = sizeof chunk + chunk.capacity;
    // A record of the run itself is worth going past the limit for calls.
    const bool is_too_large = chunk.kind == ChunkKind::Events && start + size > size_limit;
    if (file_ < 0 || is_foreign_ || is_too_large || !allocate(start, size)) {
      return nullptr;
    }
    const std::uint64_t lead = start % page_size;
    const long mapped = kernel(SYS_mmap, nullptr, lead + size, PROT_READ | PROT_WRITE, MAP_SHARED,
                               file_, start - lead);
    if (mapped < 0) {
      return nullptr;
    }
    auto* added = at_address<ChunkHead>(mapped + lead);
    *added = chunk;
    head_.end += size;
    save_head();
    return added;
  }

  void note_lost_process() {
    head_.has_lost_process = 1;
    if (!is_foreign_ && may_reach(sizeof head_)) {
      save_head();
    }
  }

 private:
  static bool is_trace_magic(const Magic& magic) {
    return __builtin_bit_cast(std::uint64_t, magic) ==
           __builtin_bit_cast(std::uint64_t, trace_magic);
  }

  /// Passing the limit would raise SIGXFSZ.
  static bool may_reach(std::uint64_t size) {
    rlimit limit{};
    return kernel(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &limit) == 0 && size <= limit.rlim_cur;
  }

  /// Real blocks, since a full disk would otherwise show as SIGBUS. Writing them also fills the
  /// page cache, which is quicker than a fault for each page.
  bool allocate(std::uint64_t start, std::uint64_t size) const {
    static std::array<char, std::size_t{1} << 16> zeros;
    if (!may_reach(start + size)) {
      return false;
    }
    for (std::uint64_t done = 0; done < size;) {
      const long written = kernel(SYS_pwrite64, file_, zeros.data(),
                                  std::min<std::uint64_t>(zeros.size(), size - done), start + done);
      if (written <= 0) {
        return false;
      }
      done += written;
    }
    return true;
  }

  void save_head() const { kernel(SYS_pwrite64, file_, &head_, sizeof head_, 0); }

  SignalMask signals_;
  long file_;
  FileHead head_{};
  bool is_foreign_ = false;
};

std::uint32_t aligned(std::size_t size) { return static_cast<std::uint32_t>((size + 7) / 8 * 8); }

}  // namespace

bool Cursor::renew(ChunkKind kind, std::uint32_t thread, std::size_t least) {
  const std::size_t grown = chunk == nullptr
                                ? first_capacity
                                : std::min<std::size_t>(chunk->capacity * 2UL, usual_capacity);
  release();
  chunk = LockedFile().append({.kind = kind,
                               .capacity = aligned(std::max(grown, least)),
                               .process = kind == ChunkKind::Output ? root_offset : own_offset,
                               .thread = thread});
  if (chunk != nullptr) {
    next = reinterpret_cast<std::uint8_t*>(chunk + 1);
    end = next + chunk->capacity;
  }
  return chunk != nullptr;
}

void Cursor::release() {
  if (chunk != nullptr) {
    const auto start = reinterpret_cast<std::uintptr_t>(chunk) / page_size * page_size;
    kernel(SYS_munmap, start, reinterpret_cast<std::uintptr_t>(end) - start);
  }
  *this = {};
}

void locate_log(std::uint64_t most_bytes) {
  const char* named = getenv("TRACE_OUTPUT");
  named = named == nullptr || *named == '\0' ? "call_trace.log" : named;
  std::size_t used = 0;
  if (*named != '/' && getcwd(path.data(), path.size() - 1) != nullptr) {
    used = strlen(path.data());
    path[used++] = '/';
  }
  snprintf(path.data() + used, path.size() - used, "%s", named);
  size_limit = most_bytes;
  page_size = sysconf(_SC_PAGESIZE);
}

void add_process(const ProcessHead& head, Bytes arguments, Bytes modules) {
  LockedFile file;
  const std::size_t size = sizeof head + head.functions + arguments.size + modules.size;
  own_offset = file.end();
  ChunkHead* chunk = file.append({.kind = ChunkKind::Process,
                                  .capacity = aligned(size),
                                  .process = own_offset,
                                  .used = static_cast<std::uint32_t>(size)});
  process = nullptr;
  if (chunk == nullptr) {
    file.note_lost_process();
    if (file.is_foreign()) {
      dprintf(STDERR_FILENO, "libtracer.so: %s is not one of my traces, so I leave it alone\n",
              path.data());
    }
    return;
  }
  auto* added = reinterpret_cast<ProcessHead*>(chunk + 1);
  *added = head;
  added->pid = getpid();
  added->arguments_size = static_cast<std::uint32_t>(arguments.size);
  added->modules_size = static_cast<std::uint32_t>(modules.size);
  reached = reinterpret_cast<std::uint8_t*>(added + 1);
  std::copy_n(modules.data, modules.size,
              std::copy_n(arguments.data, arguments.size, reached + head.functions));
  process = added;
  if (root == nullptr) {
    root = added;
    root_offset = own_offset;
  }
}

void add_forked_process() {
  if (process != nullptr) {
    add_process({.forked_from = root_offset, .plan = root->plan, .functions = root->functions}, {},
                {});
  }
}

void* reserve_memory(std::size_t size) {
  const long start = kernel(SYS_mmap, nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start < 0 ? nullptr : at_address<void>(start);
}

void release_memory(void* start, std::size_t size) { kernel(SYS_munmap, start, size); }

}  // namespace assay::tracer
