#include "base/parallel.h"

#include <sched.h>

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace assay {

unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void Workers::acquire() {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, [&] { return free_ > 0; });
  --free_;
}

bool Workers::try_acquire() {
  const std::scoped_lock lock(mutex_);
  if (free_ == 0) {
    return false;
  }
  --free_;
  return true;
}

void Workers::release() {
  const std::scoped_lock lock(mutex_);
  ++free_;
  freed_.notify_one();
}

void Workers::for_each(std::size_t size, const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto step = [&] {
    const std::size_t index = next++;
    if (index >= size || failed) {
      return false;
    }
    try {
      body(index);
    } catch (...) {
      if (!failed.exchange(true)) {
        failure = std::current_exception();
      }
    }
    return true;
  };
  {
    std::vector<std::jthread> helpers;
    do {
      // Read once, since the helpers take indices meanwhile. This thread takes the first.
      for (std::size_t index = next + 1; index < size && try_acquire(); ++index) {
        helpers.emplace_back([&] {
          while (step()) {
          }
          release();
        });
      }
    } while (step());
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace assay
