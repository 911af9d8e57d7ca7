#include "tunnel/output/saved.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "tunnel/graph/graph_file.h"
#include "tunnel/stored.h"

namespace assay::tunnel {
namespace {

constexpr const char* plain_name = "wt-output.json";
constexpr const char* hidden_name = ".wt/output.json";
constexpr std::string_view own_opening = R"({"schema":1,"job":"tunnel",)";

/// Null stands for what was not measured, or overflowed.
std::optional<double> maybe(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional<double>(value);
}

double number(const Json& value) { return maybe(value).value_or(INFINITY); }

std::size_t count(const Json& object, const char* name) {
  return whole(object.value(name, Json(0U)));
}

const Json& list(const Json& object, const char* name) {
  static const Json none = Json::array();
  return object.contains(name) ? object.at(name) : none;
}

std::vector<Point> points(const Json& pairs) {
  std::vector<Point> all;
  for (const Json& pair : pairs) {
    all.push_back({number(pair.at(0)), number(pair.at(1))});
  }
  return all;
}

template <typename Value, std::size_t Size>
Value named(const std::array<std::string_view, Size>& names, const std::string& name) {
  const auto* found = std::ranges::find(names, name);
  return static_cast<Value>(found == names.end() ? Size - 1 : found - names.begin());
}

Place place_of(const Json& object, const fs::path& project) {
  return object.contains("file")
             ? Place{(project / object.at("file").get<std::string>()).lexically_normal(),
                     static_cast<int>(whole(object.at("line"))),
                     static_cast<int>(whole(object.at("column")))}
             : Place();
}

report::Finding read_finding(const Json& saved, const fs::path& project) {
  constexpr std::array<std::string_view, 3> levels{"note", "warning", "error"};
  report::Finding finding{saved.at("rule"),
                          named<report::Level>(levels, saved.at("level")),
                          saved.at("message"),
                          place_of(saved, project),
                          {},
                          saved.at("next_step")};
  // A line of the file is shown with the finding, and a saved result may name any file.
  if (!is_within(fs::weakly_canonical(finding.place.file), project)) {
    finding.place.line = 0;
  }
  for (const Json& evidence : saved.at("evidence")) {
    finding.evidence.push_back({evidence.at("text"), place_of(evidence, project)});
  }
  finding.is_in_summary = finding.level == report::Level::Note;
  return finding;
}

Loop read_loop(const Json& saved) {
  Loop loop{.spec = {.units = saved.at("units")},
            .trips = count(saved, "trips"),
            .drift = points(list(saved, "drift"))};
  loop.spec.units.resize(std::max<std::size_t>(loop.spec.units.size(), 1));
  loop.trend.verdict = named<LoopVerdict>(loop_verdict_names, saved.at("verdict"));
  if (loop.trips > 0) {
    loop.trend.slope = number(saved.at("slope"));
    loop.trips_past_tolerance = count(saved, "trips_past_tolerance");
  }
  if (const Json& interval = list(saved, "interval"); !interval.empty()) {
    loop.trend.interval = {number(interval.at(0)), number(interval.at(1))};
  }
  return loop;
}

Dynamics read_dynamics(const Json& json) {
  Dynamics dynamics{.synchrony = {.series = points(json.at("r_dyn_series"))},
                    .drift_count = count(json, "drift_count"),
                    .units_with_ranges = count(json, "units_with_ranges")};
  Synchrony& synchrony = dynamics.synchrony;
  if (const Json& phase = list(json, "phase"); phase.is_object()) {
    synchrony.order = maybe(phase.at("r_dyn"));
    if (phase.contains("p_value")) {
      synchrony.shuffled = {number(phase.at("shuffled_r_dyn")), number(phase.at("p_value"))};
    }
  } else if (!synchrony.series.empty()) {
    synchrony.order = synchrony.series.back().value;
  }
  for (const Json& violation : json.at("holonomy_violations")) {
    dynamics.violations.push_back({violation.at("cycle"), number(violation.at("magnitude"))});
  }
  std::ranges::transform(list(json, "loops"), std::back_inserter(dynamics.loops), read_loop);
  return dynamics;
}

Purpose read_purpose(const Json& json) {
  Purpose purpose{.share_inside = 1 - number(json.at("s_flat_est"))};
  const std::set<std::string> flagged = json.at("purposeless");
  for (const auto& [unit, score] : json.at("contribution_scores").items()) {
    purpose.scores.push_back({unit, number(score), flagged.contains(unit)});
  }
  return purpose;
}

void read_result(const Json& json, Result& result) {
  Tension& tension = result.structure.emplace().tension;
  tension = {maybe(json.at("r_est")), number(json.at("k_c"))};
  for (const Json& saved : json.at("decoherence_zones")) {
    Zone& zone = tension.zones.emplace_back(
        Zone{{}, number(saved.at("r_est")), number(saved.at("severity"))});
    for (const Json& id : saved.at("units")) {
      zone.units.push_back(static_cast<UnitIndex>(result.graph.units.size()));
      result.graph.units.push_back({id});
    }
  }
  if (!json.at("r_dyn_series").empty() || !json.at("contribution_scores").empty() ||
      json.contains("phase")) {
    result.dynamics = read_dynamics(json);
  }
  if (!json.at("contribution_scores").empty()) {
    result.purpose = read_purpose(json);
  }
  for (const Json& finding : list(json, "findings")) {
    result.findings.push_back(read_finding(finding, result.project));
  }
}

}  // namespace

fs::path save_result(const Result& result, std::string_view document) {
  const bool is_plain = result.graph.files.front() == result.project / plain_graph_name;
  const fs::path file = result.project / (is_plain ? plain_name : hidden_name);
  const fs::file_status status = fs::symlink_status(file);
  if (fs::exists(status) && is_within(fs::canonical(file.parent_path()), result.project) &&
      (!fs::is_regular_file(status) || read_head(file, own_opening.size()) != own_opening)) {
    fs::path spare = file;
    while (fs::exists(fs::symlink_status(spare))) {
      spare += ".old";
    }
    fs::rename(file, spare);
  }
  write_within(result.project, file, document);
  return file;
}

fs::path find_saved_result(const fs::path& project) {
  const std::array files{project / hidden_name, project / plain_name};
  const fs::path latest = std::ranges::max(files, {}, [](const fs::path& file) {
    std::error_code absent;
    return fs::last_write_time(file, absent);
  });
  if (!fs::exists(latest)) {
    throw Error("there is no saved result at {}; `assay tunnel run` saves one", latest.string());
  }
  return latest;
}

SavedResult read_saved_result(const fs::path& file) {
  const fs::path folder = file.parent_path();
  SavedResult saved{{.verb = Verb::Run,
                     .project = folder.filename() == ".wt" ? folder.parent_path() : folder,
                     .is_saved = true}};
  read_stored(file, "a result of `run`", [&](const Json& json) {
    require_known_version(file, whole(json.value("schema", Json(1U))));
    read_result(json, saved.result);
    Json whole{{"schema", 1}, {"job", "tunnel"}, {"findings", Json::array()}};
    whole.update(json);
    saved.document = whole.dump(-1, ' ', true) + '\n';
  });
  return saved;
}

}  // namespace assay::tunnel
