#include "lang/source/c/compile_commands.h"

#include "base/error.h"
#include "base/text.h"
#include "lang/source/link/json.h"

namespace assay::source {
namespace {

constexpr const char* file_name = "compile_commands.json";

std::string find_database(const fs::path& root) {
  std::vector<fs::path> folders{root};
  std::error_code absent;
  for (const fs::path& parent : {root, root / "build", root / "out/build"}) {
    const std::size_t known = folders.size();
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, absent)) {
      folders.push_back(entry.path());
    }
    std::ranges::sort(std::span(folders).subspan(known));
  }
  const auto found = std::ranges::find_if(folders, [&](const fs::path& folder) {
    return fs::is_regular_file(folder / file_name, absent);
  });
  return found == folders.end() ? "" : (*found / file_name).native();
}

std::vector<std::string> shell_words(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char byte = command[at];
    if (byte == '\\' && quote != '\'' && at + 1 < command.size()) {
      words.back() += command[++at];
    } else if (quote == 0 ? byte == '"' || byte == '\'' : byte == quote) {
      quote = quote == 0 ? byte : '\0';
    } else if (quote == 0 && byte == ' ') {
      words.emplace_back();
    } else {
      words.back() += byte;
    }
  }
  std::erase(words, "");
  return words;
}

class Entry {
 public:
  Entry(const fs::path& root, fs::path folder) : root_(root), folder_(std::move(folder)) {}

  Compilation read(const Json& entry) {
    std::vector<std::string> words = shell_words(text_of(member_of(entry, "command")));
    std::ranges::transform(member_of(entry, "arguments"), std::back_inserter(words), text_of);
    words.emplace_back();
    compilation_.file = place(text_of(member_of(entry, "file")));
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
      for (const std::string_view flag :
           {"-I", "-iquote", "-isystem", "-idirafter", "-include", "-D", "-U", "-std="}) {
        if (words[at].starts_with(flag)) {
          take(flag, words[at] == flag ? words[at + 1] : words[at].substr(flag.size()));
        }
      }
    }
    std::ranges::move(late_folders_, std::back_inserter(compilation_.folders));
    return std::move(compilation_);
  }

 private:
  std::string place(const std::string& path) const {
    std::error_code absent;
    const fs::path whole = fs::weakly_canonical(folder_ / path, absent);
    return join_path("",
                     (is_within(whole, root_) ? whole.lexically_relative(root_) : whole).native());
  }

  void take(std::string_view flag, std::string value) {
    if (flag == "-D") {
      const std::size_t equals = value.find('=');
      compilation_.definitions.push_back(
          equals == std::string::npos ? value + " 1" : value.replace(equals, 1, " "));
    } else if (flag == "-U") {
      compilation_.undefinitions.push_back(value);
    } else if (flag == "-std=") {
      take_standard(value);
    } else {
      (flag == "-I"         ? compilation_.folders
       : flag == "-iquote"  ? compilation_.quote_folders
       : flag == "-include" ? compilation_.forced_includes
                            : late_folders_)
          .push_back(place(value));
    }
  }

  void take_standard(std::string_view name) {
    static const std::map<std::string_view, std::string_view> dates{
        {"98", "199711"}, {"99", "199901"}, {"03", "199711"}, {"11", "201112"}, {"14", "201402"},
        {"17", "201710"}, {"20", "202002"}, {"2a", "202002"}, {"23", "202311"}, {"2b", "202311"}};
    const auto date = dates.find(name.substr(name.size() - std::min<std::size_t>(name.size(), 2)));
    compilation_.definitions.push_back(
        fmt::format("{} {}L", contains(name, "++") ? "__cplusplus" : "__STDC_VERSION__",
                    date == dates.end() ? "1" : date->second));
  }

  const fs::path& root_;
  fs::path folder_;
  Compilation compilation_;
  std::vector<std::string> late_folders_;
};

}  // namespace

std::vector<Compilation> read_compile_commands(Index& index, const fs::path& given) {
  const fs::path& root = index.project().root;
  const std::string path = given.empty() ? find_database(root) : given.native();
  const Json entries = path.empty() ? Json() : read_manifest(index, path);
  std::vector<Compilation> compilations;
  for (const Json& entry : entries) {
    const fs::path folder = fs::path(path).parent_path() / text_of(member_of(entry, "directory"));
    if (Compilation one = Entry(root, folder).read(entry); index.source_at(one.file)) {
      compilations.push_back(std::move(one));
    }
  }
  if (compilations.empty() && !given.empty()) {
    throw Error("{} {}", path,
                entries.is_array() ? "compiles no file of this project" : "is not a JSON array");
  }
  if (compilations.empty() && !entries.is_null()) {
    index.note_unreadable(path, "it compiles no file of this project; was it made elsewhere?");
  }
  return compilations;
}

}  // namespace assay::source
