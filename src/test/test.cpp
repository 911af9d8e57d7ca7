#include "test/test.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "base/text.h"
#include "lang/move/package/manifest.h"
#include "report/refusal.h"
#include "test/move_package.h"

namespace assay::test {
namespace {

report::Finding no_tests(const fs::path& package, const Options& options) {
  return {.rule = "no-tests",
          .message = options.move.filter.empty()
                         ? "this package has no tests"
                         : fmt::format("no test's name holds `{}`", options.move.filter),
          .place = {package / move::manifest_name}};
}

}  // namespace

bool is_manifest(const fs::path& file) { return file.filename() == move::manifest_name; }

std::vector<fs::path> find_packages(const fs::path& path, const IgnoreRules& excluded) {
  const fs::path folder = fs::is_directory(path) ? path : path.parent_path();
  if (const auto home = find_upwards(folder, [](const fs::path& at) {
        std::error_code absent;
        return fs::exists(at / move::manifest_name, absent);
      })) {
    return {*home};
  }
  const auto is_like_manifest = [](const fs::path& file) {
    return lower_case(file.filename().native()) == lower_case(move::manifest_name);
  };
  std::vector<fs::path> packages;
  for (const fs::path& file : path == folder
                                  ? survey_folder(folder, is_like_manifest, excluded).files
                                  : std::vector<fs::path>()) {
    if (!is_manifest(file)) {
      throw Error("{} must be named {}, in just that letter case", file.string(),
                  move::manifest_name);
    }
    packages.push_back(file.parent_path());
  }
  if (packages.empty()) {
    throw Error("found no Move package in or around {}: there is no {}", path.string(),
                move::manifest_name);
  }
  return packages;
}

Result run_tests(std::span<const fs::path> packages, const Options& options) {
  const auto start = std::chrono::steady_clock::now();
  Result result;
  Workers workers(options.settings.jobs.value_or(available_cores()));
  const Workers::Slot own(workers);
  std::set<fs::path> depended_on;
  std::vector<fs::path> without_tests;
  for (const fs::path& folder : packages) {
    const std::size_t before = result.tests.size();
    try {
      std::vector<move::Package> loaded = move::load_packages(folder, options.move.load);
      for (const move::Package& dependency : std::span(loaded).subspan(1)) {
        depended_on.insert(dependency.folder);
      }
      test_move_package(std::move(loaded), options, workers, result);
    } catch (const report::Refusal& refusal) {
      std::ranges::copy(refusal.findings(), std::back_inserter(result.obstacles));
      continue;
    }
    if (result.tests.size() == before) {
      without_tests.push_back(folder);
    }
  }
  for (const fs::path& folder : without_tests) {
    if (depended_on.contains(folder)) {
      result.passed_over.push_back({folder, "a dependency with no tests of its own"});
    } else if (options.move.filter.empty() || result.tests.empty()) {
      result.obstacles.push_back(no_tests(folder, options));
    }
  }
  if (!result.obstacles.empty() && !options.keep_going) {
    throw report::Refusal(std::move(result.obstacles));
  }
  result.seconds = process::Seconds(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace assay::test
