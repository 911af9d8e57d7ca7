// package.json and tsconfig.json, as far as they say where a specifier leads.
#pragma once

#include "lang/source/link/index.h"

namespace assay::source {

/// A pattern with at most one `*`, and what it may stand for, relative to the root.
using PathMap = std::vector<std::pair<std::string, std::vector<std::string>>>;

/// The targets of the most specific pattern that matches.
std::vector<std::string> apply_map(const PathMap& map, std::string_view specifier);

struct NodePackage {
  std::string folder;
  /// The files that `main` and its like name, sources first.
  std::vector<std::string> entries;
  PathMap exports;
  PathMap imports;
};

struct TypeScriptConfig {
  std::optional<std::string> base_url;
  PathMap paths;
  /// Imports stay even if only types are taken from them.
  bool keeps_imports = false;
};

class NodeConfig {
 public:
  explicit NodeConfig(Index& index);

  // Null if there is none.
  const NodePackage* package_at(std::string_view folder) const;
  const NodePackage* package_named(std::string_view name) const;
  /// Those in this folder and above it, nearest first, each followed by those that it refers to.
  std::vector<const TypeScriptConfig*> configs_over(std::string_view folder) const;

 private:
  void read_package(std::string_view folder);
  void read_configs(std::string_view folder);

  Index& index_;
  std::map<std::string_view, NodePackage> packages_;
  std::map<std::string, const NodePackage*, std::less<>> named_;
  std::map<std::string_view, std::vector<TypeScriptConfig>> configs_;
};

}  // namespace assay::source
