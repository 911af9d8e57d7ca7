#include "port/repair/answer.h"

#include <re2/re2.h>

#include "agent/code_blocks.h"
#include "base/error.h"
#include "base/text.h"

namespace assay::port {
namespace {

constexpr std::size_t nowhere = std::string::npos;

/// A function, constant or type, without its attributes.
struct Item {
  std::string name;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// With comments and the insides of literals blanked, so that brackets can be counted.
std::string skeleton_of(std::string_view code) {
  static const RE2 opaque(
      R"re((//[^\n]*|/\*(?s:.*?)\*/|\br#"(?s:.*?)"#|\br"[^"]*"|"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\]|\\[^']*|\\')'))re",
      RE2::Latin1);
  std::string skeleton(code);
  re2::StringPiece found;
  for (re2::StringPiece rest(code); RE2::FindAndConsume(&rest, opaque, &found);) {
    std::fill_n(skeleton.begin() + (found.data() - code.data()), found.size(), ' ');
  }
  return skeleton;
}

std::vector<Item> items_of(std::string_view code) {
  static const RE2 start(
      R"((?m)^[ \t]*((?:pub(?:\([^)]*\))?\s+)?(?:(?:const|unsafe|async|extern)\s+)*(fn|const|static|struct|enum)\s+(\w+)))",
      RE2::Latin1);
  const std::string skeleton = skeleton_of(code);
  std::vector<Item> items;
  re2::StringPiece head;
  std::string kind;
  std::string name;
  for (re2::StringPiece rest(skeleton); RE2::FindAndConsume(&rest, start, &head, &kind, &name);) {
    const bool ends_at_brace = kind != "const" && kind != "static";
    int depth = 0;
    const auto* const last = std::ranges::find_if(rest, [&](char mark) {
      depth += contains("([{", {&mark, 1}) ? 1 : contains(")]}", {&mark, 1}) ? -1 : 0;
      return depth == 0 && (mark == ';' || (mark == '}' && ends_at_brace));
    });
    if (last != rest.end()) {
      items.push_back({fmt::format("{} {}", kind, name),
                       static_cast<std::size_t>(head.data() - skeleton.data()),
                       static_cast<std::size_t>(last + 1 - skeleton.data())});
      rest.remove_prefix(last + 1 - rest.data());
    }
  }
  return items;
}

class Editor {
 public:
  Editor(Sources sources, const Focus& focus)
      : sources_(std::move(sources)), focus_(focus), file_(focus.file) {}

  void apply(const std::string& block) {
    static const RE2 hunk(R"((?m)^@@)", RE2::Latin1);
    if (RE2::PartialMatch(block, hunk)) {
      apply_diff(block);
    } else if (contains(block, "<<<<<<< SEARCH")) {
      apply_searches(block);
    } else {
      apply_items(block);
    }
  }

  Sources finish() { return std::move(sources_); }

 private:
  void choose_file(std::string_view named) {
    const std::string_view wanted = trim(named.substr(0, named.find('\t')));
    const std::string whole = fmt::format("/{}", fmt::join(split(wanted, "/"), "/"));
    for (std::size_t at = 0; at != nowhere; at = whole.find('/', at + 1)) {
      const auto ends_so = [&](const fs::path& file) {
        return file.native().ends_with(std::string_view(whole).substr(at));
      };
      const auto files = sources_ | std::views::keys;
      if (const auto found = std::ranges::find_if(files, ends_so); found != files.end()) {
        file_ = ends_so(focus_.file) ? focus_.file : *found;
        return;
      }
    }
    throw Error("{} is not a Rust source of the port. The tests and the C may not be changed",
                wanted);
  }

  /// Where the text is in the file more than once, the nearest to `line`.
  void replace(const std::string& before, const std::string& after, long long line) {
    std::string& text = sources_.at(file_);
    const auto distance = [&](std::size_t at) {
      return std::abs(std::count(text.begin(), text.begin() + at, '\n') + 1 - line);
    };
    std::size_t best = nowhere;
    for (std::size_t at = before.empty() ? nowhere : text.find(before); at != nowhere;
         at = text.find(before, at + 1)) {
      best = best == nowhere || distance(at) < distance(best) ? at : best;
    }
    if (best == nowhere) {
      throw Error("{} does not hold this text:\n{}", file_.filename().string(),
                  shorten(before, 400));
    }
    text.replace(best, before.size(), after);
  }

  void apply_diff(std::string_view block) {
    std::string before;
    std::string after;
    std::optional<long long> line;
    const auto flush = [&] {
      if (line) {
        replace(before, after, *line);
      }
      before = after = "";
      line.reset();
    };
    for (const std::string_view row : split_lines(trim(block))) {
      if (row.starts_with("--- ") || row.starts_with("diff ")) {
        flush();
      } else if (row.starts_with("+++ ")) {
        choose_file(row.substr(4));
      } else if (row.starts_with("@@")) {
        flush();
        const auto numbers = split(row, "@ -+,");
        line = numbers.empty() ? focus_.line : parse_integer(numbers[0]).value_or(focus_.line);
      } else if (line && (row.empty() || contains(" +-", row.substr(0, 1)))) {
        const std::string text = fmt::format("{}\n", row.substr(row.empty() ? 0 : 1));
        before += row.starts_with('+') ? "" : text;
        after += row.starts_with('-') ? "" : text;
      }
    }
    flush();
  }

  void apply_searches(std::string_view block) {
    static const RE2 edit(R"((?s)(?:(\S+\.(?:rs|c|h|sh))\s*\n)?<{7} SEARCH\n(.*?)={7}\n(.*?)>{7})",
                          RE2::Latin1);
    std::string file;
    std::string before;
    std::string after;
    for (re2::StringPiece rest(block); RE2::FindAndConsume(&rest, edit, &file, &before, &after);) {
      if (!file.empty()) {
        choose_file(file);
      }
      replace(before, after, focus_.line);
    }
  }

  void apply_items(const std::string& block) {
    const std::vector<Item> items = items_of(block);
    const std::vector<Item> known = items_of(sources_.at(focus_.file));
    const auto is_given = [&](const Item& item) {
      return std::ranges::find(items, item.name, &Item::name) != items.end();
    };
    if (known.size() > 1 && std::ranges::all_of(known, is_given)) {
      sources_.at(focus_.file) = block;
      return;
    }
    for (const Item& item : items) {
      const std::string text = block.substr(item.begin, item.end - item.begin);
      if (!replace_item(focus_.file, item.name, text) &&
          std::ranges::none_of(sources_ | std::views::keys, [&](const fs::path& file) {
            return replace_item(file, item.name, text);
          })) {
        sources_.at(focus_.file) += fmt::format("\n{}\n", text);
      }
    }
  }

  bool replace_item(const fs::path& file, const std::string& name, const std::string& with) {
    std::string& text = sources_.at(file);
    std::vector<Item> items = items_of(text);
    std::erase_if(items, [&](const Item& item) { return item.name != name; });
    if (!items.empty()) {
      const Item& nearest = *std::ranges::min_element(items, {}, [&](const Item& item) {
        return std::abs(std::count(text.begin(), text.begin() + item.begin, '\n') + 1 -
                        focus_.line);
      });
      text.replace(nearest.begin, nearest.end - nearest.begin, with);
    }
    return !items.empty();
  }

  Sources sources_;
  const Focus& focus_;
  fs::path file_;
};

}  // namespace

Sources apply_answer(std::string_view answer, Sources sources, const Focus& focus) {
  if (!sources.contains(focus.file)) {
    throw Error("{} may not be changed", focus.file.string());
  }
  Editor editor(std::move(sources), focus);
  for (const std::string& block : agent::code_blocks(answer)) {
    editor.apply(block);
  }
  return editor.finish();
}

}  // namespace assay::port
