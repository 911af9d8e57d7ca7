#include "verify/lean/plan.h"

#include <fmt/ranges.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <system_error>
#include <utility>

#include "base/fence.h"
#include "base/text.h"

namespace assay::verify::lean {
namespace {

bool is_present(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path, absent);
}

/// Whether each component is an ordinary file name, so that the module stays within its folder.
bool is_plain(const ModuleName& name) {
  return !name.empty() && std::ranges::none_of(name, [](const std::string& part) {
    return part.empty() || part == "." || part == ".." || contains(part, "/") ||
           part.find('\0') != std::string::npos;
  });
}

/// Covers each compiled module in the folder by one `stat`: reading a large library takes minutes.
Digest stamp_of_library(const fs::path& folder) {
  std::vector<std::string> stamps;
  std::error_code fault;
  for (fs::recursive_directory_iterator entry(folder, fault), end; entry != end;
       entry.increment(fault)) {
    const std::string& path = entry->path().native();
    struct stat status{};
    if ((path.ends_with(".olean") || path.ends_with(".private") || path.ends_with(".ir")) &&
        stat(path.c_str(), &status) == 0) {
      stamps.push_back(fmt::format("{} {} {} {}.{}", path, status.st_ino, status.st_size,
                                   status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
    }
  }
  std::ranges::sort(stamps);
  return digest_bytes(fmt::format("{}", fmt::join(stamps, "\n")));
}

std::vector<fs::path> folders_of_lean_path(const Workspace& workspace) {
  std::vector<fs::path> folders;
  const std::string lean_path = environment_variable("LEAN_PATH").value_or("");
  for (const std::string_view entry : split(lean_path, ":")) {
    std::error_code absent;
    const fs::path folder = fs::canonical(entry, absent);
    // `lake env` lists these two as well.
    if (!absent && folder != workspace.toolchain->library() &&
        !is_within(folder, workspace.root / ".lake/build")) {
      folders.push_back(folder);
    }
  }
  return folders;
}

Problem missing_import(const Workspace& workspace, const Import& import) {
  Problem problem{.verdict = Verdict::Rejected,
                  .rule = "missing-library",
                  .message = fmt::format("module {} was not found", to_text(import.name)),
                  .place = {.line = import.line},
                  .next_step = workspace.is_lake ? "if a dependency has it, run `lake build`"
                                                 : "if a built library has it, set LEAN_PATH"};
  if (!workspace.project.absent.empty()) {
    // The file may well be right.
    problem.verdict = Verdict::Unknown;
    problem.message += fmt::format(", and these dependencies have not been fetched: {}",
                                   fmt::join(workspace.project.absent, ", "));
  }
  return problem;
}

/// A module's source, and the library whose options it gets.
struct Located {
  fs::path path;
  const SourceLibrary* library = nullptr;
  ModuleName name;
};

class Planner {
 public:
  Planner(Context& context, Toolchains& toolchains) : context_(context), toolchains_(toolchains) {}

  Plan run(std::span<const fs::path> files) {
    // A loose file that imports no sibling is best named by whichever file imports it.
    std::vector<std::pair<const fs::path*, Workspace*>> unnamed;
    for (const fs::path& file : files) {
      Workspace& nearest = workspace_of(file.parent_path());
      if (Workspace* workspace = nearest.is_lake ? &nearest : loose_root(file, nearest)) {
        request(add(*workspace, locate_file(*workspace, file)));
      } else {
        unnamed.emplace_back(&file, &nearest);
      }
    }
    link_new_units();
    for (const auto& [file, workspace] : unnamed) {
      const auto imported = by_path_.find(file->native());
      request(imported != by_path_.end() ? imported->second.front()
                                         : add(*workspace, locate_file(*workspace, *file)));
    }
    link_new_units();
    for (std::size_t index = 0; index < plan_.units.size(); ++index) {
      finish(plan_.units[index], plan_.modules[index]);
    }
    return std::move(plan_);
  }

 private:
  void request(UnitId id) { plan_.units[id.index].requested = true; }

  Workspace& workspace_of(const fs::path& folder) {
    if (const auto known = workspaces_.find(folder); known != workspaces_.end()) {
      return *known->second;
    }
    const std::optional<fs::path> project = find_upwards(folder, has_lakefile);
    Workspace*& at_root = workspaces_[project.value_or(folder)];
    if (at_root == nullptr) {
      at_root = &new_workspace(project.value_or(folder), project.has_value());
    }
    return *(workspaces_[folder] = at_root);
  }

  Workspace& new_workspace(const fs::path& root, bool is_lake) {
    Toolchain& toolchain = toolchains_.for_folder(root);
    const auto is_repository = [](const fs::path& folder) {
      return is_present(folder / ".git") && is_within_fence(folder);
    };
    Workspace& workspace = plan_.workspaces.emplace_back(
        Workspace{.number = plan_.workspaces.size(),
                  .root = root,
                  .toolchain = &toolchain,
                  .is_lake = is_lake,
                  .project = is_lake ? read_project(context_, toolchain, root)
                                     : Project{.rest = {.folder = root}},
                  .readable = find_upwards(root, is_repository).value_or(root)});
    for (const auto& [built, package] : workspace.project.prebuilt) {
      workspace.prebuilt.push_back(built);
    }
    std::ranges::move(folders_of_lean_path(workspace), std::back_inserter(workspace.prebuilt));
    std::erase_if(workspace.prebuilt, std::not_fn(is_within_fence));
    return workspace;
  }

  /// The nearest folder from which one of the file's imports names a source.
  Workspace* loose_root(const fs::path& file, const Workspace& nearest) {
    for (const Import& import : read_header(read_file(file)).imports) {
      if (!is_plain(import.name) || is_in_toolchain(nearest, import.name)) {
        continue;
      }
      if (const auto root = find_upwards(nearest.root, [&](const fs::path& folder) {
            return is_present(module_file(folder, import.name, ".lean"));
          })) {
        return &workspace_of(*root);
      }
    }
    return nullptr;
  }

  static Located locate_file(const Workspace& workspace, const fs::path& file) {
    for (const SourceLibrary& library : workspace.project.libraries) {
      if (ModuleName name = module_name_of(file, library.folder);
          is_within(file, library.folder) && library.holds(name)) {
        return {.path = file, .library = &library, .name = std::move(name)};
      }
    }
    const SourceLibrary& rest = workspace.project.rest;
    return {
        .path = file,
        .library = &rest,
        .name = module_name_of(file, is_within(file, rest.folder) ? rest.folder : workspace.root)};
  }

  /// A source always wins over a build of it, so a planted .olean is never read.
  std::optional<Located> locate_import(const Workspace& workspace, const ModuleName& name) {
    const auto found_in = [&](const SourceLibrary& library) {
      fs::path path = module_file(library.folder, name, ".lean");
      return is_present(path) ? std::optional(Located{std::move(path), &library, name})
                              : std::nullopt;
    };
    for (const SourceLibrary& library : workspace.project.libraries) {
      if (auto found = library.holds(name) ? found_in(library) : std::nullopt) {
        return found;
      }
    }
    return is_in_toolchain(workspace, name) ? std::nullopt : found_in(workspace.project.rest);
  }

  bool has_module(const fs::path& folder, const ModuleName& name) {
    const fs::path olean = module_file(folder, name, ".olean");
    const auto [entry, is_new] = present_.try_emplace(olean.native(), false);
    if (is_new) {
      entry->second = is_present(olean);
    }
    return entry->second;
  }

  bool is_in_toolchain(const Workspace& workspace, const ModuleName& name) {
    return has_module(workspace.toolchain->library(), name);
  }

  UnitId add(const Workspace& workspace, Located located) {
    std::vector<UnitId>& same_file = by_path_[located.path.native()];
    for (const UnitId id : same_file) {
      const Module& module = plan_.modules[id.index];
      if (module.workspace == &workspace && module.name == located.name) {
        return id;
      }
    }
    same_file.push_back({plan_.units.size()});
    static const RE2 reads_files(R"(include_str|bv_check|IO\.FS|readFile)", RE2::Latin1);
    static const RE2 uses_event_loop(R"(\b(Async|UV)\b)", RE2::Latin1);
    const std::string source = read_file(located.path);
    plan_.units.push_back({.path = std::move(located.path),
                           .digest = digest_bytes(source),
                           .requested = false,
                           .obstacle = workspace.project.fault});
    Module& module = plan_.modules.emplace_back(
        Module{.workspace = &workspace,
               .library = located.library,
               .name = std::move(located.name),
               .header = read_header(source),
               .reads_files = workspace.is_lake || RE2::PartialMatch(source, reads_files),
               .uses_event_loop = RE2::PartialMatch(source, uses_event_loop)});
    if (auto name =
            module.header.is_prelude ? workspace.toolchain->own_module(source) : std::nullopt) {
      own_names_.emplace(same_file.back().index, std::move(*name));
    }
    return same_file.back();
  }

  void link_new_units() {
    for (; linked_ < plan_.units.size(); ++linked_) {
      // Adding a unit moves the others.
      const std::vector<Import> imports = plan_.modules[linked_].header.imports;
      for (const Import& import : imports) {
        link(linked_, import);
      }
    }
  }

  void link(std::size_t index, const Import& import) {
    const Workspace& workspace = *plan_.modules[index].workspace;
    const auto is_built_in = [&](const fs::path& folder) {
      return has_module(folder, import.name);
    };
    const bool plain = is_plain(import.name);
    if (auto located = plain ? locate_import(workspace, import.name) : std::nullopt) {
      plan_.workspaces[workspace.number].imported.emplace(import.name, located->path);
      const UnitId imported = add(workspace, std::move(*located));
      plan_.modules[imported.index].is_imported = true;
      if (std::ranges::count(plan_.units[index].imports, imported) == 0) {
        plan_.units[index].imports.push_back(imported);
      }
    } else if (plain && (is_in_toolchain(workspace, import.name) ||
                         std::ranges::any_of(workspace.prebuilt, is_built_in))) {
      plan_.modules[index].compiled_imports.push_back(import.name);
    } else if (!plan_.units[index].obstacle) {
      plan_.units[index].obstacle = missing_import(workspace, import);
    }
  }

  void finish(Unit& unit, Module& module) {
    const Workspace& workspace = *module.workspace;
    const auto own = own_names_.find(static_cast<std::size_t>(&unit - plan_.units.data()));
    // Over other imports, the same text could mean anything.
    module.is_leans_own =
        own != own_names_.end() && unit.imports.empty() && workspace.prebuilt.empty();
    if (module.is_leans_own && !module.is_imported) {
      module.name = own->second;
    }
    if (workspace.is_lake || module.is_imported || !unit.imports.empty()) {
      unit.project = workspace.root;
    }
    std::string libraries;
    for (const fs::path& folder : workspace.prebuilt) {
      const auto [stamp, is_new] = stamps_.try_emplace(folder);
      if (is_new) {
        stamp->second = stamp_of_library(folder);
      }
      libraries += stamp->second;
    }
    unit.key = digest_parts({workspace.toolchain->identity(), libraries,
                             fmt::format("{} {} {} {}", module.name, module.library->options,
                                         module.library->stack_size, module.is_leans_own)});
  }

  Context& context_;
  Toolchains& toolchains_;
  Plan plan_;
  std::size_t linked_ = 0;
  std::map<fs::path, Workspace*> workspaces_;
  /// A file has several units if several projects compile it.
  boost::unordered_flat_map<std::string, std::vector<UnitId>> by_path_;
  boost::unordered_flat_map<std::string, bool> present_;
  std::map<std::size_t, ModuleName> own_names_;
  std::map<fs::path, Digest> stamps_;
};

}  // namespace

Plan make_plan(Context& context, Toolchains& toolchains, std::span<const fs::path> files) {
  return Planner(context, toolchains).run(files);
}

}  // namespace assay::verify::lean
