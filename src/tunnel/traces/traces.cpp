#include "tunnel/traces/traces.h"

#include "base/error.h"
#include "base/text.h"
#include "report/progress.h"
#include "report/report.h"
#include "trace/reader.h"

namespace assay::tunnel {
namespace {

using report::Level;

enum class Format : std::uint8_t { Lines, Spans, Calls, Other };

Format format_of(const fs::path& file, bool is_named) {
  if (fs::is_regular_file(file) && trace::is_trace(file)) {
    return Format::Calls;
  }
  const std::string extension = lower_case(file.extension().native());
  if (extension != ".jsonl" &&
      (!fs::is_regular_file(file) || (!is_named && !extension.ends_with("json")))) {
    return Format::Other;
  }
  const std::string head = read_head(file, 4096);
  for (const char* key :
       {"\"resourceSpans\"", "\"resource_spans\"", "\"resourceMetrics\"", "\"resourceLogs\""}) {
    if (contains(head, key)) {
      return Format::Spans;
    }
  }
  return extension == ".jsonl" ? Format::Lines : Format::Other;
}

std::map<Format, std::vector<fs::path>> files_at(const fs::path& path) {
  std::vector<fs::path> files{path};
  if (fs::is_directory(path)) {
    files.assign(fs::directory_iterator(path), {});
    std::ranges::sort(files);
  }
  std::map<Format, std::vector<fs::path>> by_format;
  for (const fs::path& file : files) {
    // macOS leaves such twins in archives.
    const bool is_litter = file.filename().native().starts_with("._") || fs::is_directory(file);
    by_format[is_litter ? Format::Other : format_of(file, file == path)].push_back(file);
  }
  return by_format;
}

void read_all_lines(std::span<const fs::path> files, const Reading& reading, Workers& workers,
                    Traces& traces) {
  for (const fs::path& file : files) {
    traces.tracks.push_back(reading.start_track(file.stem(), traces));
  }
  report::Progress progress("traces", files.size());
  // The first file's fault is the one to report, whichever thread meets one first.
  std::vector<std::exception_ptr> faults(files.size());
  workers.for_each(files.size(), [&](std::size_t at) {
    try {
      read_lines(files[at], traces.tracks[at]);
    } catch (const Error&) {
      faults[at] = std::current_exception();
    }
    progress.advance();
  });
  const Track* model = nullptr;
  bool are_equal = true;
  for (std::size_t at = 0; at < files.size(); ++at) {
    if (faults[at]) {
      std::rethrow_exception(faults[at]);
    }
    const Track& track = traces.tracks[at];
    if (track.size() == 0 || track.width() == 0) {
      traces.findings.push_back(
          {"empty-trace",
           Level::Warning,
           "this trace holds no state; it counts with phase 0, as within the cell",
           {files[at]}});
      continue;
    }
    if (const std::optional<Place>& place = track.disorder()) {
      traces.findings.push_back({"unsorted-times", Level::Warning,
                                 "time goes backwards here; the samples were sorted by time",
                                 *place});
    }
    model = model == nullptr ? &track : model;
    if (track.width() != model->width() && std::exchange(are_equal, false)) {
      traces.findings.push_back(
          {"unequal-dimensions", Level::Warning,
           fmt::format("{} has states of {} and {} of {}; only shared dimensions are compared",
                       track.unit(), count_of(track.width(), "number"), model->unit(),
                       model->width()),
           track.first().place});
    }
  }
}

}  // namespace

bool Traces::has_states() const {
  return std::ranges::any_of(tracks, [&](const Track& track) {
    return track.width() > 0 && !timed_units.contains(track.unit());
  });
}

const Track* Traces::track_of(std::string_view unit) const {
  const auto found = std::ranges::lower_bound(tracks, unit, std::less(), &Track::unit);
  return found != tracks.end() && found->unit() == unit ? &*found : nullptr;
}

Traces read_traces(const fs::path& path, const Reading& reading, Workers& workers) {
  Traces traces{.path = path};
  auto files = files_at(path);
  // `assay port record` saves the original's traces in a folder of their own.
  if (files.size() == files.count(Format::Other) && fs::is_directory(path / "c")) {
    files = files_at(path / "c");
  }
  // So that test 2 comes before test 10.
  std::ranges::stable_sort(files[Format::Calls], {},
                           [](const fs::path& file) { return file.native().size(); });
  for (const fs::path& file :
       files[Format::Calls].empty() ? files[Format::Other] : std::span<const fs::path>()) {
    traces.passed_over.push_back({file, "not a trace"});
  }
  read_all_lines(files[Format::Lines], reading, workers, traces);
  read_spans(files[Format::Spans], reading, traces);
  read_calls(files[Format::Calls], reading, traces);
  std::ranges::sort(traces.tracks, {}, &Track::unit);
  if (const auto twin = std::ranges::adjacent_find(traces.tracks, {}, &Track::unit);
      twin != traces.tracks.end()) {
    throw Error("{} holds two traces of the unit `{}`", path.string(), twin->unit());
  }
  if (std::ranges::all_of(traces.tracks, [&](const Track& track) {
        return track.width() == 0 && !traces.has_ordinals;
      })) {
    throw Error("found no samples in {}: expected UNIT.jsonl, OTLP JSON or libtracer's traces{}",
                path.string(),
                report::describe_passed_over(traces.passed_over, {fs::current_path(), {}}));
  }
  return traces;
}

}  // namespace assay::tunnel
