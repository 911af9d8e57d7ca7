#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>

namespace assay {

/// The cores that this process may use.
unsigned available_cores();

/// Shares `-j` between nested loops: a slot is held for each piece of work under way.
class Workers {
 public:
  explicit Workers(unsigned count) : count_(count), free_(count) {}

  class Slot {
   public:
    explicit Slot(Workers& workers) : workers_(workers) { workers_.acquire(); }
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot() { workers_.release(); }

   private:
    Workers& workers_;
  };

  unsigned count() const { return count_; }

  /// Runs `body` for each index on this thread, joined by others as slots fall free. The caller
  /// is taken to hold a slot. The first exception ends the loop and is thrown again.
  void for_each(std::size_t size, const std::function<void(std::size_t)>& body);

 private:
  // Not std::counting_semaphore, which can miss a wake-up under g++ 12 (GCC bug 104928).
  void acquire();
  bool try_acquire();
  void release();

  unsigned count_;
  unsigned free_;
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace assay
