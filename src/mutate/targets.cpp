#include "mutate/targets.h"

#include "base/error.h"
#include "lang/move/mutation/operators.h"
#include "lang/move/package/manifest.h"
#include "mutate/move_specs.h"
#include "mutate/p_models.h"
#include "mutate/selection.h"

namespace assay::mutate {

std::vector<fs::path> targets_among(std::span<const fs::path> files) {
  std::vector<fs::path> targets;
  for (const fs::path& file : files) {
    if (move::is_manifest(file) || p::is_project_file(file)) {
      targets.push_back(move::is_manifest(file) ? file.parent_path() : file);
    }
  }
  return targets;
}

Result mutate_targets(std::span<const fs::path> targets, const MoveOptions& move_options,
                      const p::Choice& models, Options options) {
  const auto is_move = [&](const fs::path& target) {
    std::error_code absent;
    return !move_options.loose_files.empty() || fs::exists(target / move::manifest_name, absent);
  };
  std::vector<std::string_view> operators;
  if (std::ranges::any_of(targets, is_move)) {
    operators.assign(move::mutation_names.begin(), move::mutation_names.end());
  }
  if (!std::ranges::all_of(targets, is_move)) {
    if (!options.commands.run.empty() || options.commands.confirms) {
      throw Error("--run and --confirm are for Move packages, not P projects");
    }
    if (options.against_specs || options.writes_tests) {
      throw Error("--against specs and --write-tests are for Move packages, not P projects");
    }
    std::ranges::copy_if(p::mutation_names, std::back_inserter(operators),
                         [&](auto name) { return std::ranges::count(operators, name) == 0; });
  }
  options.known_operators = operators;
  require_known("operator", options.selection.operators, operators);
  apply_move_presets(move_options, options);

  const bool needs_tests = !options.only_generates && (options.keep_going || targets.size() > 1);
  const auto open = [&](const fs::path& target, Workers& workers) -> std::unique_ptr<Subject> {
    if (is_move(target)) {
      return (options.against_specs ? open_move_specs : open_move_package)(
          target, move_options, options, workers, needs_tests);
    }
    const auto model = std::make_shared<const p::Model>(target, models, options.settings);
    return needs_tests && !model->has_tests()
               ? nullptr
               : make_subject(model, {default_plan(*model)}, options, workers);
  };
  return run_mutants(targets, open, options);
}

}  // namespace assay::mutate
