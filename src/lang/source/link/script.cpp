// Node's and TypeScript's resolution, over the tree alone: nothing need be installed or built.
#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"
#include "lang/source/link/module_linker.h"
#include "lang/source/link/node_config.h"

namespace assay::source {
namespace {

using Found = std::optional<FileIndex>;

constexpr std::array typed_first{".ts",  ".tsx", ".d.ts", ".js", ".jsx",
                                 ".mjs", ".cjs", ".mts",  ".cts"};
constexpr std::array plain_first{".js",  ".cjs",  ".mjs", ".jsx", ".ts",
                                 ".tsx", ".d.ts", ".mts", ".cts"};

bool only_declares(std::string_view path) {
  return path.ends_with(".d.ts") || path.ends_with(".d.mts") || path.ends_with(".d.cts");
}

/// The sources from which TypeScript would make this file.
std::vector<std::string> typed_twins(const std::string& path) {
  const std::string stem(scope_of(path));
  const std::string_view extension = last_part(path);
  if (extension == "js" || extension == "jsx") {
    return {stem + ".ts", stem + ".tsx"};
  }
  if (extension == "mjs" || extension == "cjs") {
    return {fmt::format("{}.{}ts", stem, extension[0])};
  }
  return {};
}

class ScriptLinker : public ModuleLinker {
 public:
  explicit ScriptLinker(Index& files) : ModuleLinker(files, is_script) {}

  void link_imports() override {
    if (files().empty()) {
      return;
    }
    const NodeConfig config(index());
    config_ = &config;
    for (const FileIndex file : files()) {
      const File& importer = index().file(file);
      folder_ = folder_of(importer.path);
      is_typed_ = is_typescript(importer.language.value_or(Language::JavaScript));
      configs_ = config.configs_over(folder_);
      for (const Import& import : importer.facts.imports) {
        link(file, import);
      }
    }
    config_ = nullptr;
  }

 private:
  void link(FileIndex file, const Import& import) {
    // Bundlers allow a query after the name.
    const std::string specifier = import.specifier.substr(0, import.specifier.find('?'));
    is_own_ = specifier.empty() || contains(".#", specifier.substr(0, 1)) ||
              specifier.starts_with("@/") || specifier.starts_with("~/");
    const Found target = specifier.empty() ? Found() : resolve(specifier);
    if (!target) {
      is_own_ ? index().note_unresolved(file, import.at, specifier) : index().note_external();
      return;
    }
    const bool is_elided =
        import.is_elidable && std::ranges::none_of(configs_, &TypeScriptConfig::keeps_imports);
    const bool is_for_types = is_elided || only_declares(index().file(file).path) ||
                              only_declares(index().file(*target).path);
    index().link(file, *target, is_for_types ? ImportKind::TypeOnly : import.kind, import.at);
    for (const Binding& name : import.names) {
      bind(file, name, *target);
    }
  }

  Found resolve(const std::string& specifier) {
    if (specifier == "." || specifier == ".." || specifier.starts_with("./") ||
        specifier.starts_with("../")) {
      const std::string path = join_path(folder_, specifier);
      const bool is_folder = specifier.ends_with('/') || specifier.ends_with('.');
      return contains(path, "node_modules/") ? (is_own_ = false, Found())
             : is_folder                     ? as_folder(path)
                                             : as_either(path);
    }
    for (const TypeScriptConfig* config : configs_) {
      std::vector<std::string> candidates = apply_map(config->paths, specifier);
      if (config->base_url) {
        candidates.push_back(join_path(*config->base_url, specifier));
      }
      if (const Found found = first_of(candidates)) {
        return found;
      }
    }
    return specifier.starts_with('#') ? private_import(specifier) : in_workspace(specifier);
  }

  Found private_import(const std::string& specifier) {
    for (const std::string_view folder : folders_from(folder_)) {
      if (const NodePackage* package = config_->package_at(folder)) {
        return source_of(*package, apply_map(package->imports, specifier));
      }
    }
    return {};
  }

  Found in_workspace(const std::string& specifier) {
    const std::size_t end =
        std::min(specifier.find('/', specifier.starts_with('@') ? specifier.find('/') + 1 : 0),
                 specifier.size());
    const NodePackage* package = config_->package_named(specifier.substr(0, end));
    // A test's fixture may take the name of any package.
    if (package == nullptr || (is_test_file(join_path(package->folder, "package.json")) &&
                               !is_test_file(join_path(folder_, "package.json")))) {
      return {};
    }
    is_own_ = true;
    const std::string subpath = "." + specifier.substr(end);
    std::vector<std::string> candidates = apply_map(package->exports, subpath);
    if (subpath == ".") {
      std::ranges::copy(package->entries, std::back_inserter(candidates));
    }
    candidates.push_back(join_path(package->folder, subpath));
    candidates.push_back(join_path(join_path(package->folder, "src"), subpath));
    return source_of(*package, candidates);
  }

  /// A manifest names what is built, so what it is built from is tried too.
  Found source_of(const NodePackage& package, const std::vector<std::string>& built) {
    std::vector<std::string> candidates;
    for (const std::string& path : built) {
      const std::size_t begin = package.folder.empty() ? 0 : package.folder.size() + 1;
      const std::size_t slash = path.find('/', begin);
      const bool is_built =
          slash != std::string::npos &&
          is_among(path.substr(begin, slash - begin), {"dist", "lib", "build", "out"});
      if (product_folder(path.empty() ? "." : path).empty()) {
        candidates.push_back(path);
      }
      if (is_built) {
        candidates.push_back(boost::replace_last_copy(
            std::string(path).replace(begin, slash - begin, "src"), ".d.ts", ".js"));
      }
    }
    // Declarations come last, since they may stand beside the code that runs.
    std::ranges::stable_partition(candidates, std::not_fn(only_declares));
    return first_of(candidates);
  }

  Found first_of(std::span<const std::string> candidates) {
    for (const std::string& path : candidates) {
      if (const Found found = contains(path, "node_modules/") ? Found() : as_either(path)) {
        return found;
      }
    }
    return {};
  }

  Found as_either(const std::string& path) {
    const Found file = as_file(path);
    return file ? file : as_folder(path);
  }

  Found as_file(const std::string& path) {
    std::vector<std::string> candidates = typed_twins(path);
    candidates.insert(is_typed_ ? candidates.end() : candidates.begin(), path);
    for (const char* extension : is_typed_ ? typed_first : plain_first) {
      candidates.push_back(path + extension);
    }
    for (const std::string& twin : typed_twins(path)) {
      candidates.push_back(fmt::format("{}.d.{}", scope_of(twin), last_part(twin)));
    }
    for (const std::string& candidate : candidates) {
      if (const Found found = index().source_at(candidate)) {
        return found;
      }
    }
    const Found other = index().file_at(path);
    return other ? other : index().file_at(path + ".json");
  }

  Found as_folder(const std::string& path) {
    if (const NodePackage* package = config_->package_at(path)) {
      for (const std::string& entry : package->entries) {
        const Found file = as_file(entry);
        if (const Found found = file ? file : as_file(join_path(entry, "index"))) {
          return found;
        }
      }
    }
    return as_file(join_path(path, "index"));
  }

  const NodeConfig* config_ = nullptr;
  // Of the importer at hand.
  std::string_view folder_;
  bool is_typed_ = false;
  std::vector<const TypeScriptConfig*> configs_;
  /// The specifier at hand should lead into the project.
  bool is_own_ = false;
};

}  // namespace

std::unique_ptr<Linker> make_script_linker(Index& index) {
  return std::make_unique<ScriptLinker>(index);
}

}  // namespace assay::source
