#pragma once

#include "tunnel/graph/graph.h"

namespace assay::tunnel {

Graph graph_of(source::Project project, Grain grain);

}  // namespace assay::tunnel
