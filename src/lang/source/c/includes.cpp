#include "lang/source/c/includes.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "lang/source/c/compile_commands.h"
#include "lang/source/c/directives.h"
#include "lang/source/c/macros.h"

namespace assay::source {
namespace {

constexpr int deepest_include = 200;
/// Headers without guards can include each other exponentially often.
constexpr int most_visits = 64;

/// Those of gcc on 64-bit Linux, whatever the machine, so that all get the same graph.
constexpr std::array predefined{"__STDC__ 1",
                                "__STDC_HOSTED__ 1",
                                "__GNUC__ 12",
                                "__GNUC_MINOR__ 2",
                                "__linux__ 1",
                                "__linux 1",
                                "__gnu_linux__ 1",
                                "__unix__ 1",
                                "__unix 1",
                                "__ELF__ 1",
                                "__x86_64__ 1",
                                "__LP64__ 1",
                                "__SSE2__ 1",
                                "__SIZEOF_POINTER__ 8",
                                "__SIZEOF_INT128__ 16",
                                "__BYTE_ORDER__ 1234",
                                "__GLIBC__ 2",
                                "__ORDER_LITTLE_ENDIAN__ 1234",
                                "__GLIBC_MINOR__ 36",
                                "__ORDER_BIG_ENDIAN__ 4321"};

bool is_include(const Directive& directive) {
  return is_among(directive.word, {"include", "include_next", "import"});
}

struct Header {
  std::string path;
  /// Absent if it lies outside the project.
  std::optional<FileIndex> file;
  std::vector<Directive> directives;
  /// For each directive: whether it has been acted on, and whether it then found a file.
  std::vector<std::optional<bool>> found;
  bool is_reached = false;
  // For the translation unit at hand.
  std::size_t unit = 0;
  int visits = 0;
};

/// Tracks `#if` and its kin within one file.
class Branches {
 public:
  bool is_active() const { return open_.empty() || open_.back() == State::Taken; }

  /// Says whether it was such a directive.
  template <typename Holds>
  bool take(std::string_view word, const Holds& holds) {
    if (word.starts_with("if")) {
      open_.push_back(!is_active() ? State::Over : holds() ? State::Taken : State::Waiting);
    } else if (word.starts_with("el") && !open_.empty()) {
      if (open_.back() != State::Waiting) {
        open_.back() = State::Over;
      } else if (word == "else" || holds()) {
        open_.back() = State::Taken;
      }
    } else if (word == "endif" && !open_.empty()) {
      open_.pop_back();
    } else {
      return false;
    }
    return true;
  }

 private:
  enum class State : std::uint8_t { Taken, Waiting, Over };

  std::vector<State> open_;
};

class Preprocessor {
 public:
  Preprocessor(Index& index, std::span<const FileIndex> files) : index_(index) {
    for (const FileIndex file : files) {
      const std::string_view path = index.file(file).path;
      by_name_[path.substr(path.rfind('/') + 1)].push_back(path);
    }
  }

  bool has_reached(const std::string& path) {
    const Header* header = load(path);
    return header == nullptr || header->is_reached;
  }

  /// Without a real compilation, the folders to search are guessed.
  void run(const Compilation& compilation, bool is_guessed) {
    throw_if_interrupted();
    compilation_ = &compilation;
    is_guessed_ = is_guessed;
    ++unit_;
    macros_ = {};
    std::ranges::for_each(predefined, [&](const char* macro) { macros_.define(macro); });
    const bool is_c = compilation.file.ends_with(".c");
    macros_.define(is_c ? "__STDC_VERSION__ 201710L" : "__cplusplus 201703L");
    std::ranges::for_each(compilation.definitions, [&](auto& one) { macros_.define(one); });
    std::ranges::for_each(compilation.undefinitions, [&](auto& one) { macros_.undefine(one); });
    Header* unit = load(compilation.file);
    for (const std::string& path : compilation.forced_includes) {
      if (Header* forced = load(path); forced != nullptr && unit != nullptr) {
        enter(*unit, *forced, {1, 1}, 0);
      }
    }
    if (unit != nullptr) {
      visit(*unit, 0);
    }
  }

  void count_the_rest() {
    for (const auto& [path, header] : headers_) {
      for (std::size_t at = 0; header && header->file && at < header->found.size(); ++at) {
        const Directive& directive = header->directives[at];
        const std::optional<bool> found = header->found[at];
        if (!is_include(directive) || found == true) {
          continue;
        }
        if (!found) {
          ++index_.project().coverage.inactive_imports;
        } else if (directive.rest.starts_with('<')) {
          index_.note_external();
        } else {
          index_.note_unresolved(*header->file, directive.at, directive.rest);
        }
      }
    }
  }

 private:
  Header* load(const std::string& path) {
    const auto [slot, is_new] = headers_.try_emplace(path);
    const bool is_system = path.starts_with("/usr/");
    if (const auto text = is_new && !is_system ? index_.text_at(path) : std::nullopt) {
      slot->second =
          std::make_unique<Header>(Header{path, index_.file_at(path), scan_directives(*text)});
      slot->second->found.resize(slot->second->directives.size());
    }
    return slot->second.get();
  }

  void visit(Header& header, int depth) {
    header.visits = std::exchange(header.unit, unit_) == unit_ ? header.visits + 1 : 1;
    header.is_reached = true;
    if (header.visits > most_visits || depth > deepest_include) {
      return;
    }
    Branches branches;
    for (std::size_t at = 0; at < header.directives.size(); ++at) {
      const Directive& directive = header.directives[at];
      if (branches.take(directive.word, [&] { return holds(header, directive); }) ||
          !branches.is_active()) {
        continue;
      }
      if (directive.word == "define") {
        macros_.define(directive.rest);
      } else if (directive.word == "undef") {
        macros_.undefine(directive.rest);
      } else if (directive.word == "pragma" && directive.rest == "once") {
        header.visits = most_visits;
      } else if (is_include(directive)) {
        Header* included = search(header, directive.rest, directive.word == "include_next");
        header.found[at] = header.found[at].value_or(false) || included != nullptr;
        if (included != nullptr) {
          enter(header, *included, directive.at, depth);
        }
      }
    }
  }

  void enter(const Header& from, Header& included, Position at, int depth) {
    if (from.file && included.file && linked_.emplace(*from.file, *included.file, at.line).second) {
      index_.link(*from.file, *included.file, ImportKind::Eager, at);
    }
    visit(included, depth + 1);
  }

  bool holds(const Header& header, const Directive& directive) {
    if (directive.word.ends_with("def")) {
      return macros_.is_defined(directive.rest) != directive.word.ends_with("ndef");
    }
    return macros_.holds(directive.rest, [&](std::string_view name) {
      return search(header, name, false) != nullptr;
    });
  }

  Header* search(const Header& from, std::string_view operand, bool is_next) {
    const bool is_plain = operand.starts_with('"') || operand.starts_with('<');
    const std::string spelled = is_plain ? std::string(operand) : macros_.expanded(operand);
    const std::size_t end = spelled.find_first_of("\">", 1);
    if (end == std::string::npos) {
      return nullptr;
    }
    const std::string name = spelled.substr(1, end - 1);
    const bool is_quoted = spelled[0] == '"';
    Header* found = nullptr;
    const auto look_in = [&](std::string_view folder) {
      if (found == nullptr) {
        Header* candidate = load(join_path(folder, name));
        found = (is_next || !is_quoted) && candidate == &from ? nullptr : candidate;
      }
    };
    if (is_quoted) {
      look_in(folder_of(from.path));
      std::ranges::for_each(compilation_->quote_folders, look_in);
    }
    std::ranges::for_each(compilation_->folders, look_in);
    if (found != nullptr || !is_guessed_) {
      return found;
    }
    for (const std::string_view folder : folders_from(folder_of(from.path))) {
      look_in(join_path(folder, "include"));
      if (is_quoted || contains(name, "/")) {
        look_in(folder);
      }
    }
    const std::string_view only = found == nullptr ? only_match(name, is_quoted) : "";
    return only.empty() ? found : load(std::string(only));
  }

  /// A name in angle brackets may be the system's, so it must lie in a folder named `include`.
  std::string_view only_match(const std::string& name, bool is_quoted) {
    const auto namesakes = by_name_.find(std::string_view(name).substr(name.rfind('/') + 1));
    if (namesakes == by_name_.end()) {
      return {};
    }
    const std::string ending = (is_quoted ? "/" : "/include/") + name;
    const auto matches = [&](std::string_view path) { return path.ends_with(ending); };
    return std::ranges::count_if(namesakes->second, matches) == 1
               ? *std::ranges::find_if(namesakes->second, matches)
               : "";
  }

  Index& index_;
  /// Null where there is no such file.
  std::map<std::string, std::unique_ptr<Header>> headers_;
  boost::unordered_flat_map<std::string_view, std::vector<std::string_view>> by_name_;
  boost::unordered_flat_set<std::tuple<FileIndex, FileIndex, int>> linked_;
  const Compilation* compilation_ = nullptr;
  bool is_guessed_ = false;
  std::size_t unit_ = 0;
  Macros macros_;
};

}  // namespace

void link_includes(Index& index, std::span<const FileIndex> files,
                   const fs::path& compile_commands) {
  Preprocessor preprocessor(index, files);
  const std::vector<Compilation> compilations = read_compile_commands(index, compile_commands);
  for (const Compilation& compilation : compilations) {
    preprocessor.run(compilation, false);
  }
  // The other sources, and then the headers that none of them includes. Each round is chosen
  // before it runs, so that the order of the files does not matter.
  for (const bool wants_headers : {false, true}) {
    std::vector<std::string> rest;
    for (const FileIndex file : files) {
      const std::string& path = index.file(file).path;
      const bool is_header = !lower_case(last_part(path)).starts_with('c');
      if (is_header == wants_headers && !preprocessor.has_reached(path)) {
        rest.push_back(path);
      }
    }
    for (const std::string& path : rest) {
      preprocessor.run({.file = path}, true);
    }
  }
  preprocessor.count_the_rest();
}

}  // namespace assay::source
