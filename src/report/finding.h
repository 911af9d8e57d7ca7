#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace assay::report {

enum class Level : std::uint8_t { Note, Warning, Error };
enum class FailOn : std::uint8_t { Warning, Error, Never };

std::string_view name_of(Level level);

/// One line of support for a finding, which may point somewhere.
struct Evidence {
  std::string text;
  Place place;
};

/// What every job says, and every output format is written from. Places are absolute.
struct Finding {
  std::string rule;
  Level level = Level::Error;
  std::string message;
  Place place;
  std::vector<Evidence> evidence;
  std::string next_step;
  /// The job's summary shows it on a terminal, so it is not printed on its own.
  bool is_in_summary = false;
};

bool fails(std::span<const Finding> findings, FailOn threshold);

}  // namespace assay::report
