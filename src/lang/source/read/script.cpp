// JavaScript and TypeScript.
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/text.h"
#include "lang/source/read/reader.h"

namespace assay::source {
namespace {

/// A string, or a template with nothing to fill in. Otherwise empty.
std::string_view constant_text(Node node) {
  const bool is_constant =
      node.is("string") || (node.is("template_string") && !node.child("template_substitution"));
  return is_constant ? unquoted(node) : "";
}

std::string_view annotation_of(Node node, std::string_view field = "type") {
  return node.field(field).first().text();
}

bool is_function(std::string_view kind) {
  return is_among(
      kind, {"arrow_function", "function_declaration", "method_definition", "function_expression",
             "generator_function_declaration", "generator_function"});
}

/// The name under which CommonJS exports what is assigned to this; empty if it does not.
std::string_view exported_as(std::string_view target) {
  for (const std::string_view prefix : {"module.exports.", "exports."}) {
    if (target.starts_with(prefix)) {
      return target.substr(prefix.size());
    }
  }
  return target == "module.exports" ? "default" : "";
}

class ScriptReader : public Reader {
 public:
  using Reader::Reader;

 private:
  bool visit(Node node, std::string_view kind) override {
    if (kind == "identifier" || kind == "shorthand_property_identifier") {
      note_use(node);
    } else if (kind == "call_expression") {
      read_call(node);
    } else if (kind == "new_expression") {
      add_call(node, node.field("constructor").text(), node.field("arguments"));
    } else if (kind == "variable_declarator") {
      read_variable(node);
    } else if (kind == "assignment_expression") {
      read_assignment(node);
    } else if (is_function(kind)) {
      read_function(node);
    } else if (is_among(kind, {"class_declaration", "abstract_class_declaration", "class"})) {
      read_class(node);
    } else if (kind == "public_field_definition" || kind == "field_definition") {
      add_field(node.field(kind == "field_definition" ? "property" : "name").text(),
                declared_type(node));
    } else if (kind == "import_statement") {
      read_import(node);
      return false;
    } else if (kind == "export_statement") {
      return read_export(node);
    } else if (kind == "comment") {
      read_reference(node);
    } else {
      read_enclosure(node, kind);
    }
    return true;
  }

  void read_enclosure(Node node, std::string_view kind) {
    if (is_among(kind, {"type_annotation", "type_alias_declaration", "interface_declaration",
                        "type_arguments", "type_query", "nested_type_identifier"})) {
      open_scope().imports = ImportKind::TypeOnly;
    } else if (kind == "for_in_statement" && scope().function) {
      declare_pattern(node.field("left"));
    } else if (kind == "internal_module") {
      open_scope(dotted(node.field("name").text()));
    } else if (kind == "object" && ancestor(1).is("variable_declarator")) {
      Scope& inner = open_scope(dotted(ancestor(1).field("name").text()));
      inner.owner = inner.name;
    }
  }

  void note_use(Node name) {
    if (is_typescript(language()) && scope().imports != ImportKind::TypeOnly) {
      values_.insert(name.text());
    }
  }

  void finish() override {
    for (const std::size_t at : declared_imports_) {
      Import& import = facts().imports[at];
      import.is_elidable = is_typescript(language()) && !import.names.empty() &&
                           std::ranges::none_of(import.names, [&](const Binding& name) {
                             return values_.contains(name.local);
                           });
    }
  }

  void read_reference(Node comment) {
    constexpr std::string_view marker = "<reference path=";
    const std::string_view line = comment.text();
    if (const std::size_t at = line.find(marker);
        line.starts_with("///") && at != std::string_view::npos) {
      if (const auto words = split(line.substr(at + marker.size()), "\"'"); !words.empty()) {
        add_import(fmt::format("./{}", words[0]), comment).kind = ImportKind::TypeOnly;
      }
    }
  }

  /// `{a, type b, c as d}`. Says whether all of them are marked as types.
  static bool read_specifiers(Node list, std::vector<Binding>& names) {
    const std::vector<Node> items = list.children();
    for (const Node item : items) {
      const Node name = item.field("name");
      const Node alias = item.field("alias");
      names.push_back({std::string((alias ? alias : name).text()), std::string(name.text())});
    }
    return !items.empty() &&
           std::ranges::all_of(items, [](const Node& item) { return bool(item.child("type")); });
  }

  void read_import(Node statement) {
    const Node required = statement.child("import_require_clause");
    declared_imports_.push_back(facts().imports.size());
    Import& import =
        add_import(unquoted((required ? required : statement).field("source")), statement);
    if (required) {
      import.names.push_back({std::string(required.first().text()), ""});
    }
    const std::vector<Node> parts = statement.child("import_clause").children();
    bool has_only_types = bool(statement.child("type"));
    for (const Node part : parts) {
      if (part.is("named_imports")) {
        has_only_types |= read_specifiers(part, import.names) && parts.size() == 1;
      } else if (part.is("namespace_import")) {
        import.names.push_back({std::string(part.first().text()), ""});
      } else {
        import.names.push_back({std::string(part.text()), "default"});
      }
    }
    import.kind = has_only_types ? ImportKind::TypeOnly : ImportKind::Eager;
  }

  bool read_export(Node statement) {
    std::vector<Binding> names;
    const bool has_only_types =
        read_specifiers(statement.child("export_clause"), names) || statement.child("type");
    if (const Node from = statement.field("source")) {
      if (const Node whole = statement.child("namespace_export")) {
        names.push_back({std::string(whole.first().text()), ""});
      } else if (statement.child("*")) {
        names.push_back({std::string(every_name), ""});
      }
      Import& import = add_import(unquoted(from), statement);
      import.names = std::move(names);
      const bool says_type = has_only_types || statement.text().starts_with("export type ");
      import.kind = says_type ? ImportKind::TypeOnly : ImportKind::Eager;
      return false;
    }
    for (const auto& [exported, own] : names) {
      facts().exports[exported] = own;
    }
    if (statement.child("default")) {
      const Node declared = statement.field("declaration").field("name");
      export_as("default", declared ? declared : statement.field("value"));
    }
    return !has_only_types;
  }

  void export_as(std::string_view name, Node value) {
    const Node own = value.is("identifier") ? value : value.field("name");
    if (own && own.text() != name) {
      facts().exports[std::string(name)] = own.text();
    }
  }

  void read_assignment(Node assignment) {
    const Node left = assignment.field("left");
    const Node right = assignment.field("right");
    if (left.is("member_expression") && left.field("object").is("this")) {
      const std::string* copied = right.is("identifier") ? type_of(right.text()) : nullptr;
      add_field(left.field("property").text(),
                copied != nullptr ? *copied : right.field("constructor").text());
    } else if (const std::string_view name = exported_as(left.text()); !name.empty()) {
      export_as(name, right);
      for (const Node pair : right.is("object") ? right.children() : std::vector<Node>()) {
        export_as(pair.field("key").text(), pair.field("value"));
      }
    }
  }

  static std::string_view declared_type(Node declarator) {
    const std::string_view written = annotation_of(declarator);
    return written.empty() ? declarator.field("value").field("constructor").text() : written;
  }

  void read_variable(Node declarator) {
    const Node name = declarator.field("name");
    if (const std::string_view type = declared_type(declarator);
        name.is("identifier") && !type.empty() && !is_function(declarator.field("value").kind())) {
      declare(name.text(), type);
    } else if (scope().function && is_opaque(declarator.field("value"))) {
      declare_pattern(name);
    }
  }

  /// Neither a definition nor an import, through which a call could be followed.
  static bool is_opaque(Node value) {
    const Node inner =
        is_among(value.kind(), {"member_expression", "await_expression"}) ? value.first() : value;
    return value && !is_function(value.kind()) && !is_among(value.kind(), {"object", "class"}) &&
           !is_among(inner.field("function").text(), {"require", "import"});
  }

  /// As in `(function () {})()`, with or without `.call`.
  bool runs_at_once(Node definition) const {
    const std::size_t wrapped = ancestor(1).is("parenthesized_expression") ? 1 : 0;
    const bool is_applied =
        ancestor(wrapped + 1).is("member_expression") &&
        is_among(ancestor(wrapped + 1).field("property").text(), {"call", "apply"});
    const std::size_t callee = wrapped + (is_applied ? 1 : 0);
    return !definition.child("*") && ancestor(callee + 1).field("function") == ancestor(callee);
  }

  void read_call(Node call) {
    const Node callee = call.field("function");
    const Node arguments = call.field("arguments");
    if (callee.is("import")) {
      Import& import = add_import(constant_text(arguments.first()), call);
      import.kind = std::max(import.kind, ImportKind::Lazy);
      bind_result(import);
    } else if (is_among(callee.text(), {"require", "define"}) && arguments.child("array")) {
      for (const Node item : arguments.child("array").children()) {
        add_import(constant_text(item), item);
      }
    } else if (callee.text() == "require") {
      bind_result(add_import(constant_text(arguments.first()), call));
    } else {
      add_call(call, callee.text(), arguments);
    }
  }

  void bind_result(Import& import) {
    const bool takes_member = ancestor(1).is("member_expression");
    const Node user = ancestor(takes_member || ancestor(1).is("await_expression") ? 2 : 1);
    const std::string member(takes_member ? ancestor(1).field("property").text() : "");
    if (user.is("assignment_expression") && user.field("left").text() == "module.exports") {
      import.names = {{std::string(every_name), ""}, {"default", member}};
    }
    const Node pattern = user.is("variable_declarator") ? user.field("name") : Node();
    if (pattern.is("identifier")) {
      import.names.push_back({std::string(pattern.text()), member});
    }
    for (const Node part : pattern.children()) {
      const bool is_renamed = part.is("pair_pattern");
      import.names.push_back({std::string((is_renamed ? part.field("value") : part).text()),
                              qualify(member, (is_renamed ? part.field("key") : part).text())});
    }
  }

  /// Its own name, or that of what it is given to. Empty for a callback.
  std::string name_of_definition(Node definition) const {
    const Node holder = ancestor(1);
    if (is_among(holder.kind(), {"variable_declarator", "public_field_definition"})) {
      return dotted(holder.field("name").text());
    }
    if (const Node name = definition.field("name")) {
      return dotted(name.is("string") ? unquoted(name) : name.text());
    }
    if (holder.is("assignment_expression")) {
      const std::string_view target = holder.field("left").text();
      std::string name = dotted(exported_as(target).empty() ? target : exported_as(target));
      if (const std::size_t at = name.find(".prototype."); at != std::string::npos) {
        name.erase(at, std::string_view(".prototype").size());
      }
      return name.starts_with("this.") ? std::string(last_part(name)) : name;
    }
    if (holder.is("pair") || holder.is("field_definition")) {
      return dotted(holder.field(holder.is("pair") ? "key" : "property").text());
    }
    return holder.is("export_statement") ? "default" : "";
  }

  void read_class(Node definition) {
    Type& type = open_type(name_of_definition(definition));
    const Node heritage = definition.child("class_heritage");
    const Node extended = heritage.child("extends_clause");
    if (const Node base = (extended ? extended : heritage).first()) {
      type.bases.push_back(dotted(base.text()));
    }
  }

  void read_function(Node definition) {
    const std::string name = name_of_definition(definition);
    const Node body = definition.field("body");
    const bool is_unit = !name.empty() && body;
    const ImportKind outside = scope().imports;
    if (is_unit) {
      describe(open_function(name, definition, body), definition);
      if (contains(name, ".")) {
        scope().owner = scope_of(scope().name);
      }
    } else {
      open_closure();
    }
    if (runs_at_once(definition)) {
      scope().imports = outside;
    }
    const Node lone = definition.field("parameter");
    for (const Node parameter :
         lone ? std::vector{lone} : definition.field("parameters").children()) {
      const Node pattern = parameter.field("pattern");
      const std::string_view variable = (pattern ? pattern : parameter).text();
      if (is_unit && variable != "this" && !variable.starts_with("...")) {
        add_parameter(variable, annotation_of(parameter));
      } else {
        declare(variable, annotation_of(parameter));
      }
      if (const Node bound = pattern ? pattern : parameter; !bound.is("identifier")) {
        declare_pattern(bound);
      }
      if (name == "constructor") {
        add_field(variable, annotation_of(parameter));
      }
    }
  }

  static void describe(Function& function, Node definition) {
    const Node body = definition.field("body");
    function.has_expression_body = !body.is("statement_block");
    function.is_async = bool(definition.child("async"));
    function.returns_bare = last_part(function.name) == "constructor" || definition.child("set") ||
                            definition.child("*");
    if (const std::string_view result = annotation_of(definition, "return_type"); !result.empty()) {
      function.results.emplace_back(result);
    }
    // A constructor may not return before `super()`, and a directive must stay first.
    const Node opening = function.has_expression_body ? Node() : body.first();
    if (opening.is("expression_statement") &&
        (opening.first().is("string") || opening.first().field("function").is("super"))) {
      function.entry = opening.end();
    }
  }

  boost::unordered_flat_set<std::string_view> values_;
  std::vector<std::size_t> declared_imports_;
};

}  // namespace

std::unique_ptr<Reader> make_script_reader(const Source& source, Language language) {
  return std::make_unique<ScriptReader>(source, language);
}

}  // namespace assay::source
