#include "verify/agda/libraries.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "verify/prover.h"

namespace assay::verify::agda {
namespace {

/// Debian installs the standard library here, and registers it nowhere.
constexpr std::string_view system_library_folder = "/usr/share/agda-stdlib";

std::string without_comment(std::string_view line) {
  static const RE2 comment(R"(--(\s.*)?$)");
  std::string text(line);
  RE2::Replace(&text, comment, "");
  return text;
}

/// Words are separated by spaces, except a space after a backslash.
std::vector<std::string> split_paths(std::string_view text) {
  static const RE2 word(R"(((?:\\.|\S)+))");
  static const RE2 escape(R"(\\([ \\]))");
  std::vector<std::string> paths;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string path; RE2::FindAndConsume(&rest, word, &path);) {
    RE2::GlobalReplace(&path, escape, "\\1");
    paths.push_back(path);
  }
  return paths;
}

void add_to_field(Library& library, std::string_view field, std::string_view value, int line) {
  if (field == "name") {
    library.name += trim(value);
  } else if (field == "include") {
    for (const std::string& path : split_paths(value)) {
      library.includes.push_back(fs::weakly_canonical(library.root / path / "x").parent_path());
    }
  } else if (field == "depend") {
    std::ranges::for_each(split(value, " \t,"),
                          [&](auto name) { library.depends.emplace_back(name); });
    library.depend_line = line;
  } else if (field == "flags") {
    std::ranges::for_each(split(value), [&](auto flag) { library.flags.emplace_back(flag); });
    library.flags_line = line;
  }
}

void read_library_file(const fs::path& file, Library& library) {
  static const RE2 heading(R"((\S+?)\s*:(.*))");
  library.file = file;
  library.root = file.parent_path();
  const std::string text = read_file(file);
  std::string field;
  int number = 0;
  for (const std::string_view raw : split_lines(without_byte_order_mark(text))) {
    ++number;
    const std::string line = without_comment(raw);
    std::string value = line;
    const bool continues = !field.empty() && (line.starts_with(' ') || line.starts_with('\t'));
    if (!trim(line).empty() && !continues && !RE2::FullMatch(line, heading, &field, &value)) {
      library.fault =
          prover_error("expected a field such as `include: src`", {file.string(), number, 1});
      return;
    }
    if (!trim(value).empty()) {
      add_to_field(library, field, value, number);
    }
  }
}

std::optional<fs::path> settings_folder() {
  if (const auto chosen = environment_variable("AGDA_DIR"); chosen && fs::is_directory(*chosen)) {
    return *chosen;
  }
  if (const auto home = environment_variable("HOME"); home && fs::exists(*home + "/.agda")) {
    return *home + "/.agda";
  }
  const auto config = user_folder("XDG_CONFIG_HOME", ".config");
  return config ? std::optional(config->parent_path() / "agda") : std::nullopt;
}

/// The lines of the user's `libraries` or `defaults`. One named for this version comes first.
std::vector<std::string> read_setting(const std::string& name, const std::string& version) {
  std::vector<std::string> entries;
  const auto folder = settings_folder();
  if (!folder) {
    return entries;
  }
  const fs::path versioned = *folder / fmt::format("{}-{}", name, version);
  const fs::path file = fs::exists(versioned) ? versioned : *folder / name;
  const std::string text = fs::is_regular_file(file) ? read_file(file) : "";
  for (const std::string_view line : split_lines(text)) {
    if (const std::string entry(trim(without_comment(line))); !entry.empty()) {
      entries.push_back(entry);
    }
  }
  return entries;
}

/// Agda expands a leading `~`, `$NAME` and `${NAME}` in the `libraries` file.
fs::path expand_variables(std::string entry) {
  static const RE2 variable(R"(([^$]*)\$(?:\{(\w+)\}|(\w+)))");
  if (entry.starts_with("~/")) {
    entry.replace(0, 1, "$HOME");
  }
  std::string expanded;
  re2::StringPiece rest(entry);
  for (std::string before, braced, bare; RE2::Consume(&rest, variable, &before, &braced, &bare);) {
    expanded += before;
    expanded += environment_variable((braced + bare).c_str()).value_or("");
  }
  return expanded.append(rest.data(), rest.size());
}

std::string without_version(std::string name) {
  static const RE2 version(R"(-\d+(\.\d+)*$)");
  RE2::Replace(&name, version, "");
  return name;
}

std::vector<long long> version_of(const Library& library) {
  std::vector<long long> numbers;
  const std::string version = library.name.substr(without_version(library.name).size());
  for (const std::string_view number : split(version, "-.")) {
    numbers.push_back(parse_integer(number).value_or(0));
  }
  return numbers;
}

Library folder_library(Library::Origin origin, const fs::path& folder) {
  Library library;
  library.origin = origin;
  library.root = folder;
  library.includes = {folder};
  return library;
}

}  // namespace

std::vector<fs::path> library_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename().string().ends_with(".agda-lib") && entry.is_regular_file(error)) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

Libraries::Libraries(std::span<const fs::path> audited_files, const fs::path& builtin_folder,
                     const std::string& version)
    : defaults_(read_setting("defaults", version)) {
  for (const fs::path& file : audited_files) {
    project_above(file.parent_path());
  }
  for (const std::string& entry : read_setting("libraries", version)) {
    register_library(expand_variables(entry), audited_files);
  }
  builtin_ = &all_.emplace_back(folder_library(Library::Origin::Builtin, builtin_folder));
  if (fs::is_directory(system_library_folder)) {
    system_ = &all_.emplace_back(folder_library(Library::Origin::Installed, system_library_folder));
  }
}

void Libraries::register_library(const fs::path& file, std::span<const fs::path> audited_files) {
  if (!fs::is_regular_file(file)) {
    return;
  }
  const fs::path root = absolute_path(file).parent_path();
  if (project_at_.contains(root)) {
    return;
  }
  Library& library = all_.emplace_back();
  read_library_file(absolute_path(file), library);
  const bool is_audited =
      std::ranges::any_of(audited_files, [&](const auto& one) { return is_within(one, root); }) ||
      std::ranges::any_of(project_at_, [&](const auto& one) { return is_within(root, one.first); });
  library.origin = is_audited ? Library::Origin::Audited : Library::Origin::Installed;
  named_.push_back(&library);
}

const Library* Libraries::project_above(const fs::path& folder) {
  const auto [known, is_new] = project_above_.try_emplace(folder, nullptr);
  if (!is_new) {
    return known->second;
  }
  const auto root =
      find_upwards(folder, [](const fs::path& one) { return !library_files_in(one).empty(); });
  if (root && !project_at_.contains(*root)) {
    Library& project = all_.emplace_back();
    for (const fs::path& file : library_files_in(*root)) {
      read_library_file(file, project);
    }
    project_at_[*root] = &project;
    named_.push_back(&project);
  }
  return known->second = root ? project_at_[*root] : nullptr;
}

const Library& Libraries::loose(const fs::path& root, const Library* project) {
  const Library*& known = loose_[{root, project}];
  if (known == nullptr) {
    Library& library = all_.emplace_back(project != nullptr ? *project : Library());
    library.includes.insert(library.includes.begin(), root);
    if (project == nullptr) {
      library.root = root;
      library.depends = defaults_;
    }
    known = &library;
  }
  return *known;
}

/// A name without a version means the newest, unless a library has just that name.
const Library* Libraries::find_by_name(const std::string& name) const {
  const Library* newest = nullptr;
  for (const Library* library : named_) {
    if (library->name == name) {
      return library;
    }
    if (without_version(library->name) == name &&
        (newest == nullptr || version_of(*library) > version_of(*newest))) {
      newest = library;
    }
  }
  return newest == nullptr && without_version(name) == "standard-library" ? system_ : newest;
}

const SearchPath& Libraries::search_path(const Library& library) {
  const auto [known, is_new] = search_paths_.try_emplace(&library);
  SearchPath& path = known->second;
  if (!is_new) {
    return path;
  }
  path.libraries = {&library, builtin_};
  for (std::size_t next = 0; next < path.libraries.size() && !path.fault; ++next) {
    const Library& dependant = *path.libraries[next];
    path.fault = dependant.fault;
    for (const std::string& name : dependant.depends) {
      const Library* found = find_by_name(name);
      if (found == nullptr) {
        path.fault = {.verdict = Verdict::Unknown,
                      .rule = "missing-library",
                      .message = fmt::format("the Agda library `{}` is not installed", name),
                      .place = {dependant.file.string(), dependant.depend_line, 0},
                      .next_step = "add the path of its .agda-lib file to ~/.agda/libraries"};
      } else if (std::ranges::count(path.libraries, found) == 0) {
        path.libraries.push_back(found);
      }
    }
  }
  path.last_resort = library.file.empty() ? system_ : nullptr;
  return path;
}

}  // namespace assay::verify::agda
