#include "verify/agda/checker.h"

#include <fmt/format.h>

#include <algorithm>

#include "verify/agda/claims.h"
#include "verify/agda/code.h"

namespace assay::verify::agda {
namespace {

/// Agda's exit status when it refuses a file, as opposed to crashing.
constexpr int refused_status = 42;
/// The same for a bad option or library file.
constexpr int usage_status = 71;

/// One run of Agda.
struct Attempt {
  Stage stage;
  process::Outcome outcome;
  std::vector<Message> messages;

  bool was_refused() const {
    return outcome.exited() && (outcome.code == refused_status || outcome.code == usage_status) &&
           !messages.empty();
  }

  /// Null if there is none, or if Agda did not refuse the file.
  const Message* find(bool (Message::*is_wanted)() const) const {
    const auto found = std::ranges::find_if(messages, is_wanted);
    return was_refused() && found != messages.end() ? &*found : nullptr;
  }
};

bool is_hole(const Message& message) {
  return message.is_unsolved() || message.is_missing_definition();
}

Problem hole(std::string message, Place place) {
  return {.verdict = Verdict::Incomplete,
          .rule = "hole",
          .message = std::move(message),
          .place = std::move(place),
          .next_step = "finish the definition"};
}

bool rests_on_hole(const Claim& claim) {
  return std::ranges::count(claim.assumptions, Assumption::Kind::Hole, &Assumption::kind) > 0;
}

class Checker {
 public:
  Checker(const Run& run, UnitId unit)
      : run_(run),
        id_(unit),
        unit_(run.plan.units[unit.index]),
        module_(run.plan.modules[unit.index]),
        text_(read_unit(unit_)),
        outline_(read_outline(text_, extension_of(unit_.path))),
        imports_(run.plan.closure(unit)) {
    imports_.pop_back();
  }

  Checked check() && {
    for (const UnitId import : imports_) {
      if (run_.builds.load(import).is_stuck) {
        return unfinished({imports_hole(import)});
      }
    }
    Build build;
    build.mode = could_be_safe() ? Mode::Safe : Mode::AsWritten;
    std::optional<Attempt> last(attempt(build.mode));
    const Message* refusal = last->find(&Message::is_unsafe_feature);
    if (build.mode == Mode::Safe && refusal != nullptr) {
      build.refusal = *refusal;
      build.mode = Mode::AsWritten;
      last.emplace(attempt(build.mode));
    }
    return last->outcome.succeeded() ? accepted(build, *last) : not_accepted(build, *last);
  }

 private:
  bool could_be_safe() const {
    return !module_.looks_unsafe &&
           std::ranges::all_of(unit_.imports,
                               [&](UnitId import) { return run_.builds.is_safe(import); }) &&
           (module_.asks_for_safe() ||
            unsafe_options(run_.context, run_.toolchain, module_).empty());
  }

  Attempt attempt(Mode mode) const {
    Stage stage(run_.toolchain.version);
    for (const UnitId import : imports_) {
      const Module& module = run_.plan.modules[import.index];
      const Unit& source = run_.plan.units[import.index];
      if (module.library->origin != Library::Origin::Builtin) {
        stage.add(module, run_.builds.load(import).mode, source.path, read_unit(source),
                  run_.builds.interface(import));
      }
    }
    stage.add(module_, mode, unit_.path, text_, {});
    process::Outcome outcome = stage.run(run_.context, run_.toolchain);
    std::vector<Message> messages =
        read_messages(stage.with_original_paths(outcome.out + outcome.err));
    return {std::move(stage), std::move(outcome), std::move(messages)};
  }

  Problem imports_hole(UnitId import) const {
    return hole(fmt::format("{} imports {}, which has holes", module_.name,
                            run_.plan.modules[import.index].name),
                {run_.plan.units[import.index].path.string(), 0, 0});
  }

  std::vector<Definition> definitions() const {
    PlainTypes plain = standard_plain_types();
    for (const UnitId import : imports_) {
      const Module& module = run_.plan.modules[import.index];
      plain.insert(module.plain_types.begin(), module.plain_types.end());
    }
    update_plain_types(outline_, plain);
    return find_claims(outline_, plain);
  }

  Claim claim_for(const Definition& definition, Verdict verdict) const {
    const Token& name = outline_.tokens[definition.token];
    Claim claim;
    claim.name = definition.name;
    claim.place = {unit_.path.string(), name.line, name.column};
    claim.verdict = verdict;
    return claim;
  }

  /// Status 0 alone is no evidence: Agda must also have written the interface or the pages.
  Checked accepted(const Build& build, const Attempt& attempt) const {
    const bool is_safe = build.mode == Mode::Safe;
    if (!fs::is_regular_file(is_safe ? attempt.stage.interface() : attempt.stage.page(module_))) {
      return failure(no_answer("agda", attempt.outcome, run_.context.options().limits));
    }
    if (is_literate(unit_.path) &&
        !Highlighting(read_file(attempt.stage.page(module_))).agrees_with(outline_.tokens)) {
      return failure({.verdict = Verdict::Unknown,
                      .rule = "unchecked-part",
                      .message = "Agda and assay disagree on which parts of this file are code",
                      .next_step = "look for unusual spaces around its code blocks"});
    }
    run_.builds.save(id_, build, attempt.stage.interface());
    Checked checked;
    std::vector<std::size_t> positions;
    for (const Definition& definition : definitions()) {
      checked.claims.push_back(claim_for(definition, Verdict::Proved));
      positions.push_back(outline_.tokens[definition.token].start);
    }
    if (is_safe) {
      return checked;
    }
    Findings findings = find_assumptions(run_, id_, attempt.stage, positions);
    for (std::size_t index = 0; index < positions.size(); ++index) {
      checked.claims[index].assumptions = std::move(findings.beneath[index]);
    }
    if (std::ranges::none_of(checked.claims, rests_on_hole)) {
      checked.problems = find_other_holes(findings);
    }
    return checked;
  }

  /// Holes that no claim reaches: the file's own, and those that stop Agda from importing.
  std::vector<Problem> find_other_holes(const Findings& findings) const {
    if (const std::optional<Assumption>& own = findings.own_hole) {
      return {hole(fmt::format("{}: {}", own->name, own->detail), own->chain.back().place)};
    }
    for (const UnitId import : imports_) {
      if (run_.builds.load(import).mode == Mode::WithHoles) {
        return {imports_hole(import)};
      }
    }
    return {};
  }

  Checked not_accepted(Build build, const Attempt& last) const {
    if (!last.was_refused()) {
      return failure(no_answer("agda", last.outcome, run_.context.options().limits));
    }
    if (last.find(&Message::is_unsolved) != nullptr && !module_.asks_for_safe()) {
      build.mode = Mode::WithHoles;
      if (const Attempt lenient = attempt(build.mode); lenient.outcome.succeeded()) {
        return accepted(build, lenient);
      }
    }
    // Warnings come before the error that stopped Agda.
    const auto error = std::find_if_not(last.messages.rbegin(), last.messages.rend(), is_hole);
    if (error != last.messages.rend()) {
      return failure(prover_error(error->text, error->place));
    }
    std::vector<Problem> holes;
    holes.reserve(last.messages.size());
    for (const Message& message : last.messages) {
      holes.push_back(hole(message.text, message.place));
    }
    return unfinished(std::move(holes));
  }

  Checked unfinished(std::vector<Problem> holes) const {
    run_.builds.save(id_, {.mode = Mode::AsWritten, .is_stuck = true, .refusal = {}}, {});
    Checked checked;
    checked.problems = std::move(holes);
    for (const Definition& definition : definitions()) {
      checked.claims.push_back(claim_for(definition, Verdict::Incomplete));
      checked.claims.back().reason = "Agda does not finish checking a file that has such holes";
    }
    return checked;
  }

  const Run& run_;
  UnitId id_;
  const Unit& unit_;
  const Module& module_;
  std::string text_;
  Outline outline_;
  /// Direct or not.
  std::vector<UnitId> imports_;
};

}  // namespace

Checked check_module(const Run& run, UnitId unit) { return Checker(run, unit).check(); }

}  // namespace assay::verify::agda
