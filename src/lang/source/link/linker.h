// What differs between languages when names are followed from file to file.
#pragma once

#include <memory>

#include "lang/source/link/index.h"

namespace assay::source {

class Linker {
 public:
  Linker(Index& index, bool (*wanted)(Language)) : index_(index), files_(index.files_in(wanted)) {}
  Linker(const Linker&) = delete;
  Linker& operator=(const Linker&) = delete;
  virtual ~Linker() = default;

  std::span<const FileIndex> files() const { return files_; }

  virtual void link_imports() = 0;
  // These follow `link_imports`. Null if there is no such thing in the project.
  /// What a dotted name means where it stands: in `scope` of `file`.
  virtual const Definition* find(FileIndex file, std::string_view scope, std::string_view name) = 0;
  virtual const Definition* find_method(FileIndex file, const Type& type, std::string_view name) {
    return find(file, "", qualify(type.name, name));
  }

 protected:
  Index& index() const { return index_; }

 private:
  Index& index_;
  std::vector<FileIndex> files_;
};

std::unique_ptr<Linker> make_c_linker(Index& index, const fs::path& compile_commands);
std::unique_ptr<Linker> make_go_linker(Index& index);
std::unique_ptr<Linker> make_python_linker(Index& index);
std::unique_ptr<Linker> make_rust_linker(Index& index);
std::unique_ptr<Linker> make_script_linker(Index& index);

}  // namespace assay::source
