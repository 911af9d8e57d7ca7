#include "base/digest.h"
#include "base/text.h"
#include "tunnel/graph/graph_file.h"
#include "tunnel/stored.h"

namespace assay::tunnel {
namespace {

constexpr std::string_view format = "assay-tunnel-graph";
constexpr std::string_view seal_opening = R"(,"digest":")";

/// The end of a document, which vouches for all before it.
std::string seal_of(std::string_view body) {
  return fmt::format("{}{}\"}}", seal_opening, digest_bytes(body));
}

}  // namespace

std::string graph_text(const Graph& graph, const fs::path& root) {
  std::string text = json_text(root, [&](report::JsonWriter& json) {
    const auto write_text = [&](const std::string& one) { json.value(one); };
    const Signature none;
    json.object([&] {
      write_format(json, format);
      json.field("level", graph.unit_noun());
      json.objects_field("units", graph.units, [&](const Unit& unit) {
        const Signature& types =
            graph.signatures.empty() ? none : graph.signatures[&unit - graph.units.data()];
        json.field("id", unit.id);
        json.array_field("aperture", types.aperture, write_text);
        json.array_field("production", types.production, write_text);
        json.field("freq_est", std::optional(unit.frequency));
        json.place_fields(graph.place(unit.site));
      });
      json.objects_field("edges", graph.edges, [&](const Edge& edge) {
        json.field("from", graph.units[edge.from].id);
        json.field("to", graph.units[edge.to].id);
        json.field("kind", name_of(edge.kind));
        json.field("gap", edge.has_gap ? 1 : 0);
        json.place_fields(graph.place(edge.site));
      });
    });
  });
  text.resize(text.rfind('}'));
  return text + seal_of(text) + '\n';
}

bool is_own_graph(const fs::path& file) {
  if (!has_format(file, format)) {
    return false;
  }
  const std::string text = read_file(file);
  const std::string_view whole = trim(without_byte_order_mark(text));
  const std::size_t end = whole.rfind(seal_opening);
  return end != std::string_view::npos && whole.substr(end) == seal_of(whole.substr(0, end));
}

}  // namespace assay::tunnel
