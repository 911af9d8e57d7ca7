#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "base/source.h"
#include "lang/move/integer.h"

namespace assay::move {

using Addresses = std::map<std::string, Integer, std::less<>>;

/// A package's sources, with every named address resolved.
struct Package {
  std::string name;
  fs::path folder;
  Addresses addresses;
  /// A deque, since spans point into it.
  std::deque<Source> sources;
};

}  // namespace assay::move
