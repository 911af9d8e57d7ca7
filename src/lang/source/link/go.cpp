// An import is of a whole package, and so reaches each of its files but the tests.
#include "base/text.h"
#include "lang/source/link/linker.h"

namespace assay::source {
namespace {

class GoLinker : public Linker {
 public:
  explicit GoLinker(Index& files)
      : Linker(files, [](Language language) { return language == Language::Go; }) {}

  void link_imports() override {
    for (const FileIndex file : files()) {
      add_to_package(file);
    }
    if (!files().empty()) {
      std::ranges::for_each(index().folders(), [&](auto folder) { read_manifest(folder); });
    }
    for (const FileIndex file : files()) {
      for (const Import& import : index().file(file).facts.imports) {
        link(file, import);
      }
    }
  }

  const Definition* find(FileIndex file, std::string_view, std::string_view name) override {
    const auto in = [](const Package& package, std::string_view wanted) {
      const auto found = package.names.find(wanted);
      return found == package.names.end() ? nullptr : found->second;
    };
    const Definition* found = in(package_of(file), name);
    const auto [head, rest] = split_head(name);
    for (const auto& [alias, package] : imported_[file]) {
      if (found == nullptr && (alias == head || alias == every_name)) {
        found = in(*package, alias == head ? rest : name);
      }
    }
    return found;
  }

 private:
  struct Package {
    std::string_view name;
    std::vector<FileIndex> importable;
    boost::unordered_flat_map<std::string_view, const Definition*> names;
  };

  Package& package_of(FileIndex file) {
    const File& one = index().file(file);
    return packages_[{folder_of(one.path), one.facts.package}];
  }

  void add_to_package(FileIndex file) {
    const File& one = index().file(file);
    Package& package = package_of(file);
    package.name = one.facts.package;
    if (!one.path.ends_with("_test.go") && package.name != "main") {
      package.importable.push_back(file);
      importable_.try_emplace(std::string(folder_of(one.path)), &package);
    }
    for (const Type& type : one.facts.types) {
      package.names.try_emplace(type.name, index().defined(file, type.name));
    }
    for (const Function& function : one.facts.functions) {
      package.names.try_emplace(function.name, index().defined(file, function.name));
    }
  }

  void read_manifest(std::string_view folder) {
    const std::string text = index().text_at(join_path(folder, "go.mod")).value_or("");
    for (const std::string_view line : split_lines(text)) {
      std::vector<std::string_view> words = split(line, " \t\"");
      std::erase(words, "replace");
      const auto arrow = std::ranges::find(words, "=>");
      if (words.size() > 1 && words[0] == "module") {
        modules_.try_emplace(std::string(words[1]), folder);
      } else if (words.end() - arrow > 1 && arrow[1].starts_with('.')) {
        modules_.try_emplace(std::string(words[0]), join_path(folder, arrow[1]));
      }
    }
  }

  void link(FileIndex file, const Import& import) {
    const std::string_view path = import.specifier;
    std::optional<std::string> folder;
    if (path.starts_with('.')) {
      folder = join_path(folder_of(index().file(file).path), path);
    }
    for (const std::string_view prefix : folders_from(path)) {
      if (const auto module = modules_.find(prefix); !folder && module != modules_.end()) {
        folder = join_path(module->second, fmt::format(".{}", path.substr(prefix.size())));
      }
    }
    const auto found = importable_.find(folder.value_or(join_path("vendor", path)));
    if (found == importable_.end()) {
      // With no go.mod, there is no telling the project's packages from others.
      const bool is_own = folder || (modules_.empty() && contains(path, "."));
      is_own ? index().note_unresolved(file, import.at, path) : index().note_external();
      return;
    }
    const Package& package = *found->second;
    const std::string_view alias = import.names.front().local;
    imported_[file].emplace_back(alias.empty() ? package.name : alias, &package);
    for (const FileIndex target : package.importable) {
      index().link(file, target, ImportKind::Eager, import.at);
    }
  }

  /// By folder and name.
  std::map<std::pair<std::string_view, std::string_view>, Package> packages_;
  std::map<std::string, const Package*> importable_;
  /// From a module's path to its folder.
  std::map<std::string, std::string, std::less<>> modules_;
  std::map<FileIndex, std::vector<std::pair<std::string_view, const Package*>>> imported_;
};

}  // namespace

std::unique_ptr<Linker> make_go_linker(Index& index) { return std::make_unique<GoLinker>(index); }

}  // namespace assay::source
