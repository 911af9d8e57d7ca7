// Follows Python's own order: a package, then a module, then a folder as a namespace.
#include <boost/algorithm/string/replace.hpp>

#include "lang/source/link/module_linker.h"

namespace assay::source {
namespace {

class PythonLinker : public ModuleLinker {
 public:
  explicit PythonLinker(Index& files)
      : ModuleLinker(files, [](Language language) { return language == Language::Python; }) {}

  void link_imports() override {
    if (files().empty()) {
      return;
    }
    fs::path top = index().project().root.parent_path();
    while (top.has_filename() && index().text_at((top / "__init__.py").native())) {
      top = top.parent_path();
    }
    own_path_ = index().project().root.lexically_relative(top);
    for (const std::string_view folder : index().folders()) {
      const auto has = [&](const char* name) {
        return index().text_at(join_path(folder, name)).has_value();
      };
      if (folder.empty() || has("pyproject.toml") || has("setup.py") || has("setup.cfg")) {
        shared_roots_.insert(shared_roots_.end(), {std::string(folder), join_path(folder, "src"),
                                                   join_path(folder, "lib")});
      }
    }
    for (const FileIndex file : files()) {
      const std::vector<std::string> roots = roots_of(index().file(file).path);
      for (const Import& import : index().file(file).facts.imports) {
        link(file, import, roots);
      }
    }
  }

 private:
  bool is_package(std::string_view folder) const {
    return index().source_at(join_path(folder, "__init__.py")).has_value();
  }

  /// What would be on `sys.path`: never the inside of a package.
  std::vector<std::string> roots_of(std::string_view path) const {
    std::vector<std::string> roots;
    for (const std::string_view folder : folders_from(folder_of(path))) {
      if (is_package(folder)) {
        roots.clear();
      } else {
        roots.emplace_back(folder);
      }
    }
    std::ranges::copy_if(shared_roots_, std::back_inserter(roots),
                         [&](const std::string& root) { return !is_package(root); });
    return roots;
  }

  std::optional<FileIndex> module_at(const std::string& path) const {
    const auto package = index().source_at(join_path(path, "__init__.py"));
    return package ? package : index().source_at(path + ".py");
  }

  /// The module's path without an extension. Absent if it is not of this project.
  std::optional<std::string> locate(FileIndex file, const Import& import,
                                    std::span<const std::string> roots) const {
    const std::string_view specifier = import.specifier;
    const std::size_t dots = std::min(specifier.find_first_not_of('.'), specifier.size());
    const std::string tail = boost::replace_all_copy(std::string(specifier.substr(dots)), ".", "/");
    if (dots > 0) {
      std::string base(folder_of(index().file(file).path));
      for (std::size_t up = 1; up < dots; ++up) {
        base = join_path(base, "..");
      }
      return join_path(base, tail);
    }
    const std::string_view top = split_head(specifier).first;
    for (const std::string& root : roots) {
      if (module_at(join_path(root, top))) {
        return join_path(root, tail);
      }
    }
    if (is_within(tail, own_path_)) {
      std::string inner = tail.substr(std::min(own_path_.native().size() + 1, tail.size()));
      if (is_package("") || module_at(inner)) {
        return inner;
      }
    }
    for (const std::string& root : roots) {
      std::string path = join_path(root, tail);
      if (module_at(path) || std::ranges::any_of(import.names, [&](const Binding& name) {
            return submodule(path, name).has_value();
          })) {
        return path;
      }
    }
    return std::nullopt;
  }

  std::optional<FileIndex> submodule(const std::string& path, const Binding& name) const {
    return name.remote.empty() ? std::nullopt : module_at(join_path(path, name.remote));
  }

  void link(FileIndex file, const Import& import, std::span<const std::string> roots) {
    if (import.specifier.empty()) {
      index().note_unresolved(file, import.at, "");
      return;
    }
    const std::optional<std::string> path = locate(file, import, roots);
    if (!path) {
      index().note_external();
      return;
    }
    const std::optional<FileIndex> module = module_at(*path);
    bool is_missing = false;
    for (const Binding& name : import.names.empty() ? std::vector<Binding>(1) : import.names) {
      const std::optional<FileIndex> inner = submodule(*path, name);
      const std::optional<FileIndex> target = inner ? inner : module;
      is_missing |= !target;
      if (target && *target != file) {
        index().link(file, *target, import.kind, import.at);
        bind(file, inner ? Binding{name.local, ""} : name, *target);
      }
    }
    if (is_missing && !index().folders().contains(*path)) {
      index().note_unresolved(file, import.at, import.specifier);
    }
  }

  std::vector<std::string> shared_roots_;
  /// The root as a module, in case it is a package or lies within one.
  fs::path own_path_;
};

}  // namespace

std::unique_ptr<Linker> make_python_linker(Index& index) {
  return std::make_unique<PythonLinker>(index);
}

}  // namespace assay::source
