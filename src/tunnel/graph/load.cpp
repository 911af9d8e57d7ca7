#include "tunnel/graph/load.h"

#include "tunnel/graph/extract.h"
#include "tunnel/graph/graph_file.h"

namespace assay::tunnel {
namespace {

/// A broken link counts, so that it is refused rather than passed over.
bool is_there(const fs::path& file) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(file, absent));
}

}  // namespace

std::optional<fs::path> supplied_graph_file(const fs::path& project) {
  if (is_there(project / plain_graph_name)) {
    return project / plain_graph_name;
  }
  const fs::path hidden = project / hidden_graph_name;
  return is_there(hidden) && !is_own_graph(hidden) ? std::optional(hidden) : std::nullopt;
}

Survey survey_sources(const fs::path& project, const settings::Settings& settings) {
  Survey survey = survey_folder(
      project, [](const fs::path& file) { return source::language_of(file).has_value(); },
      settings.excluded);
  survey.files = source::sources_among(survey.files, project, survey.passed_over);
  return survey;
}

Graph extract_graph(const fs::path& project, std::span<const fs::path> sources,
                    const Options& options, Workers& workers) {
  source::Project read = source::read_project(project, sources, workers);
  source::link_project(read, options.compile_commands);
  return graph_of(std::move(read), options.grain);
}

Graph load_graph(const fs::path& project, const Options& options, Workers& workers,
                 std::vector<PassedOver>& passed_over) {
  const fs::path hidden = project / hidden_graph_name;
  if (const std::optional<fs::path> file = supplied_graph_file(project)) {
    if (*file != hidden && is_there(hidden)) {
      passed_over.push_back({hidden, fmt::format("{} comes first", plain_graph_name)});
    }
    return read_graph(*file);
  }
  Survey survey = survey_sources(project, options.settings);
  std::ranges::move(survey.passed_over, std::back_inserter(passed_over));
  return survey.files.empty() && is_there(hidden)
             ? read_graph(hidden)
             : extract_graph(project, survey.files, options, workers);
}

}  // namespace assay::tunnel
