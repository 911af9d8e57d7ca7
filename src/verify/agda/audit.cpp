#include "verify/agda/audit.h"

#include <algorithm>
#include <map>

#include "verify/agda/code.h"
#include "verify/agda/dependencies.h"

namespace assay::verify::agda {
namespace {

Assumption blanket(Link link, Assumption::Kind kind, std::string detail) {
  return {link.name, kind, {link}, std::move(detail)};
}

class Auditor {
 public:
  Auditor(const Run& run, const Stage& stage) : run_(run), stage_(stage) {}

  void add(UnitId unit) {
    const Module& module = run_.plan.modules[unit.index];
    const std::optional<Link>& macro = find_postulating_macro(unit);
    if (run_.builds.is_safe(unit)) {
      dependencies_.add_safe(module.name);
      return;
    }
    Page page = read_page(unit);
    add_options(module, page);
    add_build(run_.builds.load(unit), page);
    if (macro) {
      page.blanket.push_back(
          blanket(*macro, Assumption::Kind::Axiom, "a macro could postulate anything with it"));
    }
    dependencies_.add(page);
  }

  const Dependencies& dependencies() const { return dependencies_; }

 private:
  /// Even a safe module can define such a macro for its importers.
  const std::optional<Link>& find_postulating_macro(UnitId unit) {
    std::optional<Link> macro = run_.plan.modules[unit.index].postulating_macro;
    for (const UnitId import : run_.plan.units[unit.index].imports) {
      macro = macro ? macro : postulating_macros_.at(import);
    }
    return postulating_macros_[unit] = std::move(macro);
  }

  Page read_page(UnitId unit) const {
    const Module& module = run_.plan.modules[unit.index];
    const Unit& source = run_.plan.units[unit.index];
    Page page{.name = module.name,
              .file = source.path,
              .outline = read_outline(read_unit(source), extension_of(source.path)),
              .highlighting = Highlighting(read_file(stage_.page(module))),
              .imports = {},
              .blanket = {},
              .allows_holes = {}};
    for (const UnitId import : source.imports) {
      page.imports.push_back(run_.plan.modules[import.index].name);
    }
    return page;
  }

  void add_options(const Module& module, Page& page) const {
    for (const std::string& option : unsafe_options(run_.context, run_.toolchain, module)) {
      const bool is_flag = std::ranges::count(module.library->flags, option) > 0;
      const Link link{option,
                      is_flag ? Place{module.library->file.string(), module.library->flags_line, 0}
                              : module.options_place};
      if (option == "--allow-unsolved-metas" || option == "--allow-incomplete-matches") {
        page.allows_holes = blanket(link, Assumption::Kind::Hole, "it lets Agda accept holes");
      } else if (option != "--rewriting") {  // Only a REWRITE pragma gives it any effect.
        page.blanket.push_back(
            blanket(link, Assumption::Kind::DisabledCheck, "--safe refuses this option"));
      }
    }
  }

  static void add_build(const Build& build, Page& page) {
    if (build.mode == Mode::WithHoles) {
      page.allows_holes = blanket({page.name, {page.file.string(), 1, 1}}, Assumption::Kind::Hole,
                                  "it has unsolved metas");
    }
    if (build.refusal) {
      page.blanket.push_back(blanket({page.name, build.refusal->place},
                                     Assumption::Kind::DisabledCheck, build.refusal->text));
    }
  }

  const Run& run_;
  const Stage& stage_;
  Dependencies dependencies_;
  std::map<UnitId, std::optional<Link>> postulating_macros_;
};

}  // namespace

Findings find_assumptions(const Run& run, UnitId unit, const Stage& stage,
                          std::span<const std::size_t> positions) {
  Auditor auditor(run, stage);
  for (const UnitId member : run.plan.closure(unit)) {
    auditor.add(member);
  }
  return auditor.dependencies().trace(run.plan.modules[unit.index].name, positions);
}

}  // namespace assay::verify::agda
