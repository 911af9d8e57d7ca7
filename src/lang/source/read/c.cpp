// C and C++.
#include "base/text.h"
#include "lang/source/read/reader.h"

namespace assay::source {
namespace {

struct Declared {
  Node name;
  /// The declarator that makes it a function, if one does.
  Node function;
  /// The `*` and `&` that belong to its type, or to its result.
  std::string marks;
};

Declared unwrap(Node declarator) {
  Declared declared;
  while (declarator.kind().ends_with("_declarator")) {
    if (declarator.is("function_declarator")) {
      declared.function = declarator;
    } else if (contains(declarator.kind(), "reference")) {
      declared.marks += '&';
    } else if (contains(declarator.kind(), "pointer") || contains(declarator.kind(), "array")) {
      declared.marks += '*';
    }
    const Node inner = declarator.field("declarator");
    declarator = inner ? inner : declarator.first();
  }
  declared.name = declarator;
  return declared;
}

std::string function_name(std::string_view text) {
  const std::size_t word = text.find("operator");
  const std::size_t after = word + std::string_view("operator").size();
  if (word == std::string_view::npos || after >= text.size() || is_name_byte(text[after])) {
    return dotted(text);
  }
  return qualify(dotted(text.substr(0, word)), text.substr(word));
}

class CReader : public Reader {
 public:
  using Reader::Reader;

 private:
  bool visit(Node node, std::string_view kind) override {
    if (kind == "call_expression") {
      add_call(node, node.field("function").text(), node.field("arguments"));
    } else if (kind == "declaration" || kind == "field_declaration") {
      read_variables(node);
    } else if (kind == "function_definition") {
      read_function(node);
    } else if (kind == "for_range_loop") {
      open_scope();
      read_variable(node);
    } else if (kind == "lambda_expression") {
      open_scope();
      for (const Node parameter : node.field("declarator").field("parameters").children()) {
        read_variable(parameter);
      }
    } else if (kind == "structured_binding_declarator") {
      declare_pattern(node);
    } else if (kind == "new_expression") {
      add_call(node, node.field("type").text(), node.field("arguments"));
    } else if (kind == "namespace_definition") {
      hidden_until_ = node.field("name") ? hidden_until_ : node.end();
      open_scope(dotted(node.field("name").text()));
    } else if (kind == "using_declaration") {
      const std::string name = dotted(node.first().text());
      add_import(name, node).names = {
          {std::string(node.child("namespace") ? every_name : last_part(name)), ""}};
    } else if ((kind == "class_specifier" || kind == "struct_specifier") && node.field("body")) {
      Type& type = open_type(dotted(node.field("name").text()));
      for (const Node base : node.child("base_class_clause").children()) {
        if (!base.is("access_specifier")) {
          type.bases.push_back(dotted(base.text()));
        }
      }
    }
    return true;
  }

  void read_variable(Node holder) {
    const Declared variable = unwrap(holder.field("declarator"));
    declare(variable.name.text(), std::string(holder.field("type").text()) + variable.marks);
  }

  void read_variables(Node declaration) {
    const Node type = declaration.field("type");
    for (const Node declarator : declaration.children()) {
      const Declared declared = unwrap(declarator);
      if (declared.function ||
          !is_among(declared.name.kind(), {"identifier", "field_identifier"})) {
        continue;
      }
      if (declaration.is("field_declaration")) {
        add_field(declared.name.text(), type.text());
      } else {
        declare(declared.name.text(), std::string(type.text()) + declared.marks);
      }
    }
  }

  void read_function(Node definition) {
    const Declared declared = unwrap(definition.field("declarator"));
    const Node body = definition.field("body");
    const std::string name = function_name(declared.name.text());
    // A macro with a block after it reads as a function within a function.
    if (!declared.function || !body.is("compound_statement") || name.empty() ||
        (scope().function && scope().owner != scope().name)) {
      return;
    }
    const bool is_member = !scope().owner.empty();
    Function& function = open_function(name, declared.name, body);
    function.is_file_local =
        definition.begin() < hidden_until_ ||
        (!is_member && definition.child("storage_class_specifier").text() == "static");
    function.is_test = name.starts_with("TEST") || name.starts_with("test_");
    if (contains(name, ".")) {
      scope().owner = scope_of(function.name);
    }
    const Node trailing = declared.function.child("trailing_return_type").first();
    const std::string result =
        std::string((trailing ? trailing : definition.field("type")).text()) + declared.marks;
    if (!result.empty() && result != "void") {
      function.results.push_back(result);
    }
    for (const Node parameter : declared.function.field("parameters").children()) {
      const Declared variable = unwrap(parameter.field("declarator"));
      const std::string type = std::string(parameter.field("type").text()) + variable.marks;
      if (type != "void") {
        add_parameter(variable.name.text(), variable.function ? "" : type);
      }
    }
  }

  /// The end of the latest unnamed namespace.
  std::uint32_t hidden_until_ = 0;
};

}  // namespace

std::unique_ptr<Reader> make_c_reader(const Source& source, Language language) {
  return std::make_unique<CReader>(source, language);
}

}  // namespace assay::source
