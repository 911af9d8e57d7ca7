#include "lang/move/discovery.h"

#include "base/error.h"
#include "base/survey.h"
#include "base/text.h"
#include "lang/move/package/manifest.h"

namespace assay::move {

bool is_manifest(const fs::path& file) { return file.filename() == manifest_name; }

std::vector<fs::path> find_packages(const fs::path& path, const IgnoreRules& excluded) {
  const fs::path folder = fs::is_directory(path) ? path : path.parent_path();
  if (const auto home = find_upwards(folder, [](const fs::path& at) {
        std::error_code absent;
        return fs::exists(at / manifest_name, absent);
      })) {
    return {*home};
  }
  const auto is_like_manifest = [](const fs::path& file) {
    return lower_case(file.filename().native()) == lower_case(manifest_name);
  };
  std::vector<fs::path> packages;
  for (const fs::path& file : path == folder
                                  ? survey_folder(folder, is_like_manifest, excluded).files
                                  : std::vector<fs::path>()) {
    if (!is_manifest(file)) {
      throw Error("{} must be named {}, in just that letter case", file.string(), manifest_name);
    }
    packages.push_back(file.parent_path());
  }
  if (packages.empty()) {
    throw Error("found no Move package in or around {}: there is no {}", path.string(),
                manifest_name);
  }
  return packages;
}

}  // namespace assay::move
