#include "base/text.h"
#include "lang/source/read/reader.h"

namespace assay::source {
namespace {

std::string without_spaces(std::string_view text) {
  return fmt::format("{}", fmt::join(split(text, " \t\r\n\\"), ""));
}

class PythonReader : public Reader {
 public:
  using Reader::Reader;

 private:
  bool visit(Node node, std::string_view kind) override {
    if (kind == "call") {
      read_call(node);
    } else if (kind == "assignment") {
      read_assignment(node);
    } else if (kind == "block") {
      read_guard(ancestor(1));
    } else if (kind == "function_definition") {
      read_function(node);
    } else if (kind == "class_definition") {
      Type& type = open_type(node.field("name").text());
      for (const Node base : node.field("superclasses").children()) {
        type.bases.push_back(named_type(base.text()));
      }
    } else if (kind == "lambda") {
      open_closure();
      declare_pattern(node.field("parameters"));
    } else if (kind.ends_with("_comprehension") || kind == "generator_expression") {
      read_comprehension(node);
    } else if (kind == "for_statement" && scope().function) {
      declare_pattern(node.field("left"));
    } else if (kind == "named_expression" && scope().function) {
      declare_pattern(node.field("name"));
    } else if (kind == "as_pattern_target" && scope().function) {
      declare_pattern(node);
    } else if (kind == "import_statement") {
      read_import(node);
    } else if (kind == "import_from_statement") {
      read_from_import(node);
    }
    return true;
  }

  /// Its variables are written after their use.
  void read_comprehension(Node comprehension) {
    open_scope();
    for (const Node clause : comprehension.children()) {
      declare_pattern(clause.is("for_in_clause") ? clause.field("left") : Node());
    }
  }

  void read_guard(Node statement) {
    if (!statement.is("if_statement") && !statement.is("elif_clause")) {
      return;
    }
    const std::string_view condition = statement.field("condition").text();
    if (last_part(dotted(condition)) == "TYPE_CHECKING" && !condition.starts_with("not ")) {
      open_scope().imports = ImportKind::TypeOnly;
    } else if (condition.starts_with("__name__") && contains(condition, "==") &&
               contains(condition, "__main__")) {
      open_closure();
    }
  }

  void read_import(Node statement) {
    for (const Node item : statement.children()) {
      const Node alias = item.field("alias");
      const std::string module = without_spaces((alias ? item.field("name") : item).text());
      add_import(module, statement).names = {{alias ? std::string(alias.text()) : module, ""}};
    }
  }

  void read_from_import(Node statement) {
    const Node module = statement.field("module_name");
    Import& import = add_import(without_spaces(module.text()), statement);
    for (const Node item : statement.children()) {
      if (item != module) {
        const Node alias = item.field("alias");
        import.names.push_back({std::string((alias ? alias : item).text()),
                                std::string((alias ? item.field("name") : item).text())});
      }
    }
  }

  void read_call(Node call) {
    const std::string_view callee = call.field("function").text();
    if (is_among(callee, {"importlib.import_module", "import_module", "__import__"})) {
      const Node name = call.field("arguments").first();
      const bool is_literal = name.is("string") && !name.child("interpolation");
      add_import(is_literal ? unquoted(name) : "", call);
      return;
    }
    constexpr std::string_view inherited = "super().";
    if (callee.starts_with(inherited) && !facts().types.empty() &&
        !facts().types.back().bases.empty()) {
      add_call(call, qualify(facts().types.back().bases[0], callee.substr(inherited.size())),
               call.field("arguments"));
    } else {
      add_call(call, callee, call.field("arguments"));
    }
  }

  void read_assignment(Node assignment) {
    const Node left = assignment.field("left");
    const Node right = assignment.field("right");
    std::string type(assignment.field("type").text());
    if (type.empty() && right.is("call")) {
      type = dotted(right.field("function").text());
    } else if (type.empty() && right.is("identifier") && type_of(right.text()) != nullptr) {
      type = *type_of(right.text());
    }
    if (left.is("attribute") && left.field("object").text() == "self") {
      add_field(left.field("attribute").text(), type);
    } else if (left.is("identifier") && is_in_class_body()) {
      add_field(left.text(), type);
    } else if (left.is("identifier") && (scope().function || !type.empty())) {
      declare(left.text(), type);
    } else if (scope().function) {
      declare_pattern(left);
    }
  }

  bool is_in_class_body() { return !scope().owner.empty() && scope().owner == scope().name; }

  void read_function(Node definition) {
    const Node name = definition.field("name");
    const Node body = definition.field("body");
    const std::string_view decorators =
        ancestor(1).is("decorated_definition")
            ? text().substr(ancestor(1).begin(), definition.begin() - ancestor(1).begin())
            : "";
    const std::vector<Node> statements = body.children();
    if (statements.empty() || contains(decorators, "overload")) {
      open_closure();
      return;
    }
    const bool is_method = is_in_class_body();
    Function& function = open_function(name.text(), name, body);
    function.is_test = name.text().starts_with("test_");
    if (const Node result = definition.field("return_type")) {
      function.results.emplace_back(result.text());
    }
    // The docstring must stay first, since doctests are read from it.
    const bool has_docstring = statements[0].first().is("string") &&
                               statements[0].is("expression_statement") && statements.size() > 1;
    function.entry = statements[has_docstring ? 1 : 0].begin();
    read_parameters(definition.field("parameters"),
                    is_method && !contains(decorators, "staticmethod"));
  }

  void read_parameters(Node list, bool has_receiver) {
    bool is_positional = true;
    const std::vector<Node> parameters = list.children();
    for (const Node parameter : parameters | std::views::drop(has_receiver ? 1 : 0)) {
      is_positional &= !parameter.text().starts_with('*');
      const Node name = parameter.is("identifier") ? parameter : parameter.first();
      if (name && is_positional) {
        add_parameter(name.text(), parameter.field("type").text());
      } else if (name) {
        declare(name.text(), parameter.field("type").text());
      }
    }
  }
};

}  // namespace

std::unique_ptr<Reader> make_python_reader(const Source& source, Language language) {
  return std::make_unique<PythonReader>(source, language);
}

}  // namespace assay::source
