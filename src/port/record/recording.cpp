#include "port/record/recording.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace assay::port {

// NOLINTBEGIN(misc-use-internal-linkage): the library finds these by argument.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variation, in_ending, in_files, in_all_output, in_length,
                                   in_lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestRecord, number, line, title, has_ended, failure, complaints,
                                   log, counters, trace, has_verdict_of_others, instability,
                                   variations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recording, origin, script, digest, scratch, seconds,
                                   interruption, tests, statements)
// NOLINTEND(misc-use-internal-linkage)

namespace {

constexpr int format_version = 1;
constexpr const char* manifest = "flows.json";

bool is_ours(const fs::path& file) {
  const std::string name = file.filename();
  return name == manifest || (name.starts_with("functions-") && name.ends_with(".json")) ||
         (name.starts_with("test") &&
          (name.ends_with("_trace.log") || name.ends_with("_flow.txt")));
}

}  // namespace

const TestRecord* Recording::test(int number) const {
  const auto found = std::ranges::lower_bound(tests, number, {}, &TestRecord::number);
  return found == tests.end() || found->number != number ? nullptr : &*found;
}

std::shared_ptr<trace::Trace> Recording::open(const TestRecord& test) const {
  if (test.trace.empty()) {
    return nullptr;
  }
  auto trace = std::make_shared<trace::Trace>(folder / fs::path(test.trace).filename(), catalogue);
  if (trace->has_lost_process()) {
    throw Error("a run in test {} could not be recorded; the disk may be full", test.number);
  }
  return trace;
}

bool is_recording(const fs::path& folder) { return fs::is_regular_file(folder / manifest); }

Recording load_recording(const fs::path& folder) {
  if (!is_recording(folder)) {
    throw Error("there are no flows in {}; `assay port record` saves them", folder.string());
  }
  try {
    const auto json = nlohmann::json::parse(read_file(folder / manifest));
    if (json.at("version") != format_version) {
      throw Error("{} is of version {}, and this assay reads version {}",
                  (folder / manifest).string(), json["version"].dump(), format_version);
    }
    auto recording = json.get<Recording>();
    recording.folder = folder;
    recording.catalogue =
        std::make_shared<trace::Catalogue>(trace::read_catalogue(folder, json.at("plan")));
    // The project may have moved, with its flows.
    recording.origin = fs::weakly_canonical(folder / recording.origin);
    recording.script = fs::weakly_canonical(folder / recording.script);
    return recording;
  } catch (const nlohmann::json::exception& fault) {
    throw Error("{} is damaged: {}", (folder / manifest).string(), fault.what());
  }
}

void require_replaceable(const fs::path& folder) {
  if (fs::exists(folder) &&
      !(fs::is_directory(folder) && (fs::is_empty(folder) || is_recording(folder)))) {
    throw Error(
        "{} is there already, and holds no flows of assay's; name another folder with --flows",
        folder.string());
  }
}

void save_recording(Recording& recording, const fs::path& folder) {
  require_replaceable(folder);
  fs::create_directories(folder);
  // Until the new manifest is there, the folder is plainly ours and plainly not whole.
  replace_file(folder / manifest, "{}");
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (is_ours(file) && file.filename() != manifest) {
      fs::remove(file);
    }
  }
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(recording.folder), {})) {
    std::error_code on_other_disk;
    fs::rename(file, folder / file.filename(), on_other_disk);
    if (on_other_disk) {
      fs::copy_file(file, folder / file.filename());
    }
  }
  recording.folder = folder;
  write_catalogue(*recording.catalogue, folder);
  nlohmann::json json = recording;
  json["version"] = format_version;
  json["plan"] = recording.catalogue->plan;
  json["origin"] = fs::relative(recording.origin, folder);
  json["script"] = fs::relative(recording.script, folder);
  replace_file(folder / manifest,
               json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace assay::port
