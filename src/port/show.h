// A trace as a tree of calls, or for Perfetto.
#pragma once

#include <ostream>

#include "trace/reader.h"

namespace assay::port {

struct View {
  std::uint32_t depth = ~std::uint32_t{0};
  std::uint64_t most_calls = ~std::uint64_t{0};
};

void print_tree(const trace::Trace& trace, const View& view, std::ostream& out);
/// Traces have no clock, so each event takes a microsecond.
void write_perfetto(std::span<const fs::path> traces, const View& view, std::ostream& out);

/// The traces in a file or a folder, or in the golden flows within it; only one test's if that is
/// not 0.
std::vector<fs::path> find_traces(const fs::path& path, int test);

}  // namespace assay::port
