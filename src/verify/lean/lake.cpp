#include "verify/lean/lake.h"

#include <re2/re2.h>
#include <toml++/toml.h>

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>
#include <set>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "process/scratch.h"

namespace assay::verify::lean {
namespace {

using View = toml::node_view<const toml::node>;

/// Ends the reading of a project.
class Broken : public std::runtime_error {
 public:
  Broken(const std::string& message, Place where, Verdict outcome = Verdict::Rejected)
      : std::runtime_error(message), place(std::move(where)), verdict(outcome) {}

  Place place;
  Verdict verdict;
};

bool is_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

fs::path join(const fs::path& folder, const fs::path& relative) {
  std::error_code unreadable;
  const fs::path joined = fs::weakly_canonical(folder / relative, unreadable);
  return joined.has_filename() ? joined : joined.parent_path();
}

/// A lakefile.lean is a program. Lake runs a copy of it in the sandbox, and prints it as TOML.
std::string translate_to_toml(Context& context, const Toolchain& toolchain, const fs::path& file) {
  const std::string source = read_file(file);
  return context.remember(digest_parts({"lakefile", toolchain.identity(), source}), [&] {
    const process::Scratch scratch;
    const process::Scratch taken;
    write_file(scratch.path() / "lakefile.lean", source);
    process::Tool lake = toolchain.lean();
    lake.program = toolchain.prefix() / "bin/lake";
    const process::Command command =
        context.command(lake, {"translate-config", "toml", "out.toml"}, scratch.path());
    const process::Outcome outcome = context.sandbox().run(command);
    if (outcome.succeeded() &&
        process::take_file(scratch.path() / "out.toml", taken.path() / "out")) {
      return read_file(taken.path() / "out");
    }
    Place place{.file = file};
    std::string message;
    if (RE2::PartialMatch(outcome.err, R"(error: .*lakefile\.lean:(\d+):(\d+): (.*))", &place.line,
                          &place.column, &message)) {
      ++place.column;
      throw Broken(shorten(message, 500), place);
    }
    throw Broken("Lake " + describe(outcome, command.limits) + " while reading it", place,
                 Verdict::Unknown);
  });
}

toml::table read_lakefile(Context& context, const Toolchain& toolchain, const fs::path& folder) {
  // Lake, too, prefers this one.
  const bool is_program = is_file(folder / "lakefile.lean");
  const fs::path file = folder / (is_program ? "lakefile.lean" : "lakefile.toml");
  try {
    return toml::parse(is_program ? translate_to_toml(context, toolchain, file) : read_file(file));
  } catch (const toml::parse_error& error) {
    const toml::source_position at = is_program ? toml::source_position{} : error.source().begin;
    throw Broken(
        std::string(error.description()),
        {.file = file, .line = static_cast<int>(at.line), .column = static_cast<int>(at.column)});
  }
}

/// The elements of an array; a lone value counts as an array of one.
std::vector<View> elements_of(View value) {
  std::vector<View> elements;
  if (const toml::array* array = value.as_array()) {
    for (const toml::node& element : *array) {
      elements.emplace_back(element);
    }
  } else if (value) {
    elements.push_back(value);
  }
  return elements;
}

std::string text_of(View value) {
  if (value.is_boolean()) {
    return value.value_or(false) ? "true" : "false";
  }
  return value.is_integer() ? std::to_string(value.value_or(0LL)) : value.value_or(std::string());
}

/// `pp.all = true` is a nested table to TOML. Lake also takes an array of names and values.
void add_options(SourceLibrary& library, View options) {
  std::vector<std::pair<std::string, View>> waiting{{"", options}};
  while (!waiting.empty()) {
    const auto [name, value] = waiting.back();
    waiting.pop_back();
    if (const toml::table* table = value.as_table()) {
      for (const auto& [key, entry] : *table) {
        waiting.emplace_back(name + (name.empty() ? "" : ".") + std::string(key.str()), entry);
      }
    } else if (value.is_array()) {
      for (const View entry : elements_of(value)) {
        library.options[text_of(entry["name"])] = text_of(entry["value"]);
      }
    } else if (value) {
      library.options[name] = text_of(value);
    }
  }
}

/// Other arguments set limits, which are assay's to set, or load native code in place of Lean's.
void add_arguments(SourceLibrary& library, View arguments) {
  std::string flag;
  for (const View element : elements_of(arguments)) {
    const std::string argument = std::exchange(flag, "") + text_of(element);
    std::string name;
    std::string value;
    if (argument == "-D" || argument == "-s" || argument == "--tstack") {
      flag = argument;
    } else if (RE2::FullMatch(argument, "-D([^=]+)=(.*)", &name, &value)) {
      library.options[name] = value;
    } else if (RE2::FullMatch(argument, R"((?:-s|--tstack=?)(\d+))", &value)) {
      library.stack_size = value;
    }
  }
}

SourceLibrary configured(SourceLibrary library, View config) {
  library.folder = join(library.folder, text_of(config["srcDir"]));
  add_options(library, config["leanOptions"]);
  add_arguments(library, config["weakLeanArgs"]);
  add_arguments(library, config["moreLeanArgs"]);
  return library;
}

std::vector<ModuleName> roots_of(View target) {
  std::vector<ModuleName> roots;
  const View named = target["roots"] ? target["roots"] : target["root"];
  for (const View names : {named ? named : target["name"], target["globs"]}) {
    for (const View name : elements_of(names)) {
      std::string text = text_of(name);
      RE2::Replace(&text, R"(\.[*+]$)", "");
      roots.push_back(parse_module_name(text));
    }
  }
  std::erase_if(roots, [](const ModuleName& root) { return root.empty(); });
  return roots;
}

struct Dependency {
  std::string name;
  fs::path folder;
  /// Its sources can change without Lake's knowing, unlike those of a pinned revision.
  bool is_local = false;
};

std::string unescaped(std::string_view name) { return to_text(parse_module_name(name)); }

std::deque<Dependency> manifest_dependencies(const fs::path& folder) {
  const fs::path file = folder / "lake-manifest.json";
  std::deque<Dependency> dependencies;
  if (!is_file(file)) {
    return dependencies;
  }
  const auto text_at = [](const nlohmann::json& object, const char* key, const char* otherwise) {
    return object.contains(key) && object[key].is_string() ? object[key].get<std::string>()
                                                           : otherwise;
  };
  try {
    const auto manifest = nlohmann::json::parse(read_file(file));
    const fs::path packages = folder / text_at(manifest, "packagesDir", ".lake/packages");
    for (const nlohmann::json& entry : manifest.at("packages")) {
      const std::string name = unescaped(text_at(entry, "name", ""));
      const bool is_local = entry.contains("dir");
      dependencies.push_back({.name = name,
                              .folder = is_local
                                            ? join(folder, text_at(entry, "dir", ""))
                                            : join(packages / name, text_at(entry, "subDir", "")),
                              .is_local = is_local});
    }
  } catch (const nlohmann::json::exception& error) {
    throw Broken(error.what(), {.file = file});
  }
  return dependencies;
}

Dependency required(View entry, const fs::path& package, const fs::path& packages) {
  const std::string name = unescaped(text_of(entry["name"]));
  if (entry["path"]) {
    return {.name = name, .folder = join(package, text_of(entry["path"])), .is_local = true};
  }
  return {.name = name, .folder = join(packages / name, text_of(entry["subDir"]))};
}

fs::file_time_type last_change(const fs::path& folder, std::string_view extension) {
  auto latest = fs::file_time_type::min();
  std::error_code fault;
  for (fs::recursive_directory_iterator entry(folder, fault), end; entry != end;
       entry.increment(fault)) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == extension) {
      latest = std::max(latest, entry->last_write_time(fault));
    }
  }
  return latest;
}

std::optional<fs::path> current_build(const Dependency& dependency) {
  for (const char* place : {".lake/build/lib/lean", ".lake/build/lib"}) {
    const fs::path built = dependency.folder / place;
    std::error_code absent;
    if (fs::is_directory(built, absent)) {
      const bool stale = dependency.is_local &&
                         last_change(dependency.folder, ".lean") > last_change(built, ".olean");
      return stale ? std::nullopt : std::optional(built);
    }
  }
  return std::nullopt;
}

void add_libraries(Project& project, const SourceLibrary& package, const toml::table& config) {
  for (const char* kind : {"lean_lib", "lean_exe"}) {
    for (const View target : elements_of(config[kind])) {
      project.libraries.push_back(configured(package, target));
      project.libraries.back().roots = roots_of(target);
    }
  }
}

void read_packages(Context& context, const Toolchain& toolchain, const fs::path& root,
                   Project& project) {
  std::deque<Dependency> waiting = manifest_dependencies(root);
  fs::path packages = root / ".lake/packages";
  const auto add_package = [&](const fs::path& folder, bool is_built) {
    const toml::table config = read_lakefile(context, toolchain, folder);
    const SourceLibrary package = configured({.folder = folder}, View(&config));
    if (folder == root) {
      project.rest = package;
      packages = root / config["packagesDir"].value_or(packages.string());
    }
    if (!is_built) {
      add_libraries(project, package, config);
    }
    for (const View entry : elements_of(config["require"])) {
      waiting.push_back(required(entry, folder, packages));
    }
  };
  // A manifest lists dependencies at every depth, which spares reading the built ones' lakefiles.
  const bool is_listed = !waiting.empty();
  add_package(root, false);
  std::set<std::string> seen;
  for (; !waiting.empty(); waiting.pop_front()) {
    const Dependency& dependency = waiting.front();
    if (!seen.insert(dependency.name).second || dependency.folder == root) {
      continue;
    }
    const std::optional<fs::path> built = current_build(dependency);
    if (built) {
      project.prebuilt.emplace(*built, dependency.folder);
    }
    if (has_lakefile(dependency.folder) && !(built && is_listed)) {
      add_package(dependency.folder, built.has_value());
    } else if (!built) {
      project.absent.push_back(dependency.name);
    }
  }
}

}  // namespace

bool SourceLibrary::holds(const ModuleName& name) const {
  return std::ranges::any_of(roots, [&](const ModuleName& root) {
    return std::ranges::mismatch(root, name).in1 == root.end();
  });
}

bool has_lakefile(const fs::path& folder) {
  return is_file(folder / "lakefile.toml") || is_file(folder / "lakefile.lean");
}

Project read_project(Context& context, const Toolchain& toolchain, const fs::path& folder) {
  Project project{.rest = {.folder = folder}};
  try {
    read_packages(context, toolchain, folder, project);
  } catch (const Broken& broken) {
    project.fault =
        Problem{.verdict = broken.verdict,
                .rule = "bad-project",
                .message = fmt::format("the Lake project cannot be read: {}", broken.what()),
                .place = broken.place};
  }
  return project;
}

}  // namespace assay::verify::lean
