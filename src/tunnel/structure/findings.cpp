#include "base/text.h"
#include "tunnel/structure/structure.h"

namespace assay::tunnel {
namespace {

using report::Finding;
using report::Level;

constexpr std::size_t most_evidence = 20;
constexpr std::size_t most_named_units = 12;
/// Of each kind, on a terminal.
constexpr std::size_t most_shown = 20;

class Writer {
 public:
  Writer(const Graph& graph, std::vector<Finding>& findings) : graph_(graph), findings_(findings) {}

  void add_tangle(const Tangle& tangle, bool has_baseline) {
    if (!tangle.new_edges.empty() && !is_local_recursion(tangle)) {
      Finding& finding =
          add("new-cycle", Level::Error, tangle.new_edges.front(),
              fmt::format("a cycle that the baseline does not have: {}", route(tangle.new_cycle)));
      list("newly on a cycle:", tangle.new_edges, finding);
      finding.next_step = fmt::format(
          "remove the {} that closed it, or accept it with --write-baseline", graph_.edge_noun());
      return;
    }
    const bool is_accepted = has_baseline || is_local_recursion(tangle);
    Finding& finding = add("cycle", is_accepted ? Level::Note : Level::Warning, tangle.cuts.front(),
                           describe(tangle));
    list("cut", tangle.cuts, finding);
    finding.next_step = fmt::format(
        "cutting {} leaves no cycle{}", count_of(tangle.cuts.size(), graph_.edge_noun()),
        tangle.are_cuts_fewest && tangle.cuts.size() > 1 ? ", and no fewer would" : "");
  }

  void add_loose_tangle(const Tangle& tangle) {
    const auto loose = std::ranges::max_element(tangle.shortest_cycle, {}, [&](EdgeIndex edge) {
      return std::pair(graph_.edges[edge].kind, graph_.edges[edge].site.line);
    });
    add("loose-cycle", Level::Note, *loose,
        fmt::format("if {} imports counted, {}", name_of(graph_.edges[*loose].kind),
                    describe(tangle)));
  }

 private:
  bool is_local_recursion(const Tangle& tangle) const {
    return graph_.origin == Origin::Source && graph_.grain == Grain::Function &&
           std::ranges::all_of(tangle.units, [&](UnitIndex unit) {
             return graph_.units[unit].site.file == graph_.units[tangle.units[0]].site.file;
           });
  }

  std::string describe(const Tangle& tangle) const {
    if (tangle.edges.size() == tangle.shortest_cycle.size()) {
      return fmt::format("a cycle of {}: {}", count_of(tangle.units.size(), graph_.unit_noun()),
                         route(tangle.shortest_cycle));
    }
    return fmt::format(
        "a tangle of {}, whose {} cycle is {}", count_of(tangle.units.size(), graph_.unit_noun()),
        tangle.is_cycle_shortest ? "shortest" : "shortest known", route(tangle.shortest_cycle));
  }

  std::string route(std::span<const EdgeIndex> cycle) const {
    std::string text;
    for (const EdgeIndex edge : cycle | std::views::take(most_named_units)) {
      text += graph_.units[graph_.edges[edge].from].id + " → ";
    }
    return text + (cycle.size() > most_named_units ? "… → " : "") +
           graph_.units[graph_.edges[cycle.front()].from].id;
  }

  Finding& add(const std::string& rule, Level level, EdgeIndex at, std::string message) {
    return findings_.emplace_back(Finding{
        .rule = rule,
        .level = level,
        .message = std::move(message),
        .place = graph_.place(graph_.edges[at].site),
        .is_in_summary = ++counts_[level] > (level == Level::Note ? most_shown / 4 : most_shown)});
  }

  void list(std::string_view label, std::span<const EdgeIndex> edges, Finding& finding) const {
    for (const EdgeIndex index : edges | std::views::take(most_evidence)) {
      const Edge& edge = graph_.edges[index];
      finding.evidence.push_back(
          {fmt::format("{} {} → {}", label, graph_.units[edge.from].id, graph_.units[edge.to].id),
           graph_.place(edge.site)});
    }
    if (edges.size() > most_evidence) {
      finding.evidence.push_back(
          {fmt::format("and {} more, under `tangles` in --json", edges.size() - most_evidence)});
    }
  }

  const Graph& graph_;
  std::vector<Finding>& findings_;
  std::map<Level, std::size_t> counts_;
};

void add_gaps(std::span<const source::Gap> gaps, Finding finding, std::vector<Finding>& findings) {
  if (gaps.empty()) {
    return;
  }
  const std::size_t most = finding.level == Level::Note ? most_evidence / 4 : most_evidence;
  finding.place = gaps.front().place;
  for (const source::Gap& gap : gaps | std::views::take(most)) {
    finding.evidence.push_back({gap.text, gap.place});
  }
  if (gaps.size() > most) {
    finding.evidence.push_back({fmt::format("and {} more", gaps.size() - most)});
  }
  findings.push_back(std::move(finding));
}

}  // namespace

void add_findings(const Graph& graph, const Structure& structure, const Options& options,
                  std::vector<Finding>& findings) {
  Writer writer(graph, findings);
  for (const Tangle& tangle : structure.tangles) {
    writer.add_tangle(tangle, structure.mended_edges.has_value());
  }
  for (const Tangle& tangle : structure.loose_tangles) {
    writer.add_loose_tangle(tangle);
  }
  if (structure.mended_edges.value_or(0) > 0) {
    findings.push_back(
        {.rule = "stale-baseline",
         .level = Level::Note,
         .message = fmt::format("the baseline allows {} no longer on any cycle",
                                count_of(structure.mended_edges.value_or(0), "edge")),
         .place = {options.baseline},
         .next_step = "tighten it with --write-baseline"});
  }
  add_gaps(
      graph.mismatches,
      {"type-mismatch", Level::Warning,
       fmt::format("the written types clash in {}", count_of(graph.mismatches.size(), "call"))},
      findings);
  if (graph.edges.empty()) {
    findings.push_back(
        {.rule = "no-evidence",
         .message =
             fmt::format("no {} joins any of the {}, so there is no evidence of how they fit",
                         graph.edge_noun(), count_of(graph.units.size(), graph.unit_noun())),
         .place = {graph.files.front()},
         .next_step = graph.origin == Origin::Source && graph.grain != Grain::Function
                          ? "try --level function"
                          : ""});
  }
}

void add_graph_findings(const Graph& graph, const Cycles& cycles, const Options& options,
                        std::vector<Finding>& findings) {
  const source::Coverage& coverage = graph.coverage;
  add_gaps(graph.dangling,
           {"dangling-edge", Level::Warning,
            fmt::format("{} to or from an unknown unit; each counts with tension 1",
                        count_of(graph.dangling.size(), "dangling edge"))},
           findings);
  // A gate cannot say that there is no new cycle in a file that it has not read.
  add_gaps(coverage.unreadable,
           {"unreadable",
            options.baseline.empty() ? Level::Warning : Level::Error,
            fmt::format("{} could not be read, so edges may be missing",
                        count_of(coverage.unreadable.size(), "file")),
            {},
            {},
            "mend them, or list them under `exclude` in assay.toml"},
           findings);
  add_gaps(coverage.syntax_errors,
           {"partly-parsed", Level::Note,
            fmt::format("{} could be parsed only in part",
                        count_of(coverage.syntax_errors.size(), "file"))},
           findings);
  add_gaps(coverage.unresolved_imports,
           {"unresolved-import", Level::Note,
            fmt::format("{} could not be resolved",
                        count_of(coverage.unresolved_imports.size(), "import"))},
           findings);
  if (cycles.complete_up_to) {
    findings.push_back(
        {.rule = "cycles-capped",
         .level = Level::Note,
         .message = fmt::format("the list of cycles is capped at {}; it is complete up to {}",
                                cycles.size(), count_of(*cycles.complete_up_to, "unit")),
         .place = {graph.files.front()},
         .next_step = "tangles and cuts do not depend on it; for more, raise --max-cycles"});
  }
}

}  // namespace assay::tunnel
