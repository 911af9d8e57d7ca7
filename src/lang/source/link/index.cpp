#include "lang/source/link/index.h"

#include "base/error.h"
#include "base/text.h"

namespace assay::source {

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string join_path(std::string_view folder, std::string_view path) {
  const bool is_absolute = path.starts_with('/') || folder.starts_with('/');
  std::vector<std::string_view> parts = split(path.starts_with('/') ? "" : folder, "/");
  for (const std::string_view part : split(path, "/")) {
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != ".") {
      parts.push_back(part);
    }
  }
  return fmt::format("{}{}", is_absolute ? "/" : "", fmt::join(parts, "/"));
}

std::vector<std::string_view> folders_from(std::string_view folder) {
  std::vector<std::string_view> folders{folder};
  while (!folders.back().empty()) {
    folders.push_back(folder_of(folders.back()));
  }
  return folders;
}

Index::Index(Project& project) : project_(project), definitions_(project.files.size()) {
  for (FileIndex at = 0; at < project.files.size(); ++at) {
    const File& one = project.files[at];
    by_path_.emplace(one.path, at);
    for (const std::string_view folder : folders_from(folder_of(one.path))) {
      folders_.insert(folder);
    }
    const auto define = [&](std::string_view name) -> Definition& {
      return definitions_[at].try_emplace(name, Definition{at}).first->second;
    };
    for (const Type& type : one.facts.types) {
      define(type.name).type = &type;
    }
    for (std::uint32_t function = 0; function < one.facts.functions.size(); ++function) {
      define(one.facts.functions[function].name).functions.push_back(function);
    }
  }
}

std::vector<FileIndex> Index::files_in(bool (*wanted)(Language)) const {
  std::vector<FileIndex> chosen;
  for (FileIndex at = 0; at < definitions_.size(); ++at) {
    if (const auto language = file(at).language; language && wanted(*language)) {
      chosen.push_back(at);
    }
  }
  return chosen;
}

std::optional<FileIndex> Index::source_at(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found != by_path_.end() && file(found->second).language ? std::optional(found->second)
                                                                 : std::nullopt;
}

std::optional<FileIndex> Index::file_at(const std::string& path) {
  if (const auto found = by_path_.find(path); found != by_path_.end()) {
    return found->second;
  }
  std::error_code absent;
  if (path.empty() || !fs::is_regular_file(project_.root / path, absent)) {
    return std::nullopt;
  }
  const fs::path real = fs::canonical(project_.root / path, absent);
  if (!is_within(real, project_.root)) {
    return std::nullopt;
  }
  std::string within = real.lexically_relative(project_.root);
  if (const auto found = by_path_.find(within); found != by_path_.end()) {
    return found->second;
  }
  const auto added = static_cast<FileIndex>(project_.files.size());
  by_path_.emplace(project_.files.emplace_back(File{std::move(within)}).path, added);
  return added;
}

std::optional<std::string> Index::text_at(std::string_view path) const {
  const fs::path whole = project_.root / path;
  if (std::error_code absent; !fs::is_regular_file(whole, absent)) {
    return std::nullopt;
  }
  try {
    return std::string(without_byte_order_mark(read_file(whole)));
  } catch (const Error&) {
    return std::nullopt;
  }
}

const Definition* Index::defined(FileIndex file, std::string_view name) const {
  if (file >= definitions_.size()) {
    return nullptr;
  }
  const auto found = definitions_[file].find(name);
  return found == definitions_[file].end() ? nullptr : &found->second;
}

const Definition* Index::defined_near(FileIndex file, std::string_view scope,
                                      std::string_view name) const {
  for (; !scope.empty(); scope = scope_of(scope)) {
    const Definition* enclosing = defined(file, scope);
    const Definition* found = defined(file, qualify(scope, name));
    if (found != nullptr && enclosing != nullptr && enclosing->type == nullptr) {
      return found;
    }
  }
  return defined(file, name);
}

void Index::link(FileIndex from, FileIndex to, ImportKind kind, Position at) {
  project_.imports.push_back({from, to, kind, at});
}

void Index::note_unresolved(FileIndex file, Position at, std::string_view specifier) {
  project_.coverage.unresolved_imports.push_back(
      {project_.place(file, at),
       specifier.empty() ? "computed when the program runs" : shorten(specifier, 200)});
}

void Index::note_unreadable(std::string_view path, std::string why) {
  project_.coverage.unreadable.push_back({{project_.root / path}, std::move(why)});
}

}  // namespace assay::source
