#include "cli/delivery.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <system_error>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "store/store.h"

namespace assay::cli {

fs::path existing_path(const std::string& given) {
  std::error_code fault;
  if (!fs::exists(fs::status(given, fault))) {
    throw Error("cannot read {}: {}", given, fault.message());
  }
  return absolute_path(given);
}

void require_place_for(const fs::path& file) {
  for (const std::string_view source : {".move", ".toml", ".p", ".pproj", ".c", ".h", ".rs"}) {
    if (lower_case(file.extension().native()) == source) {
      throw Error("will not write a report over the source file {}", file.string());
    }
  }
  if (!file.empty() &&
      (fs::is_directory(file) || !fs::is_directory(fs::absolute(file).parent_path()))) {
    throw Error("cannot write {}: {}", file.string(),
                fs::is_directory(file) ? "it is a folder" : "there is no such folder");
  }
}

void require_own(const fs::path& file, std::string_view mark) {
  require_place_for(file);
  if (fs::is_regular_file(file) && !fs::is_empty(file) && !contains(read_head(file, 400), mark)) {
    throw Error("will not overwrite {}, which assay did not write", file.string());
  }
}

fs::path root_of(std::span<const fs::path> paths) {
  if (paths.empty()) {
    return fs::current_path();
  }
  fs::path root = fs::is_directory(paths.front()) ? paths.front() : paths.front().parent_path();
  while (!std::ranges::all_of(paths, [&](const fs::path& path) { return is_within(path, root); })) {
    root = root.parent_path();
  }
  return root;
}

void choose_transcript_folder(agent::Options& options) {
  if (const auto cache = store::cache_folder(); cache && options.transcripts.empty()) {
    options.transcripts =
        *cache / "transcripts" / fmt::format("{}-{}", std::time(nullptr), getpid());
  }
}

void flush_output() {
  if (!std::cout.flush()) {
    throw Error("cannot write the result: {}", system_error_text());
  }
}

int deliver(const report::Report& result, const CommonArguments& arguments,
            const settings::Settings& settings, report::PathStyle paths) {
  throw_if_interrupted();
  if (arguments.json) {
    report::JsonWriter json(std::cout, paths);
    write_json(result, json);
    std::cout << '\n';
  } else {
    // Editors and terminals open paths from where the user stands.
    paths.root = fs::current_path();
    report::Terminal terminal(std::cout, report::wants_colour(STDOUT_FILENO), paths);
    print(result, terminal);
  }
  flush_output();
  return fails(result.findings(), settings.fail_on.value_or(report::FailOn::Error))
             ? status_findings
             : status_passed;
}

}  // namespace assay::cli
