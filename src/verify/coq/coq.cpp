// Three processes see each file. The first compiles it, and is not trusted. The second reads from
// the compiled file what each constant rests on. The third is coqchk.
#include "verify/coq/coq.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "verify/coq/claims.h"
#include "verify/coq/comparison.h"
#include "verify/coq/compile.h"
#include "verify/coq/holes.h"
#include "verify/coq/recheck.h"

namespace assay::verify {
namespace coq {
namespace {

class CoqProver : public Assistant {
 public:
  explicit CoqProver(Context& context) : context_(context), coq_(context) {}

  std::span<const Unit> plan(std::span<const fs::path> files) override {
    layout_ = lay_out(files, coq_, context_);
    planned_ = layout_.units.size();
    return layout_.units;
  }

  std::optional<Checked> check(UnitId unit) override {
    auto problem = compile(shop(), unit);
    if (!problem) {
      return std::nullopt;
    }
    if (problem->next_step.empty() && is_unlisted(unit)) {
      problem->next_step =
          "its project does not list this file; if it is unused, name it under `exclude` in "
          "assay.toml";
    }
    Checked checked = failure(*std::move(problem));
    checked.tool = coq_.description();
    return checked;
  }

  std::vector<Checked> audit(std::span<const UnitId> units) override {
    const Workshop workshop = shop();
    std::vector<Checked> results(units.size());
    for (Graph& graph : graphs_of(units)) {
      const bool rechecks = context_.options().rechecks;
      if (rechecks) {
        recheck(workshop, graph);
      }
      Origins origins(workshop, graph);
      for (const Member& member : graph.members) {
        Checked& result = results.at(std::ranges::find(units, member.unit) - units.begin());
        result = result_of(graph, member, origins);
        result.trust = rechecks ? result.trust : trust_one_prover;
      }
    }
    context_.workers().for_each(units.size(), [&](std::size_t index) {
      if (units[index].index < planned_ && refusal_in(results[index]) == nullptr) {
        add_goals(workshop, units[index], results[index]);
      }
    });
    return results;
  }

  std::vector<fs::path> artefacts(UnitId unit) override { return {shop().tree.artefact(unit)}; }

  void grade(Grading grading) override {
    if (!coq_.supports_helpers()) {
      throw Error(
          "--challenge needs Coq 8.16 with its OCaml libraries (libcoq-core-ocaml-dev), "
          "which {} lacks",
          coq_.description());
    }
    grading_ = std::move(grading);
  }

  std::unique_ptr<Holes> holes(UnitId unit, std::span<const OpenGoal> /*goals*/) override {
    return holes_of(shop(), unit);
  }

  UnitId add_variant(UnitId unit, const fs::path& file) override {
    BuildTree& built = tree();
    const UnitId variant{layout_.units.size()};
    layout_.units.push_back(variant_of(layout_.units[unit.index], file));
    layout_.targets.push_back(layout_.targets[unit.index]);
    layout_.targets.back().artefact = fmt::format("variants/{}.vo", variant.index);
    layout_.targets.back().shared_header.reset();
    built.add(variant);
    return variant;
  }

 private:
  BuildTree& tree() {
    return *tree_.get([&] { return std::make_unique<BuildTree>(layout_); });
  }

  Workshop shop() { return {context_, coq_, layout_, tree()}; }

  bool is_unlisted(UnitId unit) const {
    const auto& listed = layout_.targets[unit.index].group->project.listed;
    return !listed.empty() &&
           std::ranges::count(listed | std::views::keys, layout_.units[unit.index].path) == 0;
  }

  const Demands& demands() {
    return *demands_.get([&] { return std::make_unique<Demands>(shop(), grading_); });
  }

  std::vector<Graph> graphs_of(std::span<const UnitId> units) {
    std::vector<Graph> graphs;
    std::vector<UnitId> held;
    std::vector<UnitId> free;
    for (const UnitId unit : units) {
      if (coq_.supports_helpers()) {
        (grading_.held.contains(unit) ? held : free).push_back(unit);
      } else {
        graphs.push_back(query_artefact(shop(), unit));
      }
    }
    if (!free.empty()) {
      graphs = read_artefacts(shop(), free);
    }
    if (!held.empty()) {
      std::ranges::move(read_artefacts(shop(), held, demands().request()),
                        std::back_inserter(graphs));
    }
    return graphs;
  }

  std::set<UnitId> with_imports(UnitId unit) const {
    std::set<UnitId> seen{unit};
    for (std::vector<UnitId> waiting{unit}; !waiting.empty();) {
      const UnitId next = waiting.back();
      waiting.pop_back();
      std::ranges::copy_if(layout_.units[next.index].imports, std::back_inserter(waiting),
                           [&](UnitId import) { return seen.insert(import).second; });
    }
    return seen;
  }

  Checked result_of(const Graph& graph, const Member& member, Origins& origins) {
    Checked checked = member.libraries.empty() ? Checked{.problems = member.problems}
                                               : claims_of(graph, member, origins);
    if (grading_.held.contains(member.unit) && !member.libraries.empty()) {
      demands().hold(graph, member, origins, checked);
    }
    checked.tool = coq_.description();
    std::ranges::copy(layout_.targets[member.unit.index].project_problems,
                      std::back_inserter(checked.problems));
    const BuildTree& tree = shop().tree;
    const std::set<UnitId> planned = with_imports(member.unit);
    for (const std::size_t index : member.libraries) {
      const Library& library = graph.libraries[index];
      const auto unit = tree.unit_of(library.file);
      if (!unit) {
        // Its source is what tells its holes from its axioms.
        const fs::path original = tree.original_of(library.file);
        checked.inputs.insert(checked.inputs.end(),
                              {original, fs::path(original).replace_extension(".v")});
      } else if (!planned.contains(*unit)) {
        // Its verdict would not be waited for, nor its text be in the cache key.
        checked.problems.push_back(
            {.verdict = Verdict::Unknown,
             .rule = "hidden-import",
             .message = fmt::format("it loads {} without a plain Require", library.name)});
      }
    }
    return checked;
  }

  Context& context_;
  Installation coq_;
  Layout layout_;
  /// Later units are variants.
  std::size_t planned_ = 0;
  Lazy<std::unique_ptr<BuildTree>> tree_;
  /// Holds no unit unless there is a challenge.
  Grading grading_;
  Lazy<std::unique_ptr<Demands>> demands_;
};

}  // namespace
}  // namespace coq

std::unique_ptr<Prover> make_coq_prover(Context& context) {
  return std::make_unique<coq::CoqProver>(context);
}

}  // namespace assay::verify
