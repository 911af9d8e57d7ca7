#include "lang/source/link/rust_modules.h"

#include "base/diagnostic.h"

namespace assay::source {
namespace {

constexpr int deepest_module = 200;

std::string_view stem_of(std::string_view path) {
  return scope_of(path.substr(path.rfind('/') + 1));
}

/// The module `r#type` is in `type.rs`.
std::string file_name_of(std::string_view module) {
  return std::string(module.substr(module.starts_with("r#") ? 2 : 0));
}

}  // namespace

RustModules::RustModules(Index& index, std::span<const FileIndex> files)
    : index_(index), packages_(read_cargo_packages(index)) {
  for (const CargoPackage& package : packages_) {
    if (package.library) {
      grow(*package.library, nullptr, "", true);
    }
    std::ranges::for_each(package.other_roots, [&](auto root) { grow(root, nullptr, "", true); });
  }
  // A file that declares modules comes before those that it may declare.
  std::vector<FileIndex> rest(files.begin(), files.end());
  std::ranges::stable_sort(rest, {}, [&](FileIndex file) {
    const File& one = index.file(file);
    const auto depth = std::ranges::count(one.path, '/') - (stem_of(one.path) == "mod" ? 1 : 0);
    return std::tuple(depth, !is_among(stem_of(one.path), {"lib", "main"}),
                      stem_of(one.path) == "mod",
                      -std::ranges::count(one.facts.imports, ImportKind::Submodule, &Import::kind));
  });
  std::ranges::for_each(rest, [&](FileIndex file) { adopt(file); });
}

/// A file that no `mod` reaches is a crate, or else is declared within a macro.
void RustModules::adopt(FileIndex file) {
  const std::string_view path = index_.file(file).path;
  const bool is_folder = stem_of(path) == "mod";
  const std::string_view own = is_folder ? folder_of(path) : scope_of(path);
  const std::string_view folder = folder_of(own);
  const auto parent = by_folder_.find(folder);
  const bool is_crate =
      is_among(stem_of(path), {"lib", "main"}) || parent == by_folder_.end() ||
      (parent->second->parent == nullptr &&
       !is_among(stem_of(index_.file(parent->second->file).path), {"lib", "main"}));
  grow(file, is_crate ? nullptr : parent->second, own.substr(own.rfind('/') + 1),
       is_crate || is_folder);
}

RustModule& RustModules::add(FileIndex file, std::string folder, RustModule* parent,
                             std::string_view name) {
  RustModule& module = modules_.emplace_back(
      RustModule{.file = file, .folder = std::move(folder), .parent = parent});
  by_folder_.try_emplace(module.folder, &module);
  module.root = parent != nullptr ? parent->root : &module;
  if (parent != nullptr) {
    module.package = parent->package;
    parent->children.try_emplace(name, &module);
    return module;
  }
  for (const CargoPackage& package : packages_) {
    if (package.folder.empty() || is_within(index_.file(file).path, package.folder)) {
      module.package = &package;
    }
  }
  return module;
}

void RustModules::grow(FileIndex file, RustModule* parent, std::string_view name,
                       bool owns_folder) {
  const Nesting nesting(depth_);
  if (const auto known = by_file_.find(file); known != by_file_.end()) {
    if (parent != nullptr) {
      parent->children.try_emplace(name, known->second);
    }
    return;
  }
  if (depth_ > deepest_module) {
    return;
  }
  const File& one = index_.file(file);
  by_file_[file] =
      &add(file, std::string(owns_folder ? folder_of(one.path) : scope_of(one.path)), parent, name);
  for (const std::string& inner : one.facts.modules) {
    RustModule& outer = at(file, scope_of(inner));
    add(file, join_path(outer.folder, file_name_of(last_part(inner))), &outer, last_part(inner))
        .prefix = inner;
  }
  for (const std::string& item : one.facts.items) {
    at(file, scope_of(item)).items.insert(last_part(item));
  }
  for (const Import& import : one.facts.imports) {
    if (import.kind == ImportKind::Submodule) {
      add_submodule(file, import);
    } else if (!import.is_mention && import.names.front().local == every_name) {
      at(file, import.scope).wildcards.push_back(import.specifier);
    } else if (!import.is_mention) {
      at(file, import.scope).uses.try_emplace(import.names.front().local, import.specifier);
    }
  }
}

void RustModules::add_submodule(FileIndex file, const Import& declaration) {
  RustModule& parent = at(file, declaration.scope);
  const std::string& name = declaration.names.front().local;
  const std::string_view base =
      parent.prefix.empty() ? folder_of(index_.file(file).path) : parent.folder;
  const bool has_path = !declaration.specifier.empty();
  const auto flat =
      index_.source_at(has_path ? join_path(base, declaration.specifier)
                                : join_path(parent.folder, file_name_of(name) + ".rs"));
  if (const auto child =
          flat ? flat
               : index_.source_at(join_path(parent.folder, file_name_of(name) + "/mod.rs"))) {
    index_.link(file, *child, ImportKind::Submodule, declaration.at);
    grow(*child, &parent, name, has_path || !flat);
  } else {
    index_.note_unresolved(file, declaration.at, "mod " + name);
  }
}

RustModule& RustModules::at(FileIndex file, std::string_view scope) const {
  RustModule* module = by_file_.at(file);
  while (!scope.empty()) {
    const auto [head, rest] = split_head(scope);
    const auto inner = module->children.find(head);
    if (inner == module->children.end() || inner->second->file != file) {
      break;
    }
    module = inner->second;
    scope = rest;
  }
  return *module;
}

const RustModule* RustModules::library(const RustModule& user, std::string_view name) const {
  if (user.package == nullptr) {
    return nullptr;
  }
  const auto& dependencies = user.package->dependencies;
  const auto renamed = dependencies.find(name);
  const auto found = std::ranges::find_if(packages_, [&](const CargoPackage& package) {
    const bool is_known = &package == user.package || dependencies.contains(package.name);
    return (is_known && package.library_name == name) ||
           (renamed != dependencies.end() && renamed->second == package.name);
  });
  const auto root = found == packages_.end() ? std::nullopt : found->library;
  return root ? by_file_.at(*root) : nullptr;
}

}  // namespace assay::source
