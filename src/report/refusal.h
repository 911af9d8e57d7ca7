#pragma once

#include <vector>

#include "base/diagnostic.h"
#include "base/error.h"
#include "report/finding.h"

namespace assay::report {

/// The job cannot go on, for reasons that have places: its input does not compile, say.
class Refusal : public Error {
 public:
  explicit Refusal(std::vector<Finding> reasons);
  /// Past a hundred, the rest are only counted.
  explicit Refusal(const Diagnostics& diagnostics);

  const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::vector<Finding> findings_;
};

/// Throws `Refusal` if there are any.
void require_none(const Diagnostics& diagnostics);

}  // namespace assay::report
