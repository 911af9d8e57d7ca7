#include "cli/tunnel.h"

#include <iostream>

#include "base/error.h"
#include "base/text.h"
#include "tunnel/graph/graph_file.h"
#include "tunnel/output/diagram.h"

#include "tunnel/output/report.h"
#include "tunnel/output/saved.h"
#include "tunnel/regime.h"
#include "tunnel/stored.h"
#include "tunnel/structure/baseline.h"

namespace assay::cli {
namespace {

using tunnel::Verb;

fs::path project_at(const std::string& given) {
  fs::path project = existing_path(given);
  if (!fs::is_directory(project)) {
    throw Error("{} is a file; name the project's folder", given);
  }
  return project;
}

void require_paths(const TunnelArguments& arguments, std::size_t least, std::size_t most,
                   std::string_view usage) {
  const bool has_command = !arguments.ablation.command.empty();
  if (arguments.paths.size() < least || arguments.paths.size() > most ||
      has_command != (arguments.verb == "ablate")) {
    throw Error("usage: assay tunnel {} {}", arguments.verb, usage);
  }
}

void require_outputs(const TunnelArguments& arguments) {
  const bool has_structure = arguments.verb == "static" || arguments.verb == "run";
  const std::string of_structure = arguments.baseline + arguments.new_baseline + arguments.dot +
                                   arguments.mermaid + arguments.graph;
  if (!has_structure && !of_structure.empty()) {
    throw Error("baselines, --dot, --mermaid and --save-graph go with `static` or `run`");
  }

  for (const fs::path file : {arguments.new_baseline, arguments.html, arguments.dot,
                              arguments.mermaid, arguments.graph}) {
    require_place_for(file);
    // A baseline and a graph are JSON too, and are known by their content.
    const bool is_data =
        file != arguments.new_baseline && file != arguments.graph &&
        source::is_among(lower_case(file.extension().native()), {".json", ".jsonl"});
    const bool is_named = std::ranges::any_of(arguments.paths, [&](const std::string& path) {
      std::error_code absent;
      return fs::equivalent(file, path, absent);
    });
    const bool is_input =
        source::language_of(file) || is_data || is_named ||
        ((file == arguments.graph || file.filename() == tunnel::plain_graph_name ||
          file.native().ends_with(tunnel::hidden_graph_name)) &&
         !tunnel::is_own_graph(file));
    if (is_input && fs::is_regular_file(file)) {
      throw Error("will not overwrite {}, which assay did not write", file.string());
    }
  }
}

tunnel::Options options_for(const TunnelArguments& arguments, const fs::path& project) {
  tunnel::Options options =
      tunnel::read_options(project, settings::resolve(arguments.flags, project));
  const auto take = [](auto& target, const auto& flag) { target = flag.value_or(target); };
  const auto take_path = [](fs::path& target, const std::string& flag) {
    target = flag.empty() ? target : existing_path(flag);
  };
  options.use_cache = !arguments.no_cache;
  options.counts_all_imports |= arguments.counts_all_imports;
  take(options.grain, arguments.grain);
  take(options.cycle_depth, arguments.cycle_depth);
  options.most_cycles = arguments.most_cycles;
  take(options.threshold, arguments.threshold);
  take(options.tolerance, arguments.tolerance);
  options.estimator = arguments.estimator ? arguments.estimator : options.estimator;
  take(options.cell.radius, arguments.radius);
  take(options.cell.beta, arguments.beta);
  take_path(options.compile_commands, arguments.compile_commands);
  take_path(options.ranges_from, arguments.ranges_from);
  options.time_step = arguments.time_step;
  options.alpha = arguments.alpha;
  options.cell.centre = arguments.centre.empty() ? options.cell.centre : arguments.centre;
  // The baseline of the settings may be the one that is about to be written.
  if (!arguments.new_baseline.empty() || (arguments.verb != "static" && arguments.verb != "run")) {
    options.baseline.clear();
  }
  take_path(options.baseline, arguments.baseline);
  return options;
}

void write_exports(const TunnelArguments& arguments, const tunnel::Result& result) {
  if (!arguments.graph.empty()) {
    replace_file(arguments.graph, graph_text(result.graph, result.project));
  }
  if (!result.structure) {
    return;
  }
  if (!arguments.dot.empty()) {
    replace_file(arguments.dot, dot_text(result.graph, *result.structure));
  }
  if (!arguments.mermaid.empty()) {
    replace_file(arguments.mermaid, mermaid_text(result.graph, *result.structure));
  }
  if (!arguments.new_baseline.empty()) {
    write_baseline(arguments.new_baseline, result.graph, result.structure->tangles);
  }
}

/// Prints `document` under `--json`, if there is one. Says whether the findings fail the gate.
bool show(const report::Report& report, const std::string& document,
          const TunnelArguments& arguments, const settings::Settings& settings,
          const fs::path& project) {
  if (!arguments.json || document.empty()) {
    return deliver(report, arguments, settings, {project, {}}) == status_findings;
  }
  write_reports(report, arguments, settings, {project, {}});
  std::cout << document;
  flush_output();
  return fails(report.findings(), settings.fail_on.value_or(report::FailOn::Error));
}

int run_phases(const TunnelArguments& arguments, Verb verb) {
  const std::vector<std::string>& paths = arguments.paths;
  const bool needs_traces = verb == Verb::Dynamic || verb == Verb::Purpose;
  require_paths(arguments, needs_traces ? 1 : 0, needs_traces || verb == Verb::Run ? 2 : 1,
                needs_traces        ? "[PROJECT] TRACES"
                : verb == Verb::Run ? "[PROJECT] [TRACES]"
                                    : "[PROJECT]");
  const bool has_traces = needs_traces || paths.size() == 2;
  const fs::path project = project_at(paths.size() > (has_traces ? 1 : 0) ? paths.front() : ".");
  const tunnel::Options options = options_for(arguments, project);
  const tunnel::Result result =
      run_tunnel(verb, project, has_traces ? existing_path(paths.back()) : "", options);
  write_exports(arguments, result);
  const auto report = view_report(result);
  const std::string document =
      verb == Verb::Run ? tunnel::json_text(project, [&](auto& json) { write_json(*report, json); })
                        : "";
  const bool has_failed = show(*report, document, arguments, options.settings, project);
  if (verb == Verb::Run) {
    const fs::path saved = save_result(result, document);
    std::cerr << "Result saved to " << report::printable(saved.native()) << '\n';
  }
  if (options.settings.fail_on || !options.baseline.empty()) {
    return has_failed ? status_findings : status_passed;
  }
  if (verb != Verb::Run || result.order().value_or(0) >= tunnel::least_coherent) {
    return status_passed;
  }
  std::cerr << fmt::format(
      "The status is 1, as in wt, because R is not at least {:.2f}. With --fail-on error, findings "
      "decide it.\n",
      tunnel::least_coherent);
  return status_findings;
}

int show_saved(const TunnelArguments& arguments) {
  require_paths(arguments, 0, 1, "[FILE]");
  const fs::path given = existing_path(arguments.paths.empty() ? "." : arguments.paths.front());
  const auto [result, document] =
      tunnel::read_saved_result(fs::is_directory(given) ? tunnel::find_saved_result(given) : given);
  write_exports(arguments, result);
  const bool has_failed =
      show(*view_report(result), document, arguments, arguments.flags, result.project);
  return has_failed && arguments.flags.fail_on ? status_findings : status_passed;
}

int run_ablation(const TunnelArguments& arguments) {
  require_paths(arguments, 0, 1, "[PROJECT] -- TEST_COMMAND");
  if (const double alpha = arguments.alpha.value_or(tunnel::default_alpha);
      alpha < 1e-12 || alpha >= 0.5) {
    throw Error("--alpha: expected a level from 1e-12 to under 0.5, not {}", alpha);
  }
  const fs::path project = project_at(arguments.paths.empty() ? "." : arguments.paths.front());
  const tunnel::Options options = options_for(arguments, project);
  tunnel::AblationOptions chosen = arguments.ablation;
  chosen.margin = arguments.margin.value_or(chosen.margin);
  tunnel::Ablation ablation = ablate(project, options, chosen);

  return deliver(*make_report(std::move(ablation)), arguments, options.settings, {project, {}});
}

}  // namespace

int run_tunnel(const TunnelArguments& arguments) {
  static const std::map<std::string_view, Verb> phases{{"static", Verb::Static},
                                                       {"dynamic", Verb::Dynamic},
                                                       {"purpose", Verb::Purpose},
                                                       {"run", Verb::Run},
                                                       {"init", Verb::Init}};
  require_outputs(arguments);
  if (arguments.verb == "report") {
    return show_saved(arguments);
  }
  return arguments.verb == "ablate" ? run_ablation(arguments)
                                    : run_phases(arguments, phases.at(arguments.verb));
}

}  // namespace assay::cli
