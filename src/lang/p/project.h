// .pproj files, and loose .p files.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "lang/p/program.h"

namespace assay::p {

struct Project {
  std::string name;
  /// Its .pproj, or the loose file or folder.
  fs::path path;
  /// With those of the projects that it includes.
  std::vector<fs::path> sources;
  /// C#, which only the real `p` can run.
  std::vector<fs::path> foreign_sources;
  std::vector<fs::path> included;
  /// Where inputs are listed that do not exist.
  std::vector<Place> absent;
};

bool is_project_file(const fs::path& file);
bool is_source_file(const fs::path& file);

/// A .pproj, a .p file or a folder of those. Throws `Refusal` if it is faulty.
Project read_project(const fs::path& path);

/// The project's, and then those supplied.
std::deque<Source> read_sources(const Project& project, std::span<const fs::path> supplied);

/// `supplied` are P files that define what the project declares as foreign. Throws `Refusal` if
/// it does not compile.
std::unique_ptr<Program> compile(const Project& project, std::span<const fs::path> supplied);

}  // namespace assay::p
