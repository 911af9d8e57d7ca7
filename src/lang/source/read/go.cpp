#include "base/text.h"
#include "lang/source/read/reader.h"

namespace assay::source {
namespace {

/// A name and a type for each, however `a, b int` groups them. The name may be absent.
std::vector<std::pair<Node, Node>> declared_in(Node declaration) {
  std::vector<std::pair<Node, Node>> all;
  const Node type = declaration.field("type");
  for (const Node name : declaration.children()) {
    if (name.is("identifier") || name.is("field_identifier")) {
      all.emplace_back(name, type);
    }
  }
  if (all.empty()) {
    all.emplace_back(Node(), type);
  }
  return all;
}

class GoReader : public Reader {
 public:
  using Reader::Reader;

 private:
  bool visit(Node node, std::string_view kind) override {
    if (kind == "call_expression") {
      add_call(node, node.field("function").text(), node.field("arguments"));
    } else if (kind == "short_var_declaration") {
      read_variables(node);
    } else if (kind == "range_clause" || kind == "receive_statement") {
      declare_pattern(node.field("left"));
    } else if (kind == "func_literal") {
      open_scope();
      for (const Node group : node.field("parameters").children()) {
        for (const auto& [name, type] : declared_in(group)) {
          declare(name.text(), group.is("parameter_declaration") ? type.text() : "");
        }
      }
    } else if (kind == "var_spec") {
      for (const auto& [name, type] : declared_in(node)) {
        declare(name.text(), type.text());
      }
    } else if (kind == "function_declaration" || kind == "method_declaration") {
      read_function(node);
    } else if (kind == "type_spec") {
      open_type(node.field("name").text());
    } else if (kind == "field_declaration") {
      read_field(node);
    } else if (kind == "import_spec") {
      const std::string_view alias = node.field("name").text();
      add_import(unquoted(node.field("path")), node).names = {
          {std::string(alias == "." ? every_name : alias), ""}};
    } else if (kind == "package_clause") {
      facts().package = node.first().text();
    }
    return true;
  }

  void read_field(Node field) {
    for (const auto& [name, type] : declared_in(field)) {
      if (name) {
        add_field(name.text(), type.text());
      } else if (!facts().types.empty() && facts().types.back().name == scope().owner) {
        facts().types.back().bases.push_back(named_type(type.text()));
      }
    }
  }

  void read_variables(Node declaration) {
    Node value = declaration.field("right").first();
    value = value.is("unary_expression") ? value.field("operand") : value;
    // A function stands for the type that it returns.
    std::string_view type = value.field(value.is("call_expression") ? "function" : "type").text();
    for (const Node name : declaration.field("left").children()) {
      declare(name.text(), std::exchange(type, ""));
    }
  }

  void read_function(Node declaration) {
    const Node name = declaration.field("name");
    const Node body = declaration.field("body");
    if (!body) {
      return;
    }
    const auto [receiver, owner] = declared_in(declaration.field("receiver").first()).front();
    Function& function = open_function(qualify(named_type(owner.text()), name.text()), name, body);
    declare(receiver.text(), owner.text());
    const Node result = declaration.field("result");
    if (result && !result.is("parameter_list")) {
      function.results.emplace_back(result.text());
    }
    for (const Node group : result.is("parameter_list") ? result.children() : std::vector<Node>()) {
      for (const auto& [unused, type] : declared_in(group)) {
        function.results.emplace_back(type.text());
      }
    }
    for (const Node group : declaration.field("parameters").children()) {
      for (const auto& [parameter, type] : declared_in(group)) {
        add_parameter(parameter.text(), group.is("parameter_declaration") ? type.text() : "");
      }
    }
  }
};

}  // namespace

std::unique_ptr<Reader> make_go_reader(const Source& source, Language language) {
  return std::make_unique<GoReader>(source, language);
}

}  // namespace assay::source
