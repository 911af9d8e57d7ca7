#include "verify/agda/modules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "verify/agda/code.h"
#include "verify/agda/outline.h"
#include "verify/agda/pragmas.h"
#include "verify/languages.h"

namespace assay::verify::agda {
namespace {

Place place_of(const fs::path& file, const Token& token) {
  return {file.string(), token.line, token.column};
}

/// Listing a name after `using` or `hiding` gives nothing a way to call it unnamed.
std::optional<Link> find_postulating_macro(const fs::path& file, std::span<const Token> tokens) {
  bool in_list = false;
  for (const Token& token : tokens) {
    in_list = token.is_any({"using", "hiding"}) || (in_list && !token.is_any({")", "="}));
    const std::string_view name = token.base_name();
    if ((!in_list && (name == "declarePostulate" || name == "checkFromStringTC")) ||
        (token.pragma_name() == "BUILTIN" && contains(token.text, " AGDATCM"))) {
      return Link{"declarePostulate", place_of(file, token)};
    }
  }
  return std::nullopt;
}

/// The folder from which the file's path spells this module name, if there is one.
std::optional<fs::path> root_for(const fs::path& file, std::string_view name) {
  fs::path root = file.parent_path() / stem_of(file);
  const std::vector<std::string_view> parts = split(name, ".");
  for (std::size_t left = parts.size(); left > 0; --left) {
    if (root.filename() != parts[left - 1]) {
      return std::nullopt;
    }
    root = root.parent_path();
  }
  return parts.empty() ? std::nullopt : std::optional(root);
}

fs::path path_for(std::string name, std::string_view extension) {
  std::ranges::replace(name, '.', '/');
  return name.append(extension);
}

std::string name_for(const fs::path& relative) {
  std::string name = (relative.parent_path() / stem_of(relative)).string();
  std::ranges::replace(name, '/', '.');
  return name;
}

class Planner {
 public:
  Planner(Context& context, Libraries& libraries, std::string version)
      : context_(context), libraries_(libraries), version_(std::move(version)) {}

  Plan plan(std::span<const fs::path> files) && {
    for (const fs::path& file : files) {
      add(file, nullptr, "");
    }
    for (std::size_t index = 0; index < plan_.units.size(); ++index) {
      plan_.units[index].requested = index < files.size();
      resolve_imports(index);
    }
    return std::move(plan_);
  }

 private:
  struct Candidate {
    fs::path file;
    const Library* library;
  };

  /// A given file has no library or name yet.
  UnitId add(const fs::path& file, const Library* library, const std::string& name) {
    const UnitId id{plan_.units.size()};
    by_path_.emplace(file, id);
    const std::string text = read_file(file);
    const Outline outline = read_outline(text, extension_of(file));
    Module module;
    module.library = library;
    module.relative = path_for(name, extension_of(file));
    if (library == nullptr) {
      locate(file, outline.module_name, module);
    }
    module.name = name_for(module.relative);
    read_facts(file, outline.tokens, module);
    module.interface = find_interface(file, module);
    if (module.library->origin == Library::Origin::Audited) {
      update_plain_types(outline, module.plain_types);
    }

    Unit& unit = plan_.units.emplace_back();
    unit.path = file;
    unit.digest = digest_bytes(text);
    unit.project = module.library->file.empty() ? fs::path() : module.library->root;
    unit.obstacle = libraries_.search_path(*module.library).fault;
    unit.key = fmt::format("{} {} {} {}", module.name, module.options, module.options_place.line,
                           module.library->file.string());
    if (module.is_prebuilt() && module.library->origin != Library::Origin::Builtin) {
      unit.key += context_.fingerprint(module.interface);
    }
    plan_.modules.push_back(std::move(module));
    return id;
  }

  /// Where the header and the path disagree, the path names the module, and Agda objects.
  void locate(const fs::path& file, const std::string& header, Module& module) {
    const Library* project = libraries_.project_above(file.parent_path());
    const std::optional<fs::path> named_root = root_for(file, header);
    fs::path root = named_root.value_or(file.parent_path());
    if (project != nullptr) {
      const auto& includes = project->includes;
      auto include = std::ranges::find(includes, root);
      if (include == includes.end()) {
        include = std::ranges::find_if(includes, [&](auto& one) { return is_within(file, one); });
      }
      if (include != includes.end()) {
        root = *include;
        module.library = project;
      }
    }
    if (module.library == nullptr) {
      module.library = &libraries_.loose(root, project);
    }
    if (stem_of(file) == standard_input_stem && is_module_name(header)) {
      module.relative = path_for(header, extension_of(file));
    } else {
      module.relative =
          file.lexically_relative(root).replace_filename(stem_of(file).append(extension_of(file)));
    }
  }

  /// A `/` is a letter to Agda, but would lead the module's path anywhere.
  static bool is_module_name(std::string_view name) {
    return !name.empty() && !name.starts_with('.') && !contains(name, "/") &&
           name.find('\0') == std::string_view::npos;
  }

  void read_facts(const fs::path& file, std::span<const Token> tokens, Module& module) {
    module.options = module.library->flags;
    module.options_place = {module.library->file.string(), module.library->flags_line, 0};
    std::vector<Link>& imports = imports_.emplace_back();
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Token& token = tokens[at];
      if (token.is("import") && at + 1 < tokens.size() && is_module_name(tokens[at + 1].text)) {
        imports.push_back({tokens[at + 1].text, place_of(file, tokens[at + 1])});
      } else if (token.pragma_name() == "OPTIONS") {
        const std::vector<std::string_view> words = token.pragma_words();
        module.options.insert(module.options.end(), words.begin() + 1, words.end());
        module.options_place = place_of(file, token);
      } else if (token.is("postulate") || token.kind == Token::Kind::Hole ||
                 as_unsafe_pragma(token) || token.pragma_name() == "COMPILE") {
        module.looks_unsafe = true;
      }
    }
    if (module.library->origin != Library::Origin::Builtin) {
      module.postulating_macro = find_postulating_macro(file, tokens);
    }
  }

  fs::path find_interface(const fs::path& file, const Module& module) const {
    const Library& library = *module.library;
    fs::path beside = file.parent_path() / (stem_of(file) + ".agdai");
    if (library.origin != Library::Origin::Installed) {
      return library.origin == Library::Origin::Builtin ? beside : fs::path();
    }
    fs::path built =
        library.root / build_folder(version_) / beside.lexically_relative(library.root);
    if (fs::is_regular_file(built)) {
      return built;
    }
    return fs::is_regular_file(beside) ? beside : fs::path();
  }

  static void search(const Library& library, const std::string& name,
                     std::vector<Candidate>& found) {
    for (const fs::path& include : library.includes) {
      for (const std::string_view extension : extensions) {
        const fs::path file = include / path_for(name, extension);
        std::error_code error;
        if (fs::is_regular_file(file, error) &&
            std::ranges::count(found, absolute_path(file), &Candidate::file) == 0) {
          found.push_back({absolute_path(file), &library});
        }
      }
    }
  }

  const std::vector<Candidate>& candidates(const Library& importer, const std::string& name) {
    const auto [known, is_new] = candidates_.try_emplace({&importer, name});
    std::vector<Candidate>& found = known->second;
    if (is_new) {
      const SearchPath& path = libraries_.search_path(importer);
      for (const Library* library : path.libraries) {
        search(*library, name, found);
      }
      if (found.empty() && path.last_resort != nullptr) {
        search(*path.last_resort, name, found);
      }
    }
    return found;
  }

  void resolve_imports(std::size_t index) {
    std::set<UnitId> ids;
    for (const Link& import : std::exchange(imports_[index], {})) {
      const std::vector<Candidate>& found = candidates(*plan_.modules[index].library, import.name);
      if (found.empty()) {
        continue;  // Agda will say so.
      }
      if (found.size() > 1) {
        plan_.units[index].obstacle =
            prover_error(fmt::format("the module {} is ambiguous: it could be {} or {}",
                                     import.name, found[0].file.string(), found[1].file.string()),
                         import.place);
      } else if (const auto known = by_path_.find(found[0].file); known != by_path_.end()) {
        ids.insert(known->second);
      } else {
        ids.insert(add(found[0].file, found[0].library, import.name));
      }
    }
    // By path, so that the order does not hang on which other files were given.
    std::vector<UnitId>& imports = plan_.units[index].imports;
    imports.assign(ids.begin(), ids.end());
    std::ranges::sort(imports, {}, [&](UnitId id) -> auto& { return plan_.units[id.index].path; });
  }

  Context& context_;
  Libraries& libraries_;
  std::string version_;
  Plan plan_;
  std::vector<std::vector<Link>> imports_;
  std::map<fs::path, UnitId> by_path_;
  std::map<std::pair<const Library*, std::string>, std::vector<Candidate>> candidates_;
};

}  // namespace

std::vector<UnitId> Plan::closure(UnitId unit) const {
  std::vector<UnitId> order;
  std::set<UnitId> seen{unit};
  std::vector<std::pair<UnitId, std::size_t>> stack{{unit, 0}};
  while (!stack.empty()) {
    auto& [top, next] = stack.back();
    const std::vector<UnitId>& imports = units[top.index].imports;
    if (next == imports.size()) {
      order.push_back(top);
      stack.pop_back();
    } else if (const UnitId import = imports[next++]; seen.insert(import).second) {
      stack.emplace_back(import, 0);
    }
  }
  return order;
}

fs::path build_folder(const std::string& version) { return fs::path("_build") / version / "agda"; }

Plan plan_modules(Context& context, std::span<const fs::path> files, Libraries& libraries,
                  const std::string& version) {
  return Planner(context, libraries, version).plan(files);
}

}  // namespace assay::verify::agda
