// For languages whose files include one another as text: SMT-LIB and TPTP.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "base/source.h"
#include "verify/prover.h"

namespace assay::verify {

/// The position of a view within the source that it was cut from.
Place place_of(const Source& source, std::string_view part);

/// A unit's text and that of all it includes, at addresses that stay put.
class Includes {
 public:
  /// assay itself reads what an untrusted file names. So a file must have one of `extensions`,
  /// or lie beneath the unit's folder.
  Includes(const Unit& unit, std::span<const std::string_view> extensions);

  const Source& root() const { return sources_.front(); }
  /// Reads `name` from the first of `folders` that holds it, for the directive at `place`.
  std::variant<const Source*, Problem> open(std::string_view name,
                                            std::span<const fs::path> folders, const Place& place);
  /// Ties the result's place in the cache to the files that were read.
  void record(Checked& checked) const;

 private:
  bool may_read(const fs::path& file) const;

  std::span<const std::string_view> extensions_;
  std::deque<Source> sources_;
  std::uintmax_t bytes_ = 0;
  /// Files that were looked for. If one that was absent appears, it will be read instead.
  std::vector<fs::path> sought_;
};

}  // namespace assay::verify
