#pragma once

#include "verify/coq/build_tree.h"
#include "verify/coq/installation.h"
#include "verify/coq/layout.h"

namespace assay::verify::coq {

/// What each step of a run works with.
struct Workshop {
  Context& context;
  Installation& coq;
  const Layout& layout;
  const BuildTree& tree;

  const Unit& unit(UnitId id) const { return layout.units[id.index]; }
  const Target& target(UnitId id) const { return layout.targets[id.index]; }
};

}  // namespace assay::verify::coq
