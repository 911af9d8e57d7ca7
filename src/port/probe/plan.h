#pragma once

#include "trace/catalogue.h"

namespace assay::port {

struct Plan {
  trace::Catalogue catalogue;
  /// For libtracer.so.
  std::string bytes;
  bool has_pads = false;
};

/// Covers the functions of these binaries whose source is under `tree`. Their files are given
/// relative to it.
Plan make_plan(std::span<const fs::path> binaries, const fs::path& tree);

}  // namespace assay::port
