#pragma once

#include <sys/types.h>

#include "base/files.h"

namespace assay::process {

/// A small process that outlives assay, however that ends, to kill the sessions that are left.
///
/// The kernel's parent-death signal is not enough: it reaches only a direct child, and bubblewrap
/// asks for it only once its sandbox is set up.
class Guardian {
 public:
  /// Throws if it cannot be started.
  Guardian();
  Guardian(const Guardian&) = delete;
  Guardian& operator=(const Guardian&) = delete;
  ~Guardian();

  /// Safe between `clone` and `exec`.
  void watch(pid_t session) const { tell('+', session); }
  void forget(pid_t session) const { tell('-', session); }

 private:
  void tell(char sign, pid_t session) const;

  pid_t pid_ = 0;
  Descriptor line_;
};

}  // namespace assay::process
