#pragma once

#include <exception>
#include <mutex>
#include <optional>

namespace assay {

/// A value made by the first thread that needs it. A failure is remembered and thrown to all.
template <typename T>
class Lazy {
 public:
  template <typename Make>
  T& get(const Make& make) {
    const std::scoped_lock lock(mutex_);
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    if (value_) {
      return *value_;
    }
    try {
      return value_.emplace(make());
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

 private:
  std::mutex mutex_;
  std::optional<T> value_;
  std::exception_ptr failure_;
};

}  // namespace assay
