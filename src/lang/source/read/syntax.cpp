#include "lang/source/read/syntax.h"

#include <algorithm>
#include <array>
#include <ctime>

extern "C" {
const TSLanguage* tree_sitter_c();
const TSLanguage* tree_sitter_cpp();
const TSLanguage* tree_sitter_rust();
const TSLanguage* tree_sitter_python();
const TSLanguage* tree_sitter_go();
const TSLanguage* tree_sitter_javascript();
const TSLanguage* tree_sitter_typescript();
const TSLanguage* tree_sitter_tsx();
}

namespace assay::source {
namespace {

/// Recovery from errors can take quadratic time on text that is not code.
constexpr std::time_t most_cpu_seconds = 20;

std::time_t cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec;
}

class Cursor {
 public:
  explicit Cursor(TSNode node) : cursor_(ts_tree_cursor_new(node)) {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { ts_tree_cursor_delete(&cursor_); }

  TSNode node() const { return ts_tree_cursor_current_node(&cursor_); }
  bool down() { return ts_tree_cursor_goto_first_child(&cursor_); }
  bool next() { return ts_tree_cursor_goto_next_sibling(&cursor_); }
  bool up() { return ts_tree_cursor_goto_parent(&cursor_); }

 private:
  TSTreeCursor cursor_;
};

}  // namespace

Node Node::field(std::string_view name) const {
  const auto size = static_cast<std::uint32_t>(name.size());
  return *this ? Node(ts_node_child_by_field_name(node_, &name.front(), size), text_) : Node();
}

std::vector<Node> Node::tokens() const {
  std::vector<Node> all;
  if (*this) {
    Cursor cursor(node_);
    for (bool more = cursor.down(); more; more = cursor.next()) {
      all.emplace_back(cursor.node(), text_);
    }
  }
  return all;
}

std::vector<Node> Node::children() const {
  std::vector<Node> all = tokens();
  std::erase_if(all, [](const Node& one) {
    return !ts_node_is_named(one.node_) || ts_node_is_extra(one.node_);
  });
  return all;
}

Node Node::first() const {
  const std::vector<Node> all = children();
  return all.empty() ? Node() : all.front();
}

Node Node::child(std::string_view wanted) const {
  const std::vector<Node> all = tokens();
  const auto found = std::ranges::find(all, wanted, &Node::kind);
  return found == all.end() ? Node() : *found;
}

Node Node::first_error() const {
  Node found;
  std::vector<Node> level{*this};
  while (!found.is("ERROR")) {
    const auto faulty =
        std::ranges::find_if(level, [](const Node& one) { return ts_node_has_error(one.node_); });
    if (faulty == level.end()) {
      break;
    }
    found = *faulty;
    level = found.tokens();
  }
  return found;
}

void Node::walk(const std::function<bool(std::span<const Node>)>& visit) const {
  Cursor cursor(node_);
  std::vector<Node> path;
  while (true) {
    const TSNode node = cursor.node();
    path.emplace_back(node, text_);
    if (ts_node_is_named(node) && visit(path) && cursor.down()) {
      continue;
    }
    for (path.pop_back(); !cursor.next(); path.pop_back()) {
      if (!cursor.up()) {
        return;
      }
    }
  }
}

Syntax::Syntax(Language language, std::string_view text) : text_(text) {
  constexpr std::array grammars{tree_sitter_c,          tree_sitter_cpp, tree_sitter_rust,
                                tree_sitter_python,     tree_sitter_go,  tree_sitter_javascript,
                                tree_sitter_typescript, tree_sitter_tsx};
  thread_local const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(
      ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), grammars.at(static_cast<std::size_t>(language))());
  const auto read = [](void* whole, std::uint32_t at, TSPoint, std::uint32_t* size) {
    const auto& all = *static_cast<std::string_view*>(whole);
    const std::string_view rest = all.substr(std::min<std::size_t>(at, all.size()));
    *size = static_cast<std::uint32_t>(rest.size());
    return rest.data();
  };
  std::time_t deadline = cpu_seconds() + most_cpu_seconds;
  const auto is_late = [](TSParseState* state) {
    return state->has_error && cpu_seconds() > *static_cast<std::time_t*>(state->payload);
  };
  tree_.reset(ts_parser_parse_with_options(
      parser.get(), nullptr, {&text_, read, TSInputEncodingUTF8, nullptr}, {&deadline, is_late}));
}

}  // namespace assay::source
