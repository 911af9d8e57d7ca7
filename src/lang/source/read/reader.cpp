#include "lang/source/read/reader.h"

#include <array>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "lang/source/read/read.h"

namespace assay::source {
namespace {

constexpr std::size_t deepest_scope = 200;

}  // namespace

Facts read_facts(const Source& source, Language language) {
  constexpr std::array makers{make_c_reader,      make_c_reader,     make_rust_reader,
                              make_python_reader, make_go_reader,    make_script_reader,
                              make_script_reader, make_script_reader};
  const Syntax syntax(language, source.text());
  if (!syntax.root()) {
    throw Error("the parser gave up on it");
  }
  return makers.at(static_cast<std::size_t>(language))(source, language)->read(syntax.root());
}

std::string_view unquoted(Node literal) {
  const std::string_view text = literal.text();
  const std::size_t begin = text.find_first_not_of("\"'`", text.find_first_of("\"'`"));
  return begin == std::string_view::npos
             ? std::string_view()
             : text.substr(begin, text.find_last_not_of("\"'`") + 1 - begin);
}

Facts Reader::read(Node root) {
  root.walk([&](std::span<const Node> path) {
    path_ = path;
    while (scope().depth >= path.size()) {
      scopes_.pop_back();
    }
    return visit(path.back(), path.back().kind());
  });
  finish();
  if (const Node error = root.first_error()) {
    facts_.syntax_error = position(error);
  }
  return std::move(facts_);
}

Node Reader::ancestor(std::size_t steps) const {
  return steps < path_.size() ? path_[path_.size() - 1 - steps] : Node();
}

Position Reader::position(Node node) const {
  const Place place = source_.place(node.begin());
  return {place.line, place.column};
}

Reader::Scope& Reader::open_scope(std::string_view name) {
  if (scopes_.size() > deepest_scope) {
    throw Error("its definitions nest past the limit of {} levels", deepest_scope);
  }
  const Scope& outer = scope();
  scopes_.push_back({path_.size(), qualify(outer.name, name), outer.owner, outer.function,
                     outer.imports, outer.is_test});
  return scope();
}

Type& Reader::open_type(std::string_view name) {
  Scope& inner = open_scope(name);
  inner.owner = inner.name;
  return facts_.types.emplace_back(Type{inner.name});
}

void Reader::open_closure() {
  Scope& inner = open_scope();
  inner.imports = std::max(inner.imports, ImportKind::Lazy);
}

Function& Reader::open_function(std::string_view name, Node at, Node body) {
  open_closure();
  scope().name = qualify(scope().name, name);
  scope().function = static_cast<std::uint32_t>(facts_.functions.size());
  return facts_.functions.emplace_back(Function{.name = scope().name,
                                                .at = position(at),
                                                .body_begin = body.begin(),
                                                .body_end = body.end(),
                                                .entry = body.begin() + 1,
                                                .is_test = scope().is_test});
}

void Reader::add_parameter(std::string_view name, std::string_view type) {
  facts_.functions.back().parameters.emplace_back(type);
  declare(name, type);
}

void Reader::declare(std::string_view name, std::string_view type) {
  const auto [variable, is_new] = scope().variables.try_emplace(std::string(name), type);
  // Blocks are not tracked, so a name that is declared in two ways has no sure type.
  if (!is_new && variable->second != type) {
    variable->second.clear();
  }
}

void Reader::declare_pattern(Node pattern) {
  if (!pattern) {
    return;
  }
  pattern.walk([&](std::span<const Node> path) {
    const Node part = path.back();
    const Node whole = path.size() > 1 ? path[path.size() - 2] : Node();
    if (part == whole.field("type") || part == whole.field("right") ||
        part == whole.field("condition") ||
        (whole.is("default_parameter") && part == whole.field("value"))) {
      return false;
    }
    if (is_among(part.kind(), {"identifier", "shorthand_property_identifier_pattern",
                               "shorthand_field_identifier"})) {
      declare(part.text(), "");
    }
    return contains(part.kind(), "pattern") ||
           is_among(part.kind(), {"lambda_parameters", "default_parameter", "tuple",
                                  "expression_list", "structured_binding_declarator"});
  });
}

const std::string* Reader::type_of(std::string_view variable) const {
  const std::string name(variable);
  for (const Scope& open : std::views::reverse(scopes_)) {
    if (const auto found = open.variables.find(name); found != open.variables.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

void Reader::add_field(std::string_view name, std::string_view type) {
  auto latest = std::views::reverse(facts_.types) | std::views::take(deepest_scope);
  const auto owner = std::ranges::find(latest, scope().owner, &Type::name);
  if (std::string named = named_type(type); owner != latest.end() && !named.empty()) {
    (*owner).fields.try_emplace(std::string(name), std::move(named));
  }
}

Import& Reader::add_import(std::string_view specifier, Node at) {
  return facts_.imports.emplace_back(Import{.specifier = std::string(specifier),
                                            .kind = scope().imports,
                                            .at = position(at),
                                            .scope = scope().name});
}

std::string Reader::target_of(std::string_view callee) const {
  std::string name = dotted(callee);
  const auto [head, rest] = split_head(name);
  const std::string& owner = scopes_.back().owner;
  const bool is_path = contains(callee, "::");
  if (!owner.empty() && (is_path ? head == "Self" : is_among(head, {"self", "this", "cls"}))) {
    return qualify(owner, rest);
  }
  if (const std::string* type = is_path ? nullptr : type_of(head)) {
    const std::string named = *type == "Self" ? owner : named_type(*type);
    return named.empty() || rest.empty() ? "" : qualify(named, rest);
  }
  if (is_path || rest.empty()) {
    return name;
  }
  // Where paths have `::`, a dot follows a value: in a C++ method, perhaps a field.
  if (language_ == Language::Cpp && !owner.empty()) {
    return qualify(owner, name);
  }
  return is_c_family(language_) || language_ == Language::Rust ? "" : name;
}

Sort Reader::sort_of(Node value) const {
  const std::string_view kind = value.kind();
  if (kind == "identifier") {
    const std::string* type = type_of(value.text());
    return type == nullptr ? Sort::Unknown : sort_of_type(language_, *type);
  }
  if (is_among(kind, {"string", "string_literal", "interpreted_string_literal"})) {
    return value.text().starts_with('b') ? Sort::Unknown : Sort::Text;
  }
  if (is_among(kind, {"true", "false", "boolean_literal"})) {
    return sort_of_type(language_, "bool");
  }
  const bool is_null_pointer = is_c_family(language_) && value.text() == "0";
  return !is_null_pointer && is_among(kind, {"integer", "float", "number", "number_literal",
                                             "integer_literal", "int_literal", "float_literal"})
             ? Sort::Number
             : Sort::Unknown;
}

Sort Reader::use_of_result() const {
  const Node user = ancestor(ancestor(1).is("expression_list") ? 2 : 1);
  if (user.is("init_declarator") && user.field("declarator").is("identifier")) {
    // A C++ string can be made from numbers, so only a number is a sure demand.
    const Sort sort = sort_of_type(language_, ancestor(2).field("type").text());
    return sort == Sort::Number ? sort : Sort::Unknown;
  }
  if (is_among(user.kind(), {"assignment", "variable_declarator", "let_declaration", "var_spec"})) {
    const Node type = user.field("type");
    return sort_of_type(language_, (type.is("type_annotation") ? type.first() : type).text());
  }
  return Sort::Unknown;
}

void Reader::add_call(Node call, std::string_view callee, Node arguments) {
  const std::optional<std::uint32_t> caller = scope().function;
  if (!caller) {
    return;
  }
  const auto word = std::find_if_not(callee.rbegin(), callee.rend(), is_name_byte).base();
  Call made{.caller = *caller,
            .target = target_of(callee),
            .word = std::string(word, callee.end()),
            .use = use_of_result(),
            .at = position(call)};
  for (const Node argument : arguments.children()) {
    if (is_among(argument.kind(), {"keyword_argument", "list_splat", "dictionary_splat",
                                   "spread_element", "variadic_argument"})) {
      break;
    }
    made.arguments.push_back(sort_of(argument));
  }
  facts_.calls.push_back(std::move(made));
}

}  // namespace assay::source
