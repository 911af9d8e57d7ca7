#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "verify/coq/graph.h"
#include "verify/coq/sentences.h"

namespace assay::verify::coq {
namespace {

template <typename Enum, std::size_t Size>
Enum parse_name(std::string_view word, const std::array<std::string_view, Size>& names) {
  const auto* found = std::ranges::find(names, word);
  if (found == names.end()) {
    throw Error("the Coq auditor wrote an unknown word: {}", word);
  }
  return static_cast<Enum>(found - names.begin());
}

std::vector<std::size_t> parse_indices(std::string_view text, std::size_t limit) {
  std::vector<std::size_t> indices;
  for (const std::string_view word : split(text)) {
    indices.push_back(parse_integer(word).value_or(-1));
    if (indices.back() >= limit) {
      throw Error("the Coq auditor wrote a bad index: {}", word);
    }
  }
  return indices;
}

Node parse_node(const std::vector<std::string>& fields, const Graph& graph) {
  constexpr std::array<std::string_view, 6> forms{"defined",   "opaque",  "instance",
                                                  "inductive", "assumed", "premise"};
  constexpr std::array<std::string_view, 4> natures{"proof", "data", "unsure", "holds-proof"};
  return {.name = fields.at(1),
          .origin = fields.at(2),
          .origin_library = parse_indices(fields.at(3), graph.libraries.size()).at(0),
          .form = parse_name<Node::Form>(fields.at(4), forms),
          .nature = parse_name<Node::Nature>(fields.at(5), natures),
          .disabled_checks = fields.at(6),
          .uses = parse_indices(fields.at(7), graph.nodes.size())};
}

Counterpart parse_counterpart(const std::vector<std::string>& fields, const Graph& graph) {
  const auto node_at = [&](std::size_t field) {
    return parse_indices(fields.at(field), graph.nodes.size()).at(0);
  };
  if (fields[0] != "changed") {
    return {.node = fields[0] == "same" ? std::optional(node_at(1)) : std::nullopt};
  }
  return {.node = node_at(1),
          .aspect = fields.at(5),
          .wanted = fields.at(2),
          .wanted_library = fields.at(3),
          .given = node_at(4),
          .wanted_part = fields.at(6),
          .given_part = fields.at(7)};
}

process::Outcome run_auditor(const Workshop& shop, std::span<const UnitId> units,
                             std::string_view demands) {
  std::string request(demands);
  for (const UnitId unit : units) {
    request += request_for(shop, unit, "unit");
  }
  const process::Scratch scratch;
  process::Command command = shop.coq.command(Helper::Auditor, {}, scratch.path());
  command.input = scratch.path() / "request";
  command.readable.push_back(shop.tree.path());
  command.limits.output = 256 * process::mebibyte;
  write_file(command.input, request);
  return shop.context.sandbox().run(command);
}

}  // namespace

std::vector<Graph> parse_graphs(std::string_view output, std::span<const UnitId> units) try {
  std::vector<Graph> graphs(1);
  std::vector<std::string> fields;
  Member next;
  for (const std::string_view line : split_lines(output)) {
    boost::split(fields, line, [](char c) { return c == '\t'; });
    Graph& graph = graphs.back();
    if (fields[0] == "batch") {
      graphs.emplace_back();
    } else if (fields[0] == "library") {
      graph.libraries.push_back({fields.at(1), fields.at(2)});
    } else if (fields[0] == "node") {
      graph.nodes.push_back(parse_node(fields, graph));
    } else if (is_one_of(fields[0], {"missing", "same", "changed"})) {
      next.counterparts.push_back(parse_counterpart(fields, graph));
    } else if (fields[0] == "permitted") {
      next.permitted = parse_indices(fields.at(1), graph.nodes.size());
    } else if (fields[0] == "unfit") {
      next.unfit.push_back(fields.at(1));
    } else if (units.empty()) {
      throw Error("the Coq auditor answered for too many files");
    } else {
      next.unit = units.front();
      Member& member = graph.members.emplace_back(std::exchange(next, {.unfit = next.unfit}));
      units = units.subspan(1);
      if (fields[0] == "unit") {
        member.libraries = parse_indices(fields.at(1), graph.libraries.size());
        member.nodes = parse_indices(fields.at(2), graph.nodes.size());
      } else {
        member.problems.push_back(
            {.verdict = Verdict::Unknown,
             .rule = "no-answer",
             .message = "the compiled file could not be audited: " + fields.back()});
      }
    }
  }
  if (!units.empty()) {
    throw Error("the Coq auditor did not answer for every file");
  }
  return graphs;
} catch (const std::out_of_range&) {
  throw Error("the Coq auditor wrote a line with too few fields");
}

std::string request_for(const Workshop& shop, UnitId unit, std::string_view verb) {
  std::string request;
  for (const std::vector<Root>& roots : {shop.coq.roots(), shop.tree.roots(unit)}) {
    for (const Root& root : roots) {
      request += fmt::format("root\t{}\t{}\n", root.folder.string(), root.logical);
    }
  }
  return request + fmt::format("{}\t{}\n", verb, shop.tree.artefact(unit).string());
}

std::vector<Graph> read_artefacts(const Workshop& shop, std::span<const UnitId> units,
                                  std::string_view demands) {
  const process::Outcome outcome = run_auditor(shop, units, demands);
  if (outcome.succeeded()) {
    return parse_graphs(outcome.out, units);
  }
  if (units.size() == 1) {
    const Problem problem = no_answer("the auditor", outcome, shop.context.options().limits);
    return {Graph{.members = {{.unit = units[0], .problems = {problem}}}}};
  }
  std::vector<Graph> graphs;
  for (const UnitId& unit : units) {
    std::ranges::move(read_artefacts(shop, {&unit, 1}, demands), std::back_inserter(graphs));
  }
  return graphs;
}

}  // namespace assay::verify::coq
