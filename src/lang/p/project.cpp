#include "lang/p/project.h"

#include <algorithm>
#include <boost/property_tree/xml_parser.hpp>
#include <set>
#include <sstream>

#include "base/text.h"
#include "report/refusal.h"

namespace assay::p {
namespace {

using Tree = boost::property_tree::ptree;

constexpr std::uintmax_t most_source_bytes = std::uintmax_t{16} << 20;
/// The XML parser recurses for each.
constexpr std::ptrdiff_t most_tags = 10'000;

[[noreturn]] void refuse(Place place, std::string message) {
  throw report::Refusal(
      {{.rule = "bad-project", .message = std::move(message), .place = std::move(place)}});
}

bool has_extension(const fs::path& file, std::string_view extension) {
  return lower_case(file.extension().native()) == extension;
}

Tree parse_xml(const Source& source) {
  if (std::ranges::count(source.text(), '<') > most_tags) {
    refuse({source.file()}, fmt::format("this is past the limit of {} tags", most_tags));
  }
  if (contains(source.text(), {"\0", 1})) {
    refuse({source.file()}, "this file is binary, or UTF-16; save it as UTF-8");
  }
  namespace xml = boost::property_tree::xml_parser;
  Tree tree;
  std::istringstream text{std::string(source.text())};
  try {
    xml::read_xml(text, tree, xml::no_comments);
  } catch (const xml::xml_parser_error& fault) {
    refuse({source.file(), static_cast<int>(fault.line())},
           "this is not well-formed XML: " + fault.message());
  }
  return tree.empty() ? tree : tree.front().second;
}

fs::path path_in(const Tree& element) {
  std::string written(trim(element.data()));
  std::ranges::replace(written, '\\', '/');
  return written;
}

class Reader {
 public:
  Project read(const fs::path& path) {
    project_ = {path.stem(), path};
    if (is_project_file(path) && !fs::is_directory(path)) {
      seen_.insert(fs::canonical(path));
      add_project(path, true);
      for (std::size_t done = 0; done < project_.included.size();) {
        add_project(fs::path(project_.included[done++]), false);
      }
    } else {
      add_input(path);
    }
    if (project_.sources.empty()) {
      refuse({path},
             "this has no .p files; a .pproj must list some that exist, as <InputFiles><PFile>...");
    }
    return std::move(project_);
  }

 private:
  void add_input(const fs::path& path) {
    std::vector<fs::path> files{path};
    if (fs::is_directory(path)) {
      files.clear();
      for (fs::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
        if (entry->path().filename().native().starts_with('.') ||
            entry->path().filename() == "PGenerated") {
          entry.disable_recursion_pending();
        } else if (std::error_code broken; entry->is_regular_file(broken)) {
          files.push_back(*entry);
        }
      }
      std::ranges::sort(files);
    }
    for (const fs::path& file : files) {
      // A link must not bring in some other kind of file, which errors would then quote.
      const fs::path real = fs::canonical(file);
      if ((is_source_file(real) || has_extension(real, ".cs")) && seen_.insert(real).second) {
        (is_source_file(real) ? project_.sources : project_.foreign_sources)
            .push_back(file.lexically_normal());
      }
    }
  }

  /// As in PChecker, it may be absent: git keeps no empty folder.
  void add_listed(const fs::path& path, Place place) {
    if (std::error_code absent; fs::exists(path, absent)) {
      add_input(path);
    } else {
      project_.absent.push_back(std::move(place));
    }
  }

  /// PChecker looks from where it is run, which is the root project's folder.
  void include(const fs::path& written, const fs::path& folder, Place place) {
    std::error_code absent;
    const fs::path other = fs::canonical(
        (fs::exists(folder / written, absent) ? folder : project_.path.parent_path()) / written,
        absent);
    if (absent || !is_project_file(other)) {
      refuse(std::move(place),
             fmt::format("there is no project {}", (folder / written).lexically_normal().string()));
    }
    if (seen_.insert(other).second) {
      project_.included.push_back(other);
    }
  }

  void add_project(const fs::path& file, bool is_root) {
    const Source source(file);
    const Tree tree = parse_xml(source);
    const auto place_of = [&](const Tree& element) {
      return source.place(std::min(source.text().find(trim(element.data())), source.text().size()));
    };

    for (const auto& [tag, element] : tree) {
      if (tag == "ProjectName" && is_root) {
        project_.name = trim(element.data());
      } else if (tag == "Target" && is_root && lower_case(trim(element.data())) == "pverifier") {
        refuse(place_of(element),
               "this project is for PVerifier, whose projects assay does not check");
      } else if (tag == "IncludeProject") {
        include(path_in(element), file.parent_path(), place_of(element));
      }
      for (const auto& [inner, input] : element) {
        if (tag == "InputFiles" && inner == "PFile") {
          add_listed(file.parent_path() / path_in(input), place_of(input));
        }
      }
    }
  }

  Project project_;
  std::set<fs::path> seen_;
};

}  // namespace

bool is_project_file(const fs::path& file) { return has_extension(file, ".pproj"); }
bool is_source_file(const fs::path& file) { return has_extension(file, ".p"); }

Project read_project(const fs::path& path) { return Reader().read(path); }

std::deque<Source> read_sources(const Project& project, std::span<const fs::path> supplied) {
  std::deque<Source> sources;
  for (const std::span<const fs::path> files :
       {std::span<const fs::path>(project.sources), supplied}) {
    for (const fs::path& file : files) {
      if (fs::file_size(file) > most_source_bytes) {
        refuse({file},
               fmt::format("this file is past the limit of {} MiB", most_source_bytes >> 20));
      }
      if (files.data() == supplied.data() || std::ranges::count(supplied, file) == 0) {
        sources.emplace_back(file);
      }
    }
  }
  return sources;
}

std::unique_ptr<Program> compile(const Project& project, std::span<const fs::path> supplied) {
  Diagnostics diagnostics;
  std::unique_ptr<Program> program =
      compile(read_sources(project, supplied), supplied.size(), diagnostics);
  report::require_none(diagnostics);
  return program;
}

}  // namespace assay::p
