#include "mutate/move_package.h"

#include "base/text.h"
#include "lang/move/killing/hunt.h"
#include "lang/move/mutation/digests.h"
#include "lang/move/mutation/operators.h"
#include "lang/move/mutation/toolchain.h"

namespace assay::mutate {

namespace {

/// A comparison that has an answer tends to have it at once, and there are many.
constexpr double usual_comparing_seconds = 2;

}  // namespace

MovePackage::MovePackage(const move::Program& program, const MoveOptions& move_options,
                         const Options& options, Workers& workers)
    : move_options_(move_options), options_(options), workers_(workers), graph_(program) {
  for (const move::Function* function : graph_.functions()) {
    const move::Module& module = *function->module;
    const bool is_shipped =
        !move_options.loose_files.empty() ||
        is_within(function->body.source->file(), program.root().folder / "sources");
    const auto is_marked = [&](std::string_view mark) {
      return function->has(mark) || find_attribute(module.attributes, mark) != nullptr;
    };
    if (is_shipped && module.kind == move::Module::Kind::Module && !is_for_tests(*function) &&
        !is_marked("verify_only")) {
      functions_.push_back(function);
      units_.push_back({fmt::format("{}::{}", module.name, function->name), function->body,
                        is_marked("mutation::skip")});
    }
  }
}

std::vector<Mutant> MovePackage::mutants_of(std::size_t unit) const {
  std::vector<Mutant> mutants;
  for (move::Edit& edit :
       edits_of(graph_, *functions_[unit], move_options_.package.version.has_value())) {
    mutants.push_back(
        {edit.span, std::move(edit.replacement),
         std::string(move::mutation_names.at(static_cast<std::size_t>(edit.mutation))), unit,
         units_[unit].name, edit.expression, edit.weight});
  }
  return mutants;
}

fs::path MovePackage::copy_into(const fs::path& scratch) const {
  return copy_packages(program().packages(), scratch);
}

Digest MovePackage::digest() const {
  return digest_parts({digest_of(program().packages()),
                       std::to_string(static_cast<int>(program().model().dialect().version))});
}

smt::Z3& MovePackage::solver() {
  const settings::Settings& settings = options_.settings;
  return *solver_.get([&] {
    return std::make_unique<smt::Z3>(
        smt::Z3::Options{settings.sandbox.value_or(process::SandboxKind::Automatic),
                         settings.memory, options_.deadline});
  });
}

process::Seconds MovePackage::comparing_time() const {
  return process::Seconds(options_.settings.timeout.value_or(usual_comparing_seconds));
}

Remarks MovePackage::hunt(const move::Suite& suite, std::span<Mutant> mutants) {
  std::vector<Mutant*> missed;
  std::vector<move::killing::Quarry> quarry;
  for (Mutant& mutant : mutants) {
    if (mutant.is(Status::Survived) || mutant.is(Status::Uncovered)) {
      const move::Function& function = function_of(mutant);
      missed.push_back(&mutant);
      quarry.push_back({full_name(function), mutant.span.begin - function.body.begin,
                        mutant.span.end - mutant.span.begin, mutant.replacement});
    }
  }
  if (missed.empty()) {
    return {};
  }
  const move::CallGraph graph(suite.program());
  const move::killing::Hunt hunt{
      suite, graph, move_options_.package, options_.settings, solver(), comparing_time(), workers_};
  std::vector<move::killing::Draft> drafts = draft_tests(hunt, quarry);
  Remarks remarks{.diff =
                      options_.writes_tests ? prove_drafts(hunt, std::move(drafts), quarry) : ""};
  for (std::size_t at = 0; at < missed.size(); ++at) {
    Mutant& mutant = *missed[at];
    mutant.judgement.status =
        quarry[at].is_equivalent ? Status::Equivalent : mutant.judgement.status;
    mutant.difference = mutant.difference.empty() ? quarry[at].difference : mutant.difference;
    mutant.killing_test = quarry[at].test;
  }
  if (solver().is_out_of_time()) {
    remarks.findings.push_back(
        {.rule = "out-of-budget",
         .level = report::Level::Note,
         .message = "the time budget ran out before every missed mutant was explained",
         .place = {folder()},
         .next_step = "raise --budget, or run `assay mutate --explain`"});
  }
  return remarks;
}

std::vector<move::Package> load_move_package(const fs::path& folder, const MoveOptions& options) {
  return options.loose_files.empty()
             ? move::load_packages(folder, options.package.load)
             : move::load_loose_files(folder, options.loose_files, options.package.load);
}

}  // namespace assay::mutate
