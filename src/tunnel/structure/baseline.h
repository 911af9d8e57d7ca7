// A baseline holds the edges that lie on cycles. A cycle is new exactly if one of its edges is not
// among them, so no list of cycles, which could be endless, is needed.
#pragma once

#include "tunnel/structure/tangles.h"

namespace assay::tunnel {

/// Throws rather than overwrite a file that is not a baseline.
void write_baseline(const fs::path& file, const Graph& graph, std::span<const Tangle> tangles);

/// Fills in each tangle's new edges. Gives the number of the baseline's that now lie on no cycle.
std::size_t compare_with_baseline(const fs::path& file, const Graph& graph,
                                  std::span<Tangle> tangles);

}  // namespace assay::tunnel
