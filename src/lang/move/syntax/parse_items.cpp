#include <algorithm>
#include <array>

#include "lang/move/syntax/parser.h"

namespace assay::move {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t most_fields = 255;
constexpr std::size_t most_variants = 127;
constexpr std::size_t most_errors_in_file = 20;

std::string_view positional_name(std::size_t offset) {
  static const auto names = [] {
    std::array<std::string, most_fields + 1> all;
    for (std::size_t index = 0; index < all.size(); ++index) {
      all.at(index) = std::to_string(index);
    }
    return all;
  }();
  return names.at(std::min(offset, most_fields));
}

}  // namespace

struct Parser::Modifiers {
  Span span;
  std::optional<Visibility> visibility;
  bool is_entry = false;
  bool is_native = false;
  bool is_inline = false;
};

std::vector<ModuleSyntax> Parser::file(bool thorough) {
  thorough_ = thorough;
  std::vector<ModuleSyntax> modules;
  try {
    while (!at(Token::End)) {
      top_item(modules);
    }
  } catch (const Abandoned&) {
    modules.clear();
  }
  return modules;
}

// top_item = attributes (module | script | "address" address "{" (attributes module)* "}")
void Parser::top_item(std::vector<ModuleSyntax>& modules) {
  const std::span<Attribute> outer = attributes();
  if (accept("address"sv)) {
    const Span address = address_or_name("an address");
    expect(Token::LeftBrace);
    while (!accept(Token::RightBrace)) {
      List<Attribute> all(outer.begin(), outer.end());
      std::ranges::copy_if(attributes(), std::back_inserter(all), [&](const Attribute& own) {
        return find_attribute(outer, own.name.text()) == nullptr;
      });
      module(arena_.copy(all), address, modules);
    }
  } else if (at(Token::Script)) {
    ModuleSyntax script{.kind = ModuleSyntax::Kind::Script, .name = take(), .attributes = outer};
    forbid_tests(outer);
    members(script);
    for (const Function& function : script.functions) {
      forbid_tests(function.attributes);
    }
    if (is_kept(outer)) {
      modules.push_back(std::move(script));
    }
  } else {
    module(outer, {}, modules);
  }
}

// module = ("module" | "spec") (address "::")? name "{" member* "}"
void Parser::module(std::span<Attribute> attributes, Span address,
                    std::vector<ModuleSyntax>& modules) {
  ModuleSyntax module{.address = address, .attributes = attributes};
  forbid_tests(attributes);
  if (accept(Token::Spec)) {
    module.kind = ModuleSyntax::Kind::Specs;
  } else if (!accept(Token::Module)) {
    unexpected(address ? "`module` or `}`" : "`module`, `script` or `address`");
  }
  if (peek().token == Token::ColonColon) {
    if (address) {
      diagnostics_.error(here(), "this module already has the address of its block");
    }
    module.address = address_or_name("an address");
    take();
  }
  module.name = identifier("a module's name");
  if (at(Token::Semicolon)) {
    refuse_sui("`module a::b;` without braces");
  }
  if (!module.address) {
    fail(module.name,
         fmt::format("a module needs an address, as in `module 0x1::{}`", module.name));
  }
  members(module);
  if (is_kept(attributes)) {
    modules.push_back(std::move(module));
  }
}

void Parser::members(ModuleSyntax& module) {
  expect(Token::LeftBrace);
  while (!accept(Token::RightBrace)) {
    const std::uint32_t start = current_.begin;
    try {
      member(module);
    } catch (const Abandoned&) {
      if (!thorough_ || diagnostics_.size() >= most_errors_in_file) {
        throw;
      }
      recover(start);
    }
  }
}

/// Braces cannot be trusted after an error, so this goes by layout: it resumes at the next item
/// that is indented no deeper than the one that failed.
void Parser::recover(std::uint32_t start) {
  const auto indent_at = [&](std::uint32_t offset) {
    const std::size_t line = offset == 0 ? 0 : text_.rfind('\n', offset - 1) + 1;
    const bool is_first = text_.find_first_not_of(" \t", line) == offset;
    return is_first ? offset - line : std::string_view::npos;
  };
  constexpr std::array openers{Token::Hash,   Token::Public, Token::Fun,    Token::Struct,
                               Token::Const,  Token::Spec,   Token::Native, Token::Inline,
                               Token::Friend, Token::Use};
  const std::size_t indent = indent_at(start);
  for (; indent != std::string_view::npos && !at(Token::End) && !at(Token::Unclosed); take()) {
    const bool opens = std::ranges::count(openers, current_.token) > 0 || at("entry") ||
                       at("enum") || at("package") || at("macro");
    if (current_.begin > start && opens && indent_at(current_.begin) <= indent) {
      return;
    }
    if (at(Token::Module) && indent_at(current_.begin) < indent) {
      break;
    }
  }
  throw Abandoned();
}

void Parser::member(ModuleSyntax& module) {
  const std::span<Attribute> written = attributes();
  ModuleSyntax* into = &module;
  std::optional<ModuleSyntax> dropped;
  if (!is_kept(written)) {
    into = &dropped.emplace();
  }
  const Span start = here();
  const auto add = [&](auto& list, auto item) {
    item.attributes = written;
    item.span = from(start);
    if (dropped) {
      module.left_out.push_back(item.name.text());
    }
    list.push_back(std::move(item));
  };
  if (at(Token::Use)) {
    use(into->uses);
  } else if (at(Token::Spec) || at(Token::Invariant)) {
    into->specs.push_back(skip_spec());
  } else if (module.kind == ModuleSyntax::Kind::Specs) {
    unexpected("`spec`, `use` or `}`");
  } else if (at(Token::Friend) &&
             (peek(2).token == Token::ColonColon || peek(2).token == Token::Semicolon)) {
    take();
    into->friends.push_back(path("a module"));
    expect(Token::Semicolon);
  } else if (at(Token::Const)) {
    add(into->constants, constant());
  } else if (const Modifiers given = modifiers(); at(Token::Fun)) {
    add(into->functions, function(given));
    return;
  } else if (at(Token::Struct) || at("enum")) {
    add(into->structs, structure(given));
  } else if (at("macro")) {
    refuse_sui("`macro fun`");
  } else {
    unexpected("`fun`, `struct`, `enum`, `const`, `use`, `friend`, `spec` or `}`");
  }
  forbid_tests(written);
}

/// A test that is marked anywhere else would silently not be run.
void Parser::forbid_tests(std::span<const Attribute> attributes) {
  for (const Attribute& one : attributes) {
    if (dialect_.with_tests &&
        (one.name.text() == "test" || one.name.text() == "expected_failure")) {
      diagnostics_.error(one.name, "only a function of a module can have `#[{}]`", one.name);
    }
  }
}

bool Parser::is_kept(std::span<const Attribute> attributes) const {
  const bool for_tests = find_attribute(attributes, "test") != nullptr ||
                         find_attribute(attributes, "test_only") != nullptr;
  const bool for_proofs = find_attribute(attributes, "verify_only") != nullptr;
  return (!for_tests || dialect_.with_tests) && (!for_proofs || dialect_.with_verification);
}

// attribute = name ("::" name)* ("=" (literal | path) | "(" attribute,* ")")?
Attribute Parser::attribute() {
  const Nesting nesting(depth_, 4);
  check_depth();
  Attribute result{.name = at(Token::Friend) ? take() : identifier("a name")};
  while (accept(Token::ColonColon)) {
    result.name = join(result.name, identifier("a name"));
  }
  if (accept(Token::Equal)) {
    if (at(Token::Identifier) || (at(Token::Number) && peek().token == Token::ColonColon)) {
      Path* name = arena_.add(path("a value"));
      result.value = make(Expr::Kind::Name, name->span);
      result.value->path = name;
    } else {
      result.value = literal();
    }
  } else if (at(Token::LeftParen)) {
    result.arguments = list(Token::LeftParen, Token::RightParen, [&] { return attribute(); });
  }
  result.span = from(result.name);
  return result;
}

// attributes = ("#" "[" attribute,* "]")*
std::span<Attribute> Parser::attributes() {
  List<Attribute> all;
  while (accept(Token::Hash)) {
    std::ranges::copy(list(Token::LeftBracket, Token::RightBracket, [&] { return attribute(); }),
                      std::back_inserter(all));
  }
  return arena_.copy(all);
}

std::optional<Visibility> Parser::visibility() {
  const auto restricted = [&](Visibility visibility, Version since) {
    require(since, take(), "this kind of visibility");
    return visibility;
  };
  if (at(Token::Friend) || at("package")) {
    return restricted(at(Token::Friend) ? Visibility::Friend : Visibility::Package, Version::V2_0);
  }
  if (!accept(Token::Public)) {
    return std::nullopt;
  }
  if (!accept(Token::LeftParen)) {
    return Visibility::Public;
  }
  if (!at(Token::Friend) && !at("package") && !at(Token::Script)) {
    unexpected("`friend` or `package`");
  }
  const Visibility result =
      at("package")
          ? restricted(Visibility::Package, Version::V2_0)
          : restricted(at(Token::Friend) ? Visibility::Friend : Visibility::Public, Version::V1);
  expect(Token::RightParen);
  return result;
}

Parser::Modifiers Parser::modifiers() {
  Modifiers result{.span = here()};
  while (true) {
    const Span word = here();
    bool repeated = false;
    if (const auto given = visibility()) {
      repeated = std::exchange(result.visibility, given).has_value();
    } else if (accept(Token::Native)) {
      repeated = std::exchange(result.is_native, true);
    } else if (accept("entry"sv)) {
      repeated = std::exchange(result.is_entry, true);
    } else {
      break;
    }
    if (repeated) {
      diagnostics_.error(word, "this repeats an earlier modifier");
    }
  }
  result.is_inline = accept(Token::Inline);
  return result;
}

// function = "fun" name signature ("acquires" path,+)? (block | ";")
Function Parser::function(const Modifiers& modifiers) {
  Function result;
  result.visibility = modifiers.visibility.value_or(Visibility::Private);
  result.is_entry = modifiers.is_entry;
  result.is_native = modifiers.is_native;
  result.is_inline = modifiers.is_inline;
  take();
  result.name = identifier("the function's name");
  static_cast<Signature&>(result) = signature();
  result.acquires = acquires();
  if (result.is_native) {
    expect(Token::Semicolon, "after a native function");
  } else if (thorough_) {
    result.body = block()->span;
  } else {
    result.body = skip_braces();
  }
  return result;
}

std::span<Path> Parser::acquires() {
  List<Path> resources;
  while (accept(Token::Acquires)) {
    do {
      if (at(Token::Star)) {
        refuse(here(), "access specifiers");
      }
      resources.push_back(path("a resource"));
      if (at(Token::Less)) {
        resources.back().type_arguments = type_arguments();
      }
    } while (accept(Token::Comma) && !at(Token::LeftBrace) && !at(Token::Semicolon));
  }
  if (at("reads") || at("writes") || at("pure") || at(Token::Bang)) {
    refuse(here(), "access specifiers");
  }
  return arena_.copy(resources);
}

// struct = "struct" name type_parameters has? variant has? | "enum" ... "{" variant,* "}" has?
Struct Parser::structure(const Modifiers& modifiers) {
  require(modifiers.visibility ? Version::V2_3 : Version::V1, modifiers.span,
          "visibility on types");
  if (modifiers.is_entry || modifiers.is_inline) {
    fail(modifiers.span, "only a function can be `entry` or `inline`");
  }
  Struct result;
  result.visibility = modifiers.visibility.value_or(Visibility::Private);
  result.is_native = modifiers.is_native;
  result.is_enum = !at(Token::Struct);
  require(result.is_enum ? Version::V2_0 : Version::V1, take(), "enums");
  result.name = identifier("the type's name");
  result.type_parameters = type_parameters(true);
  result.abilities = accept("has"sv) ? abilities(Token::Comma) : Abilities{};
  if (result.abilities != 0 && at(Token::LeftParen)) {
    fail(here(), "fields in parentheses come before `has`");
  }
  const bool has_braces = at(Token::LeftBrace) && !result.is_native;
  List<Variant> variants;
  if (result.is_enum) {
    expect(Token::LeftBrace);
    while (!accept(Token::RightBrace)) {
      attributes();
      const bool braced = peek().token == Token::LeftBrace;
      variants.push_back(variant(identifier("a variant")));
      if (!accept(Token::Comma) && !braced && !at(Token::RightBrace)) {
        unexpected("`,` or `}`");
      }
    }
  } else if (!result.is_native) {
    require(has_braces ? Version::V1 : Version::V2_0, result.name, "structs without braces");
    variants.push_back(variant(result.name));
  }
  if (variants.size() > most_variants || (result.is_enum && variants.empty())) {
    diagnostics_.error(result.name, "an enum has from 1 to {} variants", most_variants);
  }
  const bool has_postfix = result.abilities == 0 && accept("has"sv);
  if (has_postfix) {
    require(has_braces ? Version::V2_0 : Version::V1, result.name, "abilities after the fields");
    result.abilities = abilities(Token::Comma);
  }
  if (has_postfix || !has_braces) {
    expect(Token::Semicolon);
  }
  result.variants = arena_.copy(variants);
  return result;
}

// variant = ("{" (name ":" type),* "}" | "(" type,* ")")?
Variant Parser::variant(Span name) {
  Variant result{.name = name, .is_positional = at(Token::LeftParen)};
  if (at(Token::LeftBrace)) {
    result.fields =
        list(Token::LeftBrace, Token::RightBrace, [&] { return typed_name("a field's name"); });
  } else if (result.is_positional) {
    std::size_t offset = 0;
    result.fields = list(Token::LeftParen, Token::RightParen, [&] {
      TypeSyntax* written = type();
      return Field{positional_name(offset++), written->span, written};
    });
  }
  if (result.fields.size() > most_fields) {
    fail(name, fmt::format("`{}` is past the limit of {} fields", name, most_fields));
  }
  return result;
}

// constant = "const" name ":" type "=" expression ";"
Constant Parser::constant() {
  take();
  const Field head = typed_name("the constant's name");
  Constant result;
  result.name = head.span;
  result.written = head.written;
  expect(Token::Equal);
  result.definition = expression();
  expect(Token::Semicolon);
  return result;
}

Span Parser::skip_braces() {
  const Span start = here();
  const auto end = at(Token::LeftBrace) ? end_of_braces(text_, start.begin) : std::nullopt;
  if (!end) {
    expect(Token::LeftBrace);
    fail(start, "this `{` is never closed");
  }
  resume_at(*end);
  return from(start);
}

Span Parser::skip_spec() {
  const Span start = here();
  if (thorough_ || at(Token::Invariant)) {
    spec_item();
    return from(start);
  }
  while (!at(Token::LeftBrace) && !at(Token::Semicolon) && !at(Token::End)) {
    take();
  }
  if (!accept(Token::Semicolon)) {
    skip_braces();
  }
  skip_proof();
  return from(start);
}

/// Hints for the Move Prover, which do not change what a spec says.
void Parser::skip_proof() {
  if (at("proof") && peek().token == Token::LeftBrace) {
    take();
    skip_braces();
  }
}

}  // namespace assay::move
