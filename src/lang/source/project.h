// A tree of source files, with its imports and calls followed from file to file.
#pragma once

#include <deque>
#include <span>

#include "base/parallel.h"
#include "base/source.h"
#include "base/survey.h"
#include "lang/source/facts.h"

namespace assay::source {

using FileIndex = std::uint32_t;

struct File {
  /// Relative to the root.
  std::string path;
  /// Absent for what is only imported, such as JSON or a style sheet.
  std::optional<Language> language;
  Facts facts;
};

struct ImportLink {
  FileIndex from = 0;
  FileIndex to = 0;
  ImportKind kind = ImportKind::Eager;
  Position at;
  friend auto operator<=>(const ImportLink&, const ImportLink&) = default;
};

struct FunctionIndex {
  FileIndex file = 0;
  std::uint32_t function = 0;
};

struct CallLink {
  FunctionIndex from;
  FunctionIndex to;
  Position at;
  /// How an argument or the result's use clashes with the callee's types, if it surely does.
  std::string mismatch;
};

/// Something that the links may be missing.
struct Gap {
  Place place;
  std::string text;
};

struct Coverage {
  std::size_t files = 0;
  /// Nothing was read from these.
  std::vector<Gap> unreadable;
  /// The first error of each file that was read in part.
  std::vector<Gap> syntax_errors;
  /// They seem to name a file of the project, or are computed when the program runs.
  std::vector<Gap> unresolved_imports;
  std::size_t external_imports = 0;
  /// C includes that no configuration at hand compiles.
  std::size_t inactive_imports = 0;
  std::size_t resolved_calls = 0;
  /// Some function of the project has the name, but the callee is not known to be it.
  std::size_t unresolved_calls = 0;
  std::size_t external_calls = 0;
};

struct Project {
  fs::path root;
  std::deque<File> files;
  /// Sorted, without repeats.
  std::vector<ImportLink> imports;
  std::vector<CallLink> calls;
  Coverage coverage;

  Place place(FileIndex file, Position at) const {
    return {root / files[file].path, at.line, at.column};
  }
};

/// The source files among those of a survey. Adds the folders that it leaves out to `passed_over`.
std::vector<fs::path> sources_among(std::span<const fs::path> files, const fs::path& root,
                                    std::vector<PassedOver>& passed_over);

/// Reads each file by itself, and links nothing.
Project read_project(const fs::path& root, std::span<const fs::path> sources, Workers& workers);
/// With no `compile_commands`, that file is sought in the root and its build folders.
void link_project(Project& project, const fs::path& compile_commands);

/// For each function of the file, a name that no other has: `src/a.rs::Ledger::post`.
std::vector<std::string> function_ids(const File& file);

}  // namespace assay::source
