#include "base/error.h"
#include "base/text.h"
#include "lang/source/read/reader.h"

namespace assay::source {
namespace {

constexpr int deepest_use_list = 64;

class RustReader : public Reader {
 public:
  using Reader::Reader;

 private:
  bool visit(Node node, std::string_view kind) override {
    if (kind == "attribute_item") {
      attributes_.push_back(node.first());
      return false;
    }
    if (kind.ends_with("comment")) {
      return false;
    }
    const std::vector<Node> attributes = std::exchange(attributes_, {});
    if (kind == "call_expression") {
      add_call(node, node.field("function").text(), node.field("arguments"));
    } else if (kind == "scoped_identifier" || kind == "scoped_type_identifier") {
      mention(node.text(), node);
      return contains(node.text(), "<");
    } else if (kind == "token_tree") {
      read_macro_arguments(node);
    } else if (kind == "let_declaration") {
      read_variable(node);
    } else if (is_among(kind, {"for_expression", "let_condition", "match_arm"})) {
      read_binding(node, "");
    } else if (kind == "closure_expression") {
      open_scope();
      for (const Node parameter : node.field("parameters").children()) {
        if (parameter.is("parameter")) {
          read_binding(parameter, parameter.field("type").text());
        } else {
          declare_pattern(parameter);
        }
      }
    } else if (kind == "field_declaration") {
      add_field(node.field("name").text(), node.field("type").text());
    } else if (kind == "use_declaration") {
      is_for_tests_ = scope().is_test || marks_test(attributes);
      read_use(node.field("argument"), "", node, 0);
      return false;
    } else if (kind.ends_with("_item") || kind == "macro_definition") {
      read_item(node, kind, attributes);
    }
    return true;
  }

  static bool marks_test(std::span<const Node> attributes) {
    return std::ranges::any_of(attributes, [](const Node& attribute) {
      const std::string_view text = attribute.text();
      return text.starts_with("cfg(test") || text.starts_with("cfg(all(test") ||
             is_among(last_part(dotted(attribute.first().text())), {"test", "bench"});
    });
  }

  void read_item(Node item, std::string_view kind, std::span<const Node> attributes) {
    const std::string_view name = item.field("name").text();
    if (marks_test(attributes)) {
      open_scope().is_test = true;
    }
    if (kind == "function_item") {
      read_function(item);
    } else if (kind == "mod_item") {
      read_module(item, attributes);
    } else if (kind == "impl_item") {
      Scope& inner = open_scope(last_part(named_type(item.field("type").text())));
      inner.owner = inner.name;
    } else if (is_among(kind, {"struct_item", "enum_item", "union_item", "trait_item"})) {
      open_type(name);
    } else if (!name.empty()) {
      facts().items.push_back(qualify(scope().name, name));
    }
  }

  void read_module(Node item, std::span<const Node> attributes) {
    const std::string name(item.field("name").text());
    if (item.field("body")) {
      facts().modules.push_back(open_scope(name).name);
      return;
    }
    // The specifier is the file that `#[path]` names, if any.
    Import& import = add_import("", item);
    import.kind = ImportKind::Submodule;
    import.names = {{name, ""}};
    for (const Node attribute : attributes) {
      if (attribute.first().text() == "path") {
        import.specifier = unquoted(attribute.field("value"));
      }
    }
  }

  /// What only tests use is no part of the built crate, and so counts as lazy.
  Import& add_path(std::string_view path, Node at, bool is_for_tests) {
    Import& import = add_import(path, at);
    import.kind = is_for_tests ? ImportKind::Lazy : ImportKind::Eager;
    return import;
  }

  void mention(std::string_view text, Node at) {
    if (const std::string path = dotted(text); contains(path, ".") && !text.starts_with('<')) {
      add_path(path, at, scope().is_test).is_mention = true;
    }
  }

  void read_use(Node tree, const std::string& prefix, Node statement, int depth) {
    if (depth > deepest_use_list) {
      throw Error("a `use` nests past the limit of {} levels", deepest_use_list);
    }
    if (tree.is("scoped_use_list")) {
      read_use(tree.field("list"), qualify(prefix, dotted(tree.field("path").text())), statement,
               depth + 1);
      return;
    }
    if (tree.is("use_list")) {
      for (const Node branch : tree.children()) {
        read_use(branch, prefix, statement, depth + 1);
      }
      return;
    }
    const bool is_wildcard = tree.is("use_wildcard");
    const Node alias = tree.field("alias");
    const std::string tail = dotted((is_wildcard || alias ? tree.first() : tree).text());
    const std::string path = tail == "self" && !prefix.empty() ? prefix : qualify(prefix, tail);
    const std::string_view local = is_wildcard ? every_name
                                   : alias     ? alias.text()
                                               : last_part(path);
    add_path(path, statement, is_for_tests_).names = {{std::string(local), ""}};
  }

  /// The grammar leaves them as tokens, among which paths and calls are still plain to see.
  void read_macro_arguments(Node tree) {
    Node first;
    Node last;
    for (const Node token : tree.tokens()) {
      const bool is_joint = is_among(token.text(), {"::", "."});
      const bool is_name = is_among(token.kind(), {"identifier", "self", "crate", "super"});
      if (first && (is_joint || (is_name && is_among(last.text(), {"::", "."})))) {
        last = token;
        continue;
      }
      if (first) {
        const std::string_view chain = text().substr(first.begin(), last.end() - first.begin());
        if (contains(chain, "::")) {
          mention(chain, first);
        }
        if (token.is("token_tree") && token.text().starts_with('(')) {
          add_call(first, chain, {});
        }
      }
      first = last = is_name || is_joint ? token : Node();
    }
  }

  void read_variable(Node declaration) {
    Node value = declaration.field("value");
    value = value.is("try_expression") ? value.first() : value;
    std::string_view type = declaration.field("type").text();
    if (type.empty()) {
      // A function stands for the type that it returns.
      const Node maker = value.field(value.is("struct_expression") ? "name" : "function");
      type = maker.is("field_expression") ? "" : maker.text();
    }
    read_binding(declaration, type);
  }

  void read_binding(Node holder, std::string_view type) {
    if (const Node pattern = holder.field("pattern"); pattern.is("identifier")) {
      declare(pattern.text(), type);
    } else {
      declare_pattern(pattern);
    }
  }

  void read_function(Node item) {
    const Node name = item.field("name");
    Function& function = open_function(name.text(), name, item.field("body"));
    if (const Node result = item.field("return_type")) {
      function.results.emplace_back(result.text());
    }
    for (const Node parameter : item.field("parameters").children()) {
      if (parameter.is("parameter")) {
        add_parameter(parameter.field("pattern").text(), parameter.field("type").text());
        read_binding(parameter, parameter.field("type").text());
      }
    }
  }

  /// Those that precede the next node.
  std::vector<Node> attributes_;
  bool is_for_tests_ = false;
};

}  // namespace

std::unique_ptr<Reader> make_rust_reader(const Source& source, Language language) {
  return std::make_unique<RustReader>(source, language);
}

}  // namespace assay::source
