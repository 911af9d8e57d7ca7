#pragma once

#include "base/parallel.h"
#include "base/survey.h"
#include "tunnel/graph/graph.h"

namespace assay::tunnel {

/// The project's graph file, unless it has none or assay wrote it. What assay wrote is never read
/// back while there is source, and so cannot be stale.
std::optional<fs::path> supplied_graph_file(const fs::path& project);

/// The project's source files.
Survey survey_sources(const fs::path& project, const settings::Settings& settings);

Graph extract_graph(const fs::path& project, std::span<const fs::path> sources,
                    const Options& options, Workers& workers);

/// From its file or its source. It has no units if there is neither.
Graph load_graph(const fs::path& project, const Options& options, Workers& workers,
                 std::vector<PassedOver>& passed_over);

}  // namespace assay::tunnel
