#include "base/fence.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <system_error>

#include "base/error.h"

namespace assay {
namespace {

struct Fence {
  std::atomic<bool> is_up = false;
  std::mutex mutex;
  std::set<fs::path> permitted;
};

Fence& fence() {
  static Fence only;
  return only;
}

}  // namespace

void raise_fence() { fence().is_up = true; }

void permit_reading(const fs::path& path) {
  if (!fence().is_up) {
    return;
  }
  std::error_code fault;
  fs::path real = fs::canonical(path, fault);
  if (!fault) {
    const std::scoped_lock lock(fence().mutex);
    fence().permitted.insert(std::move(real));
  }
}

bool is_within_fence(const fs::path& path) {
  if (!fence().is_up) {
    return true;
  }
  std::error_code fault;
  const fs::path real = fs::weakly_canonical(path, fault);
  const std::scoped_lock lock(fence().mutex);
  return !fault && std::ranges::any_of(fence().permitted,
                                       [&](const fs::path& one) { return is_within(real, one); });
}

void require_within_fence(const fs::path& file) {
  if (!is_within_fence(file)) {
    throw Error("cannot read {}: it lies outside what this server may read", file.string());
  }
}

}  // namespace assay
