#include "audit/recall.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "base/budget.h"
#include "base/read_log.h"
#include "base/text.h"
#include "lang/move/package/manifest.h"
#include "lang/p/project.h"

namespace assay::audit {
namespace {

using report::Document;
using Clock = std::chrono::system_clock;

bool may_be_settings(const fs::directory_entry& entry) {
  return lower_case(entry.path().extension().native()) == ".toml";
}

Digest state_of(store::Store& store, const std::vector<std::string>& files) {
  std::string state;
  std::set<fs::path> folders;
  for (const std::string& file : files) {
    state += store.fingerprint(file);
    folders.insert(fs::path(file).parent_path());
  }
  std::set<fs::path> neighbours;
  for (const fs::path& folder : folders) {
    std::error_code gone;
    std::copy_if(fs::directory_iterator(folder, gone), {},
                 std::inserter(neighbours, neighbours.end()), may_be_settings);
  }
  for (const fs::path& neighbour : neighbours) {
    state += neighbour.native() + '\0';
  }
  return digest_bytes(state);
}

/// A file's times follow a clock that may be a tick behind.
bool is_older(const fs::path& path, Clock::time_point start) {
  constexpr std::chrono::milliseconds tick{10};
  struct stat status{};
  return stat(path.c_str(), &status) == 0 &&
         std::chrono::seconds(status.st_ctim.tv_sec) +
                 std::chrono::nanoseconds(status.st_ctim.tv_nsec) + tick <
             start.time_since_epoch();
}

bool is_repeatable(const Document& document) {
  const Document& findings = report::list_in(document, "findings");
  constexpr std::array passing_troubles{"mutant-unknown", "time-limit", "search-incomplete",
                                        "cache"};
  return report::count_where(findings, "level", "error") == 0 &&
         std::ranges::none_of(
             passing_troubles,
             [&](const char* rule) { return report::count_where(findings, "rule", rule) > 0; }) &&
         report::count_where(report::list_in(document, "candidates"), "verdict", "inconclusive") ==
             0;
}

}  // namespace

Digest name_sources(const fs::path& project, const move::LoadOptions& options) {
  std::string names = project.native() + '\0';
  try {
    if (move::is_manifest(project)) {
      for (const move::Package& package : move::load_packages(project.parent_path(), options)) {
        names += package.folder.native() + '\0';
        for (const Source& source : package.sources) {
          names += std::string(source.file()) + '\0';
        }
      }
    } else {
      const p::Project model = p::read_project(project);
      for (const auto& files : {model.sources, model.foreign_sources, model.included}) {
        for (const fs::path& file : files) {
          names += file.native() + '\0';
        }
      }
      names += std::to_string(model.absent.size());
    }
  } catch (const std::exception& error) {
    names += error.what();
  }
  return digest_bytes(names);
}

std::optional<JobResult> recall_or_run(store::Store& store, const Digest& key,
                                       Clock::time_point start,
                                       const std::function<std::optional<JobResult>()>& run) {
  store.forget_fingerprints();
  if (const auto stored = store.get(key)) {
    Document entry = Document::from_msgpack(*stored);
    if (entry.at("state") == state_of(store, entry.at("files"))) {
      Document& document = entry.at("document");
      if (document.is_null()) {
        return std::nullopt;
      }
      document["recalled"] = true;
      return JobResult{std::move(document), entry.at("illustration")};
    }
  }
  std::vector<std::string> files;
  std::optional<JobResult> result;
  {
    const ReadLog log;
    result = run();
    std::ranges::copy(log.files(), std::back_inserter(files));
  }
  std::erase(files, "/proc/self/exe");
  if (is_budget_spent() || (result && !is_repeatable(result->document))) {
    return result;
  }
  store.forget_fingerprints();
  const Digest state = state_of(store, files);
  if (std::ranges::all_of(files, [&](const fs::path& file) {
        return is_older(file, start) && is_older(file.parent_path(), start);
      })) {
    std::string packed;
    Document::to_msgpack({{"files", files},
                          {"state", state},
                          {"document", result ? result->document : Document()},
                          {"illustration", result ? result->illustration : ""}},
                         packed);
    store.put(key, packed);
  }
  return result;
}

}  // namespace assay::audit
