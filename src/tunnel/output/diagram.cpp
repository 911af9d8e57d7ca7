#include "tunnel/output/diagram.h"

#include "base/text.h"
#include "tunnel/regime.h"

namespace assay::tunnel {
namespace {

constexpr std::string_view cycle_colour = "#e03e3e";

std::string dot_label(std::string_view text) {
  std::string label;
  for (const char byte : report::printable(shorten(text, 2000))) {
    label += byte == '&'    ? "&amp;"
             : byte == '"'  ? "\\\""
             : byte == '\\' ? "\\\\"
                            : std::string(1, byte);
  }
  return label;
}

/// Mermaid reads both HTML and Markdown in a label, so all but plain characters are spelled out.
std::string mermaid_label(std::string_view text) {
  std::string label;
  for (const char byte : report::printable(text)) {
    const auto code = static_cast<unsigned char>(byte);
    const bool is_plain = std::isalnum(code) != 0 || code >= 0x80 || contains(" ./-", {&byte, 1});
    label += is_plain ? std::string(1, byte) : fmt::format("#{};", code);
  }
  return label.empty() ? " " : label;
}

}  // namespace

Drawing::Drawing(const Graph& graph, const Structure& structure, std::size_t most_units)
    : units(first_vertices(graph.units.size())), zone_of(graph.units.size()) {
  std::vector<Link> all;
  // In a tangle, in a zone, and the number of edges.
  std::vector<std::array<std::size_t, 3>> interest(graph.units.size());
  for (const Edge& edge : graph.edges) {
    all.push_back({edge.from, edge.to, edge.kind});
    ++interest[edge.from][2];
    ++interest[edge.to][2];
  }
  for (const Tangle& tangle : structure.tangles) {
    std::ranges::for_each(tangle.edges, [&](EdgeIndex edge) { all[edge].is_on_cycle = true; });
    std::ranges::for_each(tangle.cuts, [&](EdgeIndex edge) { all[edge].is_cut = true; });
    std::ranges::for_each(tangle.units, [&](UnitIndex unit) { interest[unit][0] = 1; });
    for (const EdgeIndex edge : tangle.shortest_cycle) {
      interest[graph.edges[edge].from][0] = 2;
    }
  }
  for (const Zone& zone : structure.tension.zones) {
    for (const UnitIndex unit : zone.units) {
      zone_of[unit] = &zone;
      interest[unit][1] = 1;
    }
  }
  if (units.size() > most_units) {
    std::ranges::stable_sort(units, std::greater(), [&](UnitIndex unit) { return interest[unit]; });
    units.resize(most_units);
    std::ranges::sort(units);
  }
  std::ranges::sort(all, {},
                    [](const Link& link) { return std::tuple(link.from, link.to, link.kind); });
  for (const Link& link : all) {
    const bool is_new =
        links.empty() || links.back().from != link.from || links.back().to != link.to;
    if (is_new && std::ranges::binary_search(units, link.from) &&
        std::ranges::binary_search(units, link.to)) {
      links.push_back(link);
    }
  }
}

std::string dot_text(const Graph& graph, const Structure& structure) {
  const Drawing drawing(graph, structure, SIZE_MAX);
  std::string text = "digraph tunnel {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n";
  for (const UnitIndex unit : drawing.units) {
    text += fmt::format("  u{} [label=\"{}\"];\n", unit, dot_label(graph.units[unit].id));
  }
  for (const Zone& zone : structure.tension.zones) {
    text += fmt::format(
        "  subgraph cluster_{} {{ label=\"zone, R_est {:.3f}\"; color=\"{}\"; u{}; }}\n",
        zone.units.front(), zone.order, regime_of(zone.order).colour, fmt::join(zone.units, "; u"));
  }
  for (const Link& link : drawing.links) {
    const bool is_eager = link.kind == EdgeKind::Eager;
    text += fmt::format("  u{} -> u{} [color=\"{}\", style={}, label=\"{}\"];\n", link.from,
                        link.to, link.is_on_cycle ? cycle_colour : "#666666",
                        link.is_cut ? "bold"
                        : is_eager  ? "solid"
                                    : "dashed",
                        link.is_cut ? "cut"
                        : is_eager  ? ""
                                    : name_of(link.kind));
  }
  return text + "}\n";
}

std::string mermaid_text(const Graph& graph, const Structure& structure) {
  const Drawing drawing(graph, structure, SIZE_MAX);
  std::string text = "flowchart LR\n";
  for (const UnitIndex unit : drawing.units) {
    text += fmt::format("  u{}[\"{}\"]\n", unit, mermaid_label(graph.units[unit].id));
  }
  for (const Zone& zone : structure.tension.zones) {
    text += fmt::format("  subgraph zone{} [\"zone, R_est {:.3f}\"]\n    u{}\n  end\n",
                        zone.units.front(), zone.order, fmt::join(zone.units, "\n    u"));
  }
  std::vector<std::size_t> on_cycles;
  for (const Link& link : drawing.links) {
    text +=
        fmt::format("  u{} {} u{}\n", link.from,
                    link.is_cut                    ? "==>|cut|"
                    : link.kind == EdgeKind::Eager ? "-->"
                                                   : fmt::format("-.->|{}|", name_of(link.kind)),
                    link.to);
    on_cycles.insert(on_cycles.end(), link.is_on_cycle ? 1 : 0, &link - drawing.links.data());
  }
  return on_cycles.empty() ? text
                           : text + fmt::format("  linkStyle {} stroke:{}\n",
                                                fmt::join(on_cycles, ","), cycle_colour);
}

}  // namespace assay::tunnel
