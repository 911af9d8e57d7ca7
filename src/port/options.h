#pragma once

#include "settings/settings.h"

namespace assay::port {

struct Options {
  /// `settings.port` holds the folders, the script and the program.
  settings::Settings settings;
  /// Which of a crate's binaries is the port, if it has several.
  std::string binary;
  /// Values are read only on x86-64.
#ifdef __x86_64__
  bool records_values = true;
#else
  bool records_values = false;
#endif
};

}  // namespace assay::port
