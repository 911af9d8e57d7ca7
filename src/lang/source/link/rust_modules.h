// The tree of modules that each crate's `mod` items make.
#pragma once

#include "lang/source/link/cargo.h"

namespace assay::source {

struct RustModule {
  FileIndex file = 0;
  /// Its name within the file; empty if it is the whole file.
  std::string prefix;
  /// Where its submodules' files lie.
  std::string folder;
  const RustModule* parent = nullptr;
  const RustModule* root = nullptr;
  const CargoPackage* package = nullptr;
  boost::unordered_flat_map<std::string_view, RustModule*> children;
  boost::unordered_flat_set<std::string_view> items;
  /// From a name to the path that it stands for.
  boost::unordered_flat_map<std::string_view, std::string_view> uses;
  std::vector<std::string_view> wildcards;
};

class RustModules {
 public:
  /// Links each `mod x;` to its file.
  RustModules(Index& index, std::span<const FileIndex> files);

  /// The module in which code of this scope stands.
  RustModule& at(FileIndex file, std::string_view scope) const;
  /// The root of the project's library that `user` knows by this name, or null.
  const RustModule* library(const RustModule& user, std::string_view name) const;

 private:
  RustModule& add(FileIndex file, std::string folder, RustModule* parent, std::string_view name);
  void grow(FileIndex file, RustModule* parent, std::string_view name, bool owns_folder);
  void add_submodule(FileIndex file, const Import& declaration);
  void adopt(FileIndex file);

  Index& index_;
  std::vector<CargoPackage> packages_;
  std::deque<RustModule> modules_;
  boost::unordered_flat_map<FileIndex, RustModule*> by_file_;
  std::map<std::string, RustModule*, std::less<>> by_folder_;
  int depth_ = 0;
};

}  // namespace assay::source
