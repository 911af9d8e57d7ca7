#include "lang/source/project.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "lang/source/link/calls.h"
#include "lang/source/read/read.h"
#include "report/progress.h"

namespace assay::source {
namespace {

/// A syntax tree takes some fifty times the memory of its text.
constexpr std::uintmax_t most_mebibytes = 16;

Facts read_one(const fs::path& path, Language language) {
  if (std::error_code unreadable;
      fs::file_size(path, unreadable) > most_mebibytes << 20 && !unreadable) {
    throw Error("it is past the limit of {} MiB for a source file", most_mebibytes);
  }
  const Source source(path);
  if (source.text().substr(0, 1024).find('\0') != std::string_view::npos) {
    throw Error("it is not UTF-8 text");
  }
  return read_facts(source, language);
}

}  // namespace

std::vector<fs::path> sources_among(std::span<const fs::path> files, const fs::path& root,
                                    std::vector<PassedOver>& passed_over) {
  std::vector<fs::path> sources;
  std::string last_folder;
  for (const fs::path& file : files) {
    if (!language_of(file)) {
      continue;
    }
    const std::string path = file.lexically_relative(root);
    if (const std::string_view folder = product_folder(path); !folder.empty()) {
      if (std::exchange(last_folder, std::string(folder)) != folder) {
        passed_over.push_back({root / folder, "holds build products or installed packages"});
      }
    } else if (fs::is_symlink(file)) {
      passed_over.push_back({file, "a link to another source file"});
    } else {
      sources.push_back(file);
    }
  }
  return sources;
}

Project read_project(const fs::path& root, std::span<const fs::path> sources, Workers& workers) {
  Project project{.root = root, .files = std::deque<File>(sources.size())};
  std::vector<std::string> faults(sources.size());
  report::Progress progress("parse", sources.size());
  workers.for_each(sources.size(), [&](std::size_t at) {
    throw_if_interrupted();
    File& file = project.files[at];
    file.path = sources[at].lexically_relative(root);
    file.language = language_of(sources[at]);
    try {
      file.facts = file.language ? read_one(sources[at], *file.language) : Facts();
    } catch (const Error& error) {
      faults[at] = error.what();
    }
    progress.advance();
  });
  project.coverage.files = sources.size();
  for (FileIndex file = 0; file < sources.size(); ++file) {
    if (!faults[file].empty()) {
      project.coverage.unreadable.push_back({project.place(file, {}), faults[file]});
    } else if (const auto error = project.files[file].facts.syntax_error) {
      project.coverage.syntax_errors.push_back({project.place(file, *error), "not understood"});
    }
  }
  return project;
}

void link_project(Project& project, const fs::path& compile_commands) {
  Index index(project);
  const std::array linkers{make_c_linker(index, compile_commands), make_rust_linker(index),
                           make_python_linker(index), make_go_linker(index),
                           make_script_linker(index)};
  for (const auto& linker : linkers) {
    linker->link_imports();
    link_calls(index, *linker);
  }
  std::ranges::sort(project.imports);
  const auto repeats = std::ranges::unique(project.imports);
  project.imports.erase(repeats.begin(), repeats.end());
}

std::vector<std::string> function_ids(const File& file) {
  const bool has_paths = file.language == Language::Rust || file.language == Language::Cpp;
  boost::unordered_flat_map<std::string_view, int> seen;
  std::vector<std::string> ids;
  for (const Function& function : file.facts.functions) {
    const int count = ++seen[function.name];
    ids.push_back(
        fmt::format("{}::{}{}", file.path,
                    has_paths ? boost::replace_all_copy(function.name, ".", "::") : function.name,
                    count > 1 ? fmt::format("#{}", count) : ""));
  }
  return ids;
}

}  // namespace assay::source
