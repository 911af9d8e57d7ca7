#include "lang/source/link/cargo.h"

#include <toml++/toml.h>

namespace assay::source {
namespace {

std::string as_crate(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

using Renames = std::map<std::string, std::string, std::less<>>;

void read_dependencies(toml::node_view<const toml::node> section, Renames& names) {
  for (const char* kind : {"dependencies", "dev-dependencies", "build-dependencies"}) {
    if (const toml::table* table = section[kind].as_table()) {
      for (const auto& [key, value] : *table) {
        const toml::node_view<const toml::node> given(value);
        if (given["path"] || given["workspace"]) {
          const std::string name(key.str());
          names[as_crate(name)] = as_crate(given["package"].value_or(name));
        }
      }
    }
  }
}

CargoPackage read_package(Index& index, std::string_view folder, const toml::table& manifest) {
  CargoPackage package{.folder = std::string(folder),
                       .name = as_crate(manifest["package"]["name"].value_or(std::string()))};
  package.library_name = as_crate(manifest["lib"]["name"].value_or(package.name));
  package.library =
      index.source_at(join_path(folder, manifest["lib"]["path"].value_or("src/lib.rs")));
  for (const char* kind : {"bin", "test", "example", "bench"}) {
    for (std::size_t at = 0; manifest[kind][at]; ++at) {
      if (const auto root =
              index.source_at(join_path(folder, manifest[kind][at]["path"].value_or("")))) {
        package.other_roots.push_back(*root);
      }
    }
  }
  read_dependencies(toml::node_view<const toml::node>(&manifest), package.dependencies);
  if (const toml::table* targets = manifest["target"].as_table()) {
    for (const auto& [platform, section] : *targets) {
      read_dependencies(toml::node_view<const toml::node>(section), package.dependencies);
    }
  }
  return package;
}

}  // namespace

std::vector<CargoPackage> read_cargo_packages(Index& index) {
  std::vector<CargoPackage> packages;
  Renames shared;
  for (const std::string_view folder : index.folders()) {
    const std::string path = join_path(folder, "Cargo.toml");
    try {
      const toml::table manifest = toml::parse(index.text_at(path).value_or(""));
      read_dependencies(manifest["workspace"], shared);
      if (manifest.contains("package")) {
        packages.push_back(read_package(index, folder, manifest));
      }
    } catch (const toml::parse_error& error) {
      index.note_unreadable(
          path, fmt::format("line {}: {}", error.source().begin.line, error.description()));
    }
  }
  for (CargoPackage& package : packages) {
    for (auto& [used, real] : package.dependencies) {
      real = used == real && shared.contains(used) ? shared.at(used) : real;
    }
  }
  return packages;
}

}  // namespace assay::source
