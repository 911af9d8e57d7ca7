#include "tunnel/tunnel.h"

#include "base/error.h"
#include "report/report.h"
#include "tunnel/dynamics/names.h"
#include "tunnel/graph/graph_file.h"
#include "tunnel/graph/load.h"
#include "tunnel/stored.h"

namespace assay::tunnel {
namespace {

using report::Level;

class Run {
 public:
  Run(Verb verb, const fs::path& project, Options options)
      : options_(std::move(options)),
        workers_(options_.settings.jobs.value_or(available_cores())),
        slot_(workers_),
        result_{.verb = verb, .project = project} {}

  Result whole(const fs::path& traces_path) {
    const Verb verb = result_.verb;
    if (verb != Verb::Purpose) {
      result_.graph = load_graph(result_.project, options_, workers_, result_.passed_over);
    }
    std::optional<Traces> traces;
    if (!traces_path.empty()) {
      traces = load_traces(traces_path);
    } else if (result_.graph.units.empty()) {
      refuse_emptiness();
    }
    if (verb == Verb::Init) {
      save_graph();
    } else if (verb == Verb::Static || verb == Verb::Run) {
      add_structure();
    }
    if (traces && verb != Verb::Purpose) {
      add_dynamics(*traces);
    } else if (verb == Verb::Run) {
      add_unchecked();
    }
    if (traces && verb == Verb::Purpose && !traces->has_states()) {
      throw Error("{} holds no states, only times", traces_path.string());
    }
    if (traces && verb != Verb::Dynamic && traces->has_states()) {
      result_.purpose = analyse_purpose(*traces, options_, result_.findings);
    }
    return finish();
  }

  std::optional<Result> of_sources(std::span<const fs::path> files) {
    std::vector<PassedOver> products;
    result_.graph =
        extract_graph(result_.project, source::sources_among(files, result_.project, products),
                      options_, workers_);
    if (result_.graph.edges.empty() && options_.baseline.empty()) {
      return std::nullopt;
    }
    add_structure();

    return finish();
  }

 private:
  [[noreturn]] void refuse_emptiness() const {
    if (result_.graph.origin == Origin::Supplied) {
      throw Error("{} has no units, so there is no evidence", result_.graph.files.front());
    }
    throw Error("found no {} and no {} in {}{}", plain_graph_name,
                result_.graph.coverage.files == 0
                    ? "C, C++, Rust, Python, Go, JavaScript or TypeScript"
                    : "functions",
                result_.project.string(),
                report::describe_passed_over(result_.passed_over, {fs::current_path(), {}}));
  }

  Traces load_traces(const fs::path& path) {
    const UnitNames names(result_.graph);
    const Reading reading{options_.ranges, options_.spans, [&](std::string_view name) {
                            return names.find(name) || options_.ranges.contains(name) ||
                                   std::ranges::any_of(options_.loops, [&](const LoopSpec& loop) {
                                     return std::ranges::count(loop.units, name) > 0;
                                   });
                          }};
    if (!options_.ranges_from.empty()) {
      take_ranges(read_traces(options_.ranges_from, reading, workers_));
    }
    Traces traces = read_traces(path, reading, workers_);
    std::ranges::copy(traces.findings, std::back_inserter(result_.findings));
    std::ranges::copy(traces.passed_over, std::back_inserter(result_.passed_over));
    return traces;
  }

  void take_ranges(const Traces& good) {
    for (const Track& track : good.tracks) {
      Range range{track.extent(), track.first().place};
      for (Interval& bounds : range.bounds) {
        bounds = {bounds.low - options_.tolerance, bounds.high + options_.tolerance};
      }
      if (track.width() > 0) {
        options_.ranges.try_emplace(track.unit(), std::move(range));
      }
    }
  }

  void save_graph() {
    const Graph& graph = result_.graph;
    if (graph.origin == Origin::Source) {
      write_within(result_.project, result_.project / hidden_graph_name,
                   graph_text(graph, result_.project));
    } else {
      result_.findings.push_back({.rule = "graph-is-input",
                                  .level = Level::Warning,
                                  .message = "this graph is input, so it was read and not rebuilt",
                                  .place = {graph.files.front()},
                                  .next_step = "move it away to build one from source"});
    }
    add_graph_findings(graph, {}, options_, result_.findings);
  }

  void add_structure() {
    const Structure& structure =
        result_.structure.emplace(analyse_structure(result_.graph, options_));
    add_findings(result_.graph, structure, options_, result_.findings);
    add_graph_findings(result_.graph, structure.cycles, options_, result_.findings);
  }

  void add_unchecked() {
    const auto add = [&](const char* rule, const std::string& what, const Place& place) {
      result_.findings.push_back(
          {.rule = rule,
           .message = what + " was not checked: no traces were given",
           .place = place,
           .next_step = "use `assay tunnel run PROJECT TRACES`, or `static` for the graph alone"});
    };
    for (const LoopSpec& loop : options_.loops) {
      add("loop-not-checked", "the loop " + route_of(loop.units), loop.place);
    }
    for (const auto& [unit, range] : options_.ranges) {
      add("range-not-checked", "the range of " + unit, range.place);
    }
  }

  /// Calls that the traces show stand in for a graph that the user has not given.
  void add_dynamics(const Traces& traces) {
    const bool is_observed = result_.graph.origin != Origin::Supplied && !traces.calls.empty();
    const Graph observed = is_observed ? graph_of(traces) : Graph();
    const Graph& graph = is_observed ? observed : result_.graph;
    const Cycles cycles =
        result_.structure && !is_observed ? result_.structure->cycles : cycles_of(graph, options_);
    if (!result_.structure || is_observed) {
      add_graph_findings(graph, cycles, options_, result_.findings);
    }
    const Dynamics& dynamics =
        result_.dynamics.emplace(analyse_dynamics(graph, cycles, traces, options_, workers_));
    // The traces are evidence, even if the source is not.
    for (report::Finding& finding : result_.findings) {
      finding.level = finding.rule == "no-evidence" && (is_observed || !dynamics.loops.empty())
                          ? Level::Note
                          : finding.level;
    }
    add_findings(graph, dynamics, traces, options_, result_.findings);
  }

  Result finish() {
    std::ranges::stable_sort(result_.findings, std::greater(), &report::Finding::level);
    return std::move(result_);
  }

  Options options_;
  Workers workers_;
  Workers::Slot slot_;
  Result result_;
};

/// The project that a graph file belongs to.
std::optional<fs::path> home_of(const fs::path& file) {
  if (file.filename() == plain_graph_name) {
    return file.parent_path();
  }
  return file.native().ends_with(fmt::format("/{}", hidden_graph_name))
             ? std::optional(file.parent_path().parent_path())
             : std::nullopt;
}

}  // namespace

Result run_tunnel(Verb verb, const fs::path& project, const fs::path& traces, Options options) {
  return Run(verb, project, std::move(options)).whole(traces);
}

bool is_graph_or_source(const fs::path& file) { return source::language_of(file) || home_of(file); }

std::vector<Result> audit_structure(const fs::path& root, std::span<const fs::path> files,
                                    const settings::Settings& settings) {
  std::set<fs::path> projects;
  for (const fs::path& file : files) {
    if (const auto home = home_of(file); home && supplied_graph_file(*home)) {
      projects.insert(*home);
    }
  }
  std::vector<Result> results;
  if (!projects.contains(root) && fs::is_directory(root)) {
    if (auto result = Run(Verb::Static, root, read_options(root, settings)).of_sources(files)) {
      results.push_back(std::move(*result));
    }
  }
  for (const fs::path& project : projects) {
    Options options = read_options(project, settings);
    // A baseline is of one graph: that of the project whose settings name it.
    if (settings::project_file(project) != project / settings::file_name) {
      options.baseline.clear();
    }
    results.push_back(run_tunnel(Verb::Static, project, {}, std::move(options)));
  }
  return results;
}

}  // namespace assay::tunnel
