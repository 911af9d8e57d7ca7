#pragma once

#include "settings/settings.h"

namespace assay::port {

#ifdef __x86_64__
inline constexpr bool can_read_values = true;
#else
inline constexpr bool can_read_values = false;
#endif

struct Options {
  /// `settings.port` holds the folders, the script and the program.
  settings::Settings settings;
  /// Which of a crate's binaries is the port, if it has several.
  std::string binary;
  bool records_values = can_read_values;
};

}  // namespace assay::port
