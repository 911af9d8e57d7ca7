#include "cli/delivery.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <system_error>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "process/disk.h"
#include "report/formats/formats.h"
#include "report/refusal.h"
#include "store/store.h"

namespace assay::cli {

std::vector<std::string> CommonArguments::report_files() const {
  std::vector<std::string> files{html, sarif, junit, markdown};
  std::erase(files, "");
  return files;
}

std::string_view assay_version() { return ASSAY_VERSION; }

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
  if (fs::is_regular_file(file) && !fs::is_empty(file) && !contains(read_head(file, 1000), mark)) {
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

std::string read_standard_input() {
  std::string text;
  std::array<char, std::size_t{1} << 16> buffer;
  while (const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size())) {
    throw_if_interrupted();
    if (size < 0) {
      throw Error("cannot read standard input: {}", system_error_text());
    }
    text.append(buffer.data(), static_cast<std::size_t>(size));
    if (text.size() > max_file_bytes) {
      throw Error("standard input is past the limit of {} MiB", max_file_bytes >> 20);
    }
  }
  return text;
}

void print_failure(const std::exception& error, std::ostream& out, bool colour) {
  report::Terminal terminal(out, colour, {fs::current_path(), {}});
  if (const auto* refusal = dynamic_cast<const report::Refusal*>(&error)) {
    for (const report::Finding& finding : refusal->findings()) {
      terminal.finding(finding);
      terminal.line();
    }
    terminal.line(
        fmt::format("assay: stopped by {}", count_of(refusal->findings().size(), "error")));
    return;
  }
  terminal.write("assay: ");
  for (const std::string_view line : split_lines(error.what())) {
    terminal.line(line);
  }
}

void print_failure(const std::exception& error) {
  print_failure(error, std::cerr, report::wants_colour(STDERR_FILENO));
}

void write_reports(const report::Report& result, const CommonArguments& arguments,
                   const settings::Settings& settings, const report::PathStyle& paths) {
  if (arguments.report_files().empty()) {
    return;
  }
  const report::Document document = document_of(result, paths);
  if (!arguments.html.empty()) {
    replace_file(arguments.html, report::as_page(document, paths.root, result.illustrate(paths)));
  }
  if (!arguments.sarif.empty()) {
    replace_file(arguments.sarif, report::as_sarif(document, paths.root, assay_version()));
  }
  if (!arguments.junit.empty()) {
    replace_file(arguments.junit,
                 as_junit(document, settings.fail_on.value_or(report::FailOn::Error)));
  }
  if (!arguments.markdown.empty()) {
    replace_file(arguments.markdown, report::as_markdown(document));
  }
}

void flush_output() {
  if (!std::cout.flush()) {
    throw Error("cannot write the result: {}", system_error_text());
  }
}

int deliver(const report::Report& result, const CommonArguments& arguments,
            const settings::Settings& settings, report::PathStyle paths) {
  // A run that the cache answers makes no scratch folder, and so has not swept yet.
  process::sweep_scratch();
  throw_if_interrupted();
  write_reports(result, arguments, settings, paths);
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
