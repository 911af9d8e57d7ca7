#pragma once

#include "lang/source/link/linker.h"

namespace assay::source {

/// For languages in which a file is a module, and an import binds some of another's names.
class ModuleLinker : public Linker {
 public:
  using Linker::Linker;

  const Definition* find(FileIndex file, std::string_view scope, std::string_view name) override;

 protected:
  void bind(FileIndex file, const Binding& name, FileIndex target);

 private:
  struct Origin {
    FileIndex file = 0;
    std::string name;
  };
  struct Names {
    boost::unordered_flat_map<std::string, Origin> bound;
    std::vector<FileIndex> wildcards;
    boost::unordered_flat_map<std::string, const Definition*> known;
  };

  const Definition* find_imported(FileIndex file, std::string_view name, int depth);
  const Definition* find_exported(FileIndex file, std::string_view name, int depth);

  std::map<FileIndex, Names> names_;
  /// What the present search has tried, since modules may export each other's names in a circle.
  boost::unordered_flat_set<std::pair<FileIndex, std::string>> tried_;
};

}  // namespace assay::source
