#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "lang/move/package/manifest.h"
#include "lang/p/project.h"
#include "test/test.h"

namespace assay::test {
namespace {

std::vector<fs::path> project_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (is_project_file(entry) && entry.is_regular_file(unreadable)) {
      files.push_back(entry);
    }
  }
  std::ranges::sort(files);
  return files;
}

/// Those of the nearest folder, at or above `path`, that has any to which `path` belongs.
std::vector<fs::path> projects_around(const fs::path& path) {
  const fs::path folder = fs::is_directory(path) ? path : path.parent_path();
  std::vector<fs::path> files;
  find_upwards(folder, [&](const fs::path& at) {
    files = project_files_in(at);
    std::erase_if(files, [&](const fs::path& file) {
      if (move::is_manifest(file) || at == path) {
        return p::is_source_file(path);
      }
      return std::ranges::none_of(p::read_project(file).sources,
                                  [&](const fs::path& source) { return is_within(source, path); });
    });
    return !files.empty();
  });
  return files;
}

}  // namespace

bool is_project_file(const fs::path& file) {
  return move::is_manifest(file) || p::is_project_file(file);
}

std::vector<fs::path> find_targets(const fs::path& path, const IgnoreRules& excluded) {
  if (is_project_file(path)) {
    return {path};
  }
  if (std::vector<fs::path> around = projects_around(path); !around.empty()) {
    return around;
  }
  const auto is_wanted = [](const fs::path& file) {
    return lower_case(file.filename().native()) == lower_case(move::manifest_name) ||
           p::is_project_file(file) || p::is_source_file(file);
  };
  std::vector<fs::path> files =
      fs::is_directory(path) ? survey_folder(path, is_wanted, excluded).files : std::vector{path};
  const bool has_sources = std::erase_if(files, p::is_source_file) > 0;
  std::erase_if(files, std::not_fn(is_wanted));
  for (const fs::path& file : files) {
    if (!is_project_file(file)) {
      throw Error("{} must be named {}, in just that letter case", file.string(),
                  move::manifest_name);
    }
  }
  if (files.empty() && !has_sources) {
    throw Error(
        "found no Move package or P project in or around {}: there is no {}, .pproj or .p file",
        path.string(), move::manifest_name);
  }
  return files.empty() ? std::vector{path} : files;
}

}  // namespace assay::test
