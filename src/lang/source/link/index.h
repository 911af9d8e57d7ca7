// A project's files by path, and their definitions by name.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "lang/source/project.h"

namespace assay::source {

/// What one name means in one file: a type, overloads of a function, or both.
struct Definition {
  FileIndex file = 0;
  const Type* type = nullptr;
  boost::container::small_vector<std::uint32_t, 2> functions;
};

// Paths are relative to the root, which is itself the empty path.
std::string_view folder_of(std::string_view path);
/// Without `.` and, where it can, `..`. An absolute `path` is taken as it is.
std::string join_path(std::string_view folder, std::string_view path);
/// The folder, then those above it, down to the empty path.
std::vector<std::string_view> folders_from(std::string_view folder);

class Index {
 public:
  explicit Index(Project& project);

  Project& project() const { return project_; }
  const File& file(FileIndex index) const { return project_.files[index]; }
  std::vector<FileIndex> files_in(bool (*wanted)(Language)) const;
  /// Those that hold a source file, however deep, in order.
  const std::set<std::string_view>& folders() const { return folders_; }

  std::optional<FileIndex> source_at(std::string_view path) const;
  /// Any file within the root, which is added to the project if it is not yet there.
  std::optional<FileIndex> file_at(const std::string& path);
  /// Absent unless it is a readable file.
  std::optional<std::string> text_at(std::string_view path) const;

  const Definition* defined(FileIndex file, std::string_view name) const;
  /// Looks in the enclosing functions too, but not among the members of an enclosing type.
  const Definition* defined_near(FileIndex file, std::string_view scope,
                                 std::string_view name) const;

  void link(FileIndex from, FileIndex to, ImportKind kind, Position at);
  void note_external() { ++project_.coverage.external_imports; }
  /// `specifier` is empty if it is computed.
  void note_unresolved(FileIndex file, Position at, std::string_view specifier);
  void note_unreadable(std::string_view path, std::string why);

 private:
  Project& project_;
  boost::unordered_flat_map<std::string_view, FileIndex> by_path_;
  std::set<std::string_view> folders_;
  std::vector<boost::unordered_flat_map<std::string_view, Definition>> definitions_;
};

}  // namespace assay::source
