#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "tunnel/graph/graph.h"

namespace assay::tunnel {

/// Finds the unit that a trace is of. A trace's name cannot hold a path, so a unit that comes from
/// source also answers to the end of its id, if no other does: `post`, `Ledger::post`, `ledger`.
class UnitNames {
 public:
  explicit UnitNames(const Graph& graph);

  std::optional<UnitIndex> find(std::string_view name) const;

 private:
  boost::unordered_flat_map<std::string_view, std::optional<UnitIndex>> units_;
};

}  // namespace assay::tunnel
