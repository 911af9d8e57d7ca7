// wt's graph format. The graphs that assay writes add places and kinds to it.
#pragma once

#include "tunnel/graph/graph.h"

namespace assay::tunnel {

inline constexpr const char* plain_graph_name = "wt-graph.json";
inline constexpr const char* hidden_graph_name = ".wt/graph.json";

/// Throws if it is faulty, naming the line.
Graph read_graph(const fs::path& file);

std::string graph_text(const Graph& graph, const fs::path& root);
/// assay wrote it, and nobody has changed it since.
bool is_own_graph(const fs::path& file);

}  // namespace assay::tunnel
