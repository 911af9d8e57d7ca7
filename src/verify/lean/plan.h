// Decides, for each file, its module name, its options and where each of its imports comes from.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "verify/lean/lake.h"
#include "verify/prover.h"

namespace assay::verify::lean {

/// A project, or a folder of loose files. Within it a module name means one thing.
struct Workspace {
  std::size_t number = 0;
  fs::path root;
  Toolchain* toolchain = nullptr;
  bool is_lake = false;
  Project project;
  /// The project's built dependencies, and then LEAN_PATH.
  std::vector<fs::path> prebuilt;
  /// All that its files may read while they are compiled.
  fs::path readable;
  /// The sources of those modules that others import.
  std::map<ModuleName, fs::path> imported;
};

/// What Lean needs to know of a unit.
struct Module {
  const Workspace* workspace = nullptr;
  const SourceLibrary* library = nullptr;
  ModuleName name;
  Header header;
  bool is_imported = false;
  /// A copy of one of Lean's own sources, which may declare the standard axioms.
  bool is_leans_own = false;
  /// Other loose files see nothing of their folder, so one server can serve many folders.
  bool reads_files = false;
  /// Lean runs timers on a thread of its own, which a fork does not inherit.
  bool uses_event_loop = false;
  /// Those of its imports that come from the toolchain or from a prebuilt library.
  std::vector<ModuleName> compiled_imports;
};

/// `units` and `modules` run in step.
struct Plan {
  std::deque<Workspace> workspaces;
  std::vector<Unit> units;
  std::vector<Module> modules;
};

Plan make_plan(Context& context, Toolchains& toolchains, std::span<const fs::path> files);

}  // namespace assay::verify::lean
