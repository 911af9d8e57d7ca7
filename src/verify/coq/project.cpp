#include "verify/coq/project.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <system_error>

#include "base/text.h"

namespace assay::verify::coq {
namespace {

struct Word {
  std::string text;
  std::size_t offset = 0;
};

/// As coq_makefile splits: at blanks, with `quote` around words that hold them.
std::vector<Word> words_of(std::string_view text, char quote) {
  std::vector<Word> words;
  constexpr std::string_view blanks = " \t\r\n";
  std::size_t at = text.size() - without_byte_order_mark(text).size();
  while ((at = text.find_first_not_of(blanks, at)) != std::string_view::npos) {
    if (text[at] == '#') {
      at = text.find_first_of("\r\n", at);
    } else if (text[at] == quote) {
      const std::size_t end = std::min(text.find(quote, at + 1), text.size());
      words.push_back({std::string(text.substr(at + 1, end - at - 1)), at});
      at = end + 1;
    } else {
      const std::size_t end = text.find_first_of(" \t\r\n#", at);
      words.push_back({std::string(text.substr(at, end - at)), at});
      at = end;
    }
  }
  return words;
}

std::size_t operands_of(std::string_view option) {
  if (option == "-Q" || option == "-R") {
    return 2;
  }
  constexpr std::array with_one{
      "-I", "-arg", "-docroot", "-native-compiler", "-o", "-install", "-generate-meta-for-package"};
  return std::ranges::count(with_one, option);
}

void take(Project& project, std::span<const Word> entry, const Place& place) {
  const std::string& word = entry[0].text;
  const auto path_of = [&](const Word& relative) {
    return absolute_path(project.file.parent_path() / relative.text);
  };
  if (word == "-Q" || word == "-R") {
    project.roots.push_back({path_of(entry[1]), entry[2].text,
                             word == "-Q" ? Root::Kind::Qualified : Root::Kind::Recursive});
  } else if (word == "-I") {
    project.plugin_folders.push_back(path_of(entry[1]));
  } else if (word == "-arg") {
    for (Word& argument : words_of(entry[1].text, '\'')) {
      project.arguments.push_back(std::move(argument.text));
    }
  } else if (word == "-impredicative-set") {
    project.arguments.push_back(word);
  } else if (word.starts_with('-') && entry.size() == 1) {
    project.fault = {
        .verdict = Verdict::Rejected,
        .rule = "bad-project",
        .message = fmt::format("unknown option {}; give coqc's options with -arg", word),
        .place = place};
  } else if (entry.size() == 1 && word.ends_with(".v")) {
    project.listed.emplace_back(path_of(entry[0]), place);
  }
}

std::optional<fs::path> project_in(const fs::path& folder) {
  for (const char* name : {"_RocqProject", "_CoqProject"}) {
    std::error_code absent;
    if (fs::is_regular_file(folder / name, absent)) {
      return folder / name;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<fs::path> find_project(const fs::path& folder) {
  const auto home =
      find_upwards(folder, [](const fs::path& at) { return project_in(at).has_value(); });
  return home ? project_in(*home) : std::nullopt;
}

Project read_project(const fs::path& file) {
  Project project{.file = file};
  // An error would otherwise quote a line of whatever file the link leads to.
  if (const fs::path target = fs::canonical(file);
      !is_within(target, file.parent_path()) && target.filename() != file.filename()) {
    project.fault = {.verdict = Verdict::Unknown,
                     .rule = "bad-project",
                     .message = "this is a link to another kind of file, outside the project",
                     .place = {file}};
    return project;
  }
  const Source source(file);
  if (contains(source.text(), {"\0", 1})) {
    project.fault = {.verdict = Verdict::Rejected,
                     .rule = "bad-project",
                     .message = "the project file is not plain text",
                     .place = {file}};
  }
  const std::vector<Word> words = words_of(source.text(), '"');
  for (std::span<const Word> rest = words; !rest.empty() && !project.fault;) {
    const bool is_assignment = rest.size() > 2 && rest[1].text == "=";
    const std::size_t operands = is_assignment ? 2 : operands_of(rest[0].text);
    const Place place = source.place(rest[0].offset);
    if (operands >= rest.size()) {
      project.fault = {
          .verdict = Verdict::Rejected,
          .rule = "bad-project",
          .message = fmt::format("{} needs {}", rest[0].text, count_of(operands, "value")),
          .place = place};
      break;
    }
    take(project, rest.first(operands + 1), place);
    rest = rest.subspan(operands + 1);
  }
  // As coq_makefile does.
  if (std::ranges::none_of(project.roots, [&](const Root& root) {
        return is_within(root.folder, file.parent_path()) || is_within(file, root.folder);
      })) {
    project.roots.push_back({file.parent_path(), "Top", Root::Kind::Recursive});
  }
  return project;
}

}  // namespace assay::verify::coq
