#include "audit/reach.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "lang/move/package/manifest.h"
#include "settings/settings.h"
#include "test/test.h"
#include "verify/languages.h"

namespace assay::audit {
namespace {

bool configures_its_folder(const fs::path& file) {
  constexpr std::array<std::string_view, 9> names{
      settings::file_name, ".gitignore",     "_CoqProject",        "_RocqProject",  "lakefile.toml",
      "lakefile.lean",     "lean-toolchain", "lake-manifest.json", "dfyconfig.toml"};
  return std::ranges::count(names, file.filename().native()) > 0 || file.extension() == ".agda-lib";
}

/// These include a file by its whole name, and the rest import a module by its stem.
bool names_whole_files(const verify::Language* language) {
  constexpr std::array<std::string_view, 5> names{"smt", "tptp", "dimacs", "metamath", "move"};
  return language == nullptr || std::ranges::count(names, language->name) > 0;
}

bool may_include(const fs::path& file) {
  const std::string extension = lower_case(file.extension().native());
  return verify::language_by_extension(file) != nullptr || extension == ".ax" || extension == ".h";
}

bool holds_one_of(const fs::path& path, const std::set<fs::path>& files) {
  const auto first = files.lower_bound(path);
  return first != files.end() && is_within(*first, path);
}

}  // namespace

Reach::Reach(const fs::path& folder, const std::string& revision, std::vector<fs::path> stand_ins)
    : changes_(folder, revision), stand_ins_(std::move(stand_ins)), changed_(changes_.files()) {
  std::error_code gone;
  hides_names_ = std::ranges::any_of(changed_, [&](const fs::path& one) {
    return fs::is_directory(one, gone) || one.filename() == ".gitmodules";
  });
  const std::set<fs::path> all = changes_.all_files();
  for (const fs::path& file : all) {
    if (const fs::path target = fs::read_symlink(file, gone); !gone) {
      const fs::path next = file.parent_path() / target;
      links_[file] =
          (fs::weakly_canonical(next.parent_path(), gone) / next.filename()).lexically_normal();
    }
  }
  add_links(changed_);
  for (const fs::path& file : changed_) {
    unsettled_.insert(configures_its_folder(file) ? file.parent_path() : file);
  }
  affected_ = changed_;
  std::ranges::copy_if(all, std::inserter(affected_, affected_.end()), [&](const fs::path& file) {
    return may_include(file) && has_change_within(file);
  });
  if (!hides_names_ && !is_unsettled(folder)) {
    follow_mentions(affected_);
  }
}

void Reach::add_links(std::set<fs::path>& files) const {
  for (std::size_t before = 0; std::exchange(before, files.size()) < files.size();) {
    for (const auto& [link, target] : links_) {
      if (holds_one_of(target, files)) {
        files.insert(link);
      }
    }
  }
}

void Reach::follow_mentions(std::set<fs::path> newest) {
  while (!newest.empty()) {
    add_links(newest);
    affected_.insert(newest.begin(), newest.end());
    // Under null are the names that a file of any language may hold.
    std::map<const verify::Language*, std::set<std::string>> words;
    for (const fs::path& file : std::exchange(newest, {})) {
      const std::string name = file.filename();
      words[nullptr].insert(name);
      if (const auto* language = verify::language_by_extension(file);
          !names_whole_files(language)) {
        words[language].insert(name.substr(0, name.find('.', 1)));
      }
    }
    for (const auto& [language, names] : words) {
      for (const fs::path& file : changes_.files_that_mention(names)) {
        const bool can_use = language == nullptr ? may_include(file)
                                                 : verify::language_by_extension(file) == language;
        if (can_use && affected_.insert(file).second) {
          newest.insert(file);
        }
      }
    }
  }
}

bool Reach::is_unsettled(const fs::path& path) const {
  return std::ranges::any_of(unsettled_, [&](const fs::path& one) { return is_within(path, one); });
}

bool Reach::has_change_within(const fs::path& path) const {
  return holds_one_of(path, changed_) || is_unsettled(path);
}

/// Each quoted string or element of a manifest that leads out of its folder is taken as a path.
bool Reach::touches_package(const fs::path& manifest, std::set<fs::path>& seen) const {
  if (!seen.insert(manifest).second) {
    return false;
  }
  if (has_change_within(manifest.parent_path())) {
    return true;
  }
  std::string text = read_file(manifest);
  std::ranges::replace(text, '\\', '/');
  return std::ranges::any_of(split(text, "\"'<>\r\n"), [&](std::string_view piece) {
    std::error_code fault;
    const fs::path path = fs::weakly_canonical(manifest.parent_path() / trim(piece), fault);
    if (fault || trim(piece).empty()) {
      return false;
    }
    const fs::path whole = path.has_filename() ? path : path.parent_path();
    const fs::path inner = test::is_project_file(whole) ? whole : whole / move::manifest_name;
    return has_change_within(whole) ||
           (fs::is_regular_file(inner, fault) && touches_package(inner, seen));
  });
}

bool Reach::touches(const fs::path& file) const {
  std::set<fs::path> seen;
  if (test::is_project_file(file)) {
    return touches_package(file, seen) ||
           (move::is_manifest(file) && std::ranges::any_of(stand_ins_, [&](const fs::path& folder) {
              return touches_package(fs::weakly_canonical(folder) / move::manifest_name, seen);
            }));
  }
  std::error_code gone;
  return affected_.contains(file) || affected_.contains(fs::canonical(file, gone)) ||
         has_change_within(file) || (hides_names_ && may_include(file));
}

}  // namespace assay::audit
