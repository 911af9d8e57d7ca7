#include "lang/source/link/node_config.h"

#include <boost/algorithm/string/replace.hpp>

#include "lang/source/link/json.h"

namespace assay::source {
namespace {

/// Bounds a chain of `extends`, which may be circular.
constexpr int most_extended = 32;

/// Under every condition, in the order written.
void collect_targets(const Json& value, std::string_view folder,
                     std::vector<std::string>& targets) {
  if (value.is_string()) {
    targets.push_back(join_path(folder, text_of(value)));
  } else if (value.is_structured()) {
    for (const Json& inner : value) {
      collect_targets(inner, folder, targets);
    }
  }
}

PathMap read_map(const Json& value, std::string_view folder) {
  PathMap map;
  for (auto row = value.begin(); value.is_object() && row != value.end(); ++row) {
    collect_targets(*row, folder, map.emplace_back(row.key(), std::vector<std::string>()).second);
  }
  return map;
}

class Inheritance {
 public:
  Inheritance(Index& index, const NodeConfig& packages) : index_(index), packages_(packages) {}

  TypeScriptConfig read(const std::string& path, const Json& json) {
    take(path, json);
    config_.paths = read_map(paths_, config_.base_url.value_or(paths_folder_));
    return config_;
  }

 private:
  void take(const std::string& path, const Json& json) {
    const std::string_view folder = folder_of(path);
    for (const Json& parent : member_of(json, "extends")) {
      if (++extended_ <= most_extended) {
        const std::string other = locate(folder, text_of(parent));
        take(other, read_manifest(index_, other));
      }
    }
    const Json& options = member_of(json, "compilerOptions");
    if (const Json& base = member_of(options, "baseUrl"); base.is_string()) {
      config_.base_url = join_path(folder, text_of(base));
    }
    if (const Json& paths = member_of(options, "paths"); paths.is_object()) {
      paths_ = paths;
      paths_folder_ = folder;
    }
    for (const char* flag : {"verbatimModuleSyntax", "preserveValueImports"}) {
      if (const Json& keeps = member_of(options, flag); keeps.is_boolean()) {
        config_.keeps_imports = keeps.get<bool>();
      }
    }
  }

  std::string locate(std::string_view folder, const std::string& name) const {
    std::string path = join_path(folder, name);
    if (!name.starts_with('.')) {
      const NodePackage* package = packages_.package_named(folder_of(name));
      path = package != nullptr ? join_path(package->folder, fs::path(name).filename().native())
                                : join_path("node_modules", name);
    }
    return path.ends_with(".json") ? path : path + ".json";
  }

  Index& index_;
  const NodeConfig& packages_;
  TypeScriptConfig config_;
  Json paths_;
  std::string paths_folder_;
  int extended_ = 0;
};

}  // namespace

std::vector<std::string> apply_map(const PathMap& map, std::string_view specifier) {
  std::vector<std::string> best;
  std::size_t longest = 0;
  for (const auto& [pattern, targets] : map) {
    if (pattern == specifier) {
      return targets;
    }
    const std::size_t star = pattern.find('*');
    if (star != std::string::npos && star >= longest && specifier.size() + 1 >= pattern.size() &&
        specifier.starts_with(pattern.substr(0, star)) &&
        specifier.ends_with(pattern.substr(star + 1))) {
      longest = star + 1;
      best = targets;
      for (std::string& target : best) {
        boost::replace_all(target, "*",
                           specifier.substr(star, specifier.size() + 1 - pattern.size()));
      }
    }
  }
  return best;
}

NodeConfig::NodeConfig(Index& index) : index_(index) {
  std::ranges::for_each(index.folders(), [&](auto folder) { read_package(folder); });
  std::ranges::for_each(index.folders(), [&](auto folder) { read_configs(folder); });
}

void NodeConfig::read_package(std::string_view folder) {
  const Json json = read_manifest(index_, join_path(folder, "package.json"));
  if (!json.is_object()) {
    return;
  }
  NodePackage& package = packages_[folder] = {.folder = std::string(folder)};
  named_.try_emplace(text_of(member_of(json, "name")), &package);
  for (const char* field : {"source", "main", "module", "types"}) {
    collect_targets(member_of(json, field), folder, package.entries);
  }
  const Json& exports = member_of(json, "exports");
  const bool has_subpaths =
      exports.is_object() && !exports.empty() && exports.begin().key().starts_with('.');
  package.exports = read_map(has_subpaths ? exports : Json{{".", exports}}, folder);
  package.imports = read_map(member_of(json, "imports"), folder);
}

void NodeConfig::read_configs(std::string_view folder) {
  for (const char* name : {"tsconfig.json", "jsconfig.json"}) {
    const std::string path = join_path(folder, name);
    const Json json = read_manifest(index_, path);
    if (!json.is_object()) {
      continue;
    }
    configs_[folder].push_back(Inheritance(index_, *this).read(path, json));
    for (const Json& reference : member_of(json, "references")) {
      const std::string other = join_path(folder, text_of(member_of(reference, "path")));
      if (other.ends_with(".json") && folder_of(other) == folder) {
        configs_[folder].push_back(
            Inheritance(index_, *this).read(other, read_manifest(index_, other)));
      }
    }
  }
}

const NodePackage* NodeConfig::package_at(std::string_view folder) const {
  const auto found = packages_.find(folder);
  return found == packages_.end() ? nullptr : &found->second;
}

const NodePackage* NodeConfig::package_named(std::string_view name) const {
  const auto found = named_.find(name);
  return name.empty() || found == named_.end() ? nullptr : found->second;
}

std::vector<const TypeScriptConfig*> NodeConfig::configs_over(std::string_view folder) const {
  std::vector<const TypeScriptConfig*> all;
  for (const std::string_view above : folders_from(folder)) {
    if (const auto found = configs_.find(above); found != configs_.end()) {
      std::ranges::transform(found->second, std::back_inserter(all),
                             [](const TypeScriptConfig& config) { return &config; });
    }
  }
  return all;
}

}  // namespace assay::source
