#include "lang/move/syntax/parser.h"

#include <algorithm>

#include "base/text.h"

namespace assay::move {
namespace {

/// Counts each link of a chain such as `a + b + c`, since later passes recurse along it.
constexpr int deepest_nesting = 1000;

std::optional<std::uint32_t> bare_carriage_return(std::string_view text) {
  std::size_t at = text.find('\r');
  while (at != std::string_view::npos && text.substr(at).starts_with("\r\n")) {
    at = text.find('\r', at + 2);
  }
  return at == std::string_view::npos ? std::nullopt
                                      : std::optional(static_cast<std::uint32_t>(at));
}

template <typename Parse>
auto parse_part(Span part, Dialect dialect, Arena& arena, Diagnostics& diagnostics, Parse parse) {
  const std::size_t before = diagnostics.size();
  try {
    Parser parser(*part.source, part.begin, dialect, arena, diagnostics);
    auto* tree = std::invoke(parse, parser);
    return diagnostics.size() == before ? tree : nullptr;
  } catch (const Abandoned&) {
    return std::invoke_result_t<Parse, Parser&>{};
  }
}

}  // namespace

std::vector<ModuleSyntax> parse_file(const Source& source, Dialect dialect, Arena& arena,
                                     Diagnostics& diagnostics) {
  if (source.text().starts_with("\xFF\xFE") || source.text().starts_with("\xFE\xFF")) {
    diagnostics.error({&source}, "the file is saved as UTF-16").next_step = "save it as UTF-8";
    return {};
  }
  // With such line ends, a `//` comment would silently take the rest of the file.
  if (const auto at = bare_carriage_return(source.text())) {
    diagnostics.error({&source, *at, *at}, "this line ends in a carriage return alone").next_step =
        "save the file with LF or CRLF line ends";
    return {};
  }
  const auto start = static_cast<std::uint32_t>(source.text().size() -
                                                without_byte_order_mark(source.text()).size());
  Diagnostics rough;
  std::vector<ModuleSyntax> modules = Parser(source, start, dialect, arena, rough).file(false);
  if (!rough.empty()) {
    Diagnostics exact;
    Parser(source, start, dialect, arena, exact).file(true);
    diagnostics.add(exact.empty() ? rough : exact);
  }
  return modules;
}

Expr* parse_body(Span body, Dialect dialect, Arena& arena, Diagnostics& diagnostics) {
  return parse_part(body, dialect, arena, diagnostics, &Parser::block);
}

SpecBlock* parse_spec(Span spec, Dialect dialect, Arena& arena, Diagnostics& diagnostics) {
  return parse_part(spec, dialect, arena, diagnostics, &Parser::spec_item);
}

Parser::Parser(const Source& source, std::uint32_t offset, Dialect dialect, Arena& arena,
               Diagnostics& diagnostics)
    : source_(source),
      text_(source.text()),
      dialect_(dialect),
      arena_(arena),
      diagnostics_(diagnostics) {
  resume_at(offset);
}

Lexeme Parser::peek(int ahead) const {
  Lexeme lexeme = current_;
  for (; ahead > 0; --ahead) {
    lexeme = lex(text_, lexeme.end);
  }
  return lexeme;
}

void Parser::resume_at(std::uint32_t offset) {
  previous_end_ = offset;
  current_ = lex(text_, offset);
}

Span Parser::take() {
  const Span span = here();
  resume_at(current_.end);
  return span;
}

Span Parser::expect(Token token, std::string_view purpose) {
  if (!at(token)) {
    unexpected(fmt::format("`{}`{}{}", spelling_of(token), purpose.empty() ? "" : " ", purpose));
  }
  return take();
}

void Parser::expect(std::string_view word) {
  if (!accept(word)) {
    unexpected(fmt::format("`{}`", word));
  }
}

Span Parser::identifier(std::string_view what) {
  if (!at(Token::Identifier)) {
    unexpected(what);
  }
  return take();
}

/// The `>` that closes type arguments may be the first half of `>>` or `>=`.
bool Parser::accept_closer(Token closer) {
  const bool begins_token = (closer == Token::Greater && text(current_).starts_with('>')) ||
                            (closer == Token::Pipe && at(Token::PipePipe));
  if (begins_token) {
    resume_at(current_.begin + 1);
  }
  return begins_token || accept(closer);
}

void Parser::fail(Span span, std::string message) {
  diagnostics_.add(span, std::move(message));
  throw Abandoned();
}

void Parser::unexpected(std::string_view wanted) {
  const std::string_view found = text(current_);
  if (at(Token::Unclosed)) {
    fail(here(), fmt::format("this {} is never closed", found == "/*" ? "comment" : "string"));
  }
  if (at(Token::Invalid) && found == "\"") {
    fail(here(), R"(a string needs a prefix: b"text" or x"6869")");
  }
  if (at(Token::Invalid)) {
    fail(here(), fmt::format("the byte {:#04x} cannot stand here; outside comments, Move is ASCII "
                             "text with a fixed set of signs",
                             static_cast<unsigned char>(found[0])));
  }
  if (at(Token::End)) {
    fail({&source_, previous_end_, previous_end_},
         fmt::format("expected {}, but the file ends", wanted));
  }
  // A missing `;` is best shown where it belongs, not on the next line.
  const bool after_line =
      wanted.starts_with("`;`") &&
      contains(text_.substr(previous_end_, current_.begin - previous_end_), "\n");
  fail(after_line ? Span{&source_, previous_end_, previous_end_} : here(),
       fmt::format("expected {}, but found `{}`", wanted, shorten(found, 40)));
}

void Parser::unclosed(Span opener, Token closer) {
  if (at(Token::Invalid) || at(Token::Unclosed) || at(Token::End)) {
    unexpected(fmt::format("`{}`", spelling_of(closer)));
  }
  Diagnostic& error = diagnostics_.error(here(), "expected `,` or `{}`, but found `{}`",
                                         spelling_of(closer), shorten(text(current_), 40));
  error.note(opener, fmt::format("to close this `{}`", opener));
  if (closer == Token::Greater) {
    error.next_step = "if this `<` compares, put a space before it";
  }
  throw Abandoned();
}

void Parser::refuse(Span span, std::string_view feature) {
  fail(span, fmt::format("assay reads Aptos Move up to {}, which does not have {}",
                         version_names.back(), feature));
}

void Parser::refuse_sui(std::string_view feature) {
  fail(here(), fmt::format("{} is Sui Move; assay reads Aptos Move", feature));
}

void Parser::require(Version version, Span span, std::string_view feature) {
  require_version(dialect_.version, version, span, feature, diagnostics_);
}

void Parser::check_depth() {
  if (depth_ > deepest_nesting) {
    fail(here(), fmt::format("this is nested or chained past the limit of {}", deepest_nesting));
  }
}

Span Parser::address_or_name(std::string_view what) {
  return at(Token::Number) ? take() : identifier(what);
}

// path = (address | name) ("::" name){0,3}
Path Parser::path(std::string_view what) {
  const bool is_address = at(Token::Number);
  if (is_address && peek().token != Token::ColonColon) {
    unexpected(what);
  }
  List<Span> parts{address_or_name(what)};
  while (parts.size() < 4 && accept(Token::ColonColon)) {
    parts.push_back(identifier("a name after `::`"));
  }
  return {from(parts[0]), arena_.copy(parts)};
}

/// In an expression, only a `<` with no space before it opens type arguments.
void Parser::adjacent_type_arguments(Path& path) {
  if (at(Token::Less) && current_.begin == previous_end_) {
    if (peek().token == Token::Number && peek(2).token != Token::ColonColon) {
      diagnostics_.error(here(), "this `<` opens type arguments, but a number follows it")
          .next_step = "if it compares, put a space before it";
      throw Abandoned();
    }
    path.type_arguments = type_arguments();
    path.span = from(path.span);
  }
}

std::span<TypeSyntax*> Parser::type_arguments() {
  return list(Token::Less, Token::Greater, [&] { return type(); });
}

// type = path ("<" type,* ">")? | "&" "mut"? type | "(" type,* ")" | function_type
TypeSyntax* Parser::type() {
  const Nesting nesting(depth_, 4);
  check_depth();
  TypeSyntax result{.span = here()};
  if (at(Token::Pipe) || at(Token::PipePipe)) {
    return function_type();
  }
  if (accept(Token::Amp)) {
    result.kind = accept(std::string_view("mut")) ? TypeSyntax::Kind::MutableReference
                                                  : TypeSyntax::Kind::Reference;
    result.items = arena_.list({type()});
  } else if (at(Token::LeftParen)) {
    result.kind = TypeSyntax::Kind::Tuple;
    result.items = list(Token::LeftParen, Token::RightParen, [&] { return type(); });
    if (result.items.size() == 1) {
      return result.items[0];
    }
  } else {
    result.path = path("a type");
    if (at(Token::Less)) {
      result.path.type_arguments = type_arguments();
    }
  }
  result.span = from(result.span);
  return arena_.add(result);
}

// function_type = "|" type,* "|" type? ("has" ability ("+" ability)*)?
TypeSyntax* Parser::function_type() {
  TypeSyntax result{.kind = TypeSyntax::Kind::Function, .span = here()};
  List<TypeSyntax*> items;
  if (!accept(Token::PipePipe)) {
    const auto parameters = list(Token::Pipe, Token::Pipe, [&] { return type(); });
    items.assign(parameters.begin(), parameters.end());
  }
  const bool has_result = (at(Token::Identifier) && !at("has")) || at(Token::Number) ||
                          at(Token::Amp) || at(Token::LeftParen) || at(Token::Pipe) ||
                          at(Token::PipePipe);
  items.push_back(has_result ? type()
                             : arena_.add(TypeSyntax{.kind = TypeSyntax::Kind::Tuple,
                                                     .span = from(result.span)}));
  if (at("has")) {
    require(Version::V2_2, take(), "function values");
    result.abilities = abilities(Token::Plus);
  }
  result.items = arena_.copy(items);
  result.span = from(result.span);
  return arena_.add(result);
}

Abilities Parser::abilities(Token separator) {
  Abilities all = 0;
  do {
    const Abilities one = at(Token::Copy) ? Copy : at("drop") ? Drop : at("store") ? Store : 0;
    const Abilities ability = at("key") ? Abilities{Key} : one;
    if (ability == 0) {
      unexpected("`copy`, `drop`, `store` or `key`");
    }
    if ((all & ability) != 0) {
      diagnostics_.error(here(), "the ability `{}` is given twice", here());
    }
    take();
    all |= ability;
  } while (accept(separator));
  return all;
}

// type_parameters = ("<" ("phantom"? name (":" ability ("+" ability)*)?),* ">")?
std::span<TypeParameter> Parser::type_parameters(bool of_struct) {
  if (!at(Token::Less)) {
    return {};
  }
  return list(Token::Less, Token::Greater, [&] {
    const bool is_phantom = of_struct && accept(std::string_view("phantom"));
    const Span name = identifier("a type parameter");
    return TypeParameter{name, accept(Token::Colon) ? abilities(Token::Plus) : Abilities{},
                         is_phantom};
  });
}

Field Parser::typed_name(std::string_view what) {
  if (at("mut") && peek().token == Token::Identifier) {
    refuse_sui("`mut` before a name");
  }
  const Span name = identifier(what);
  expect(Token::Colon, "and a type");
  return {name.text(), name, type()};
}

// signature = type_parameters "(" (name ":" type),* ")" (":" type)?
Signature Parser::signature() {
  Signature result{.type_parameters = type_parameters()};
  result.parameters =
      list(Token::LeftParen, Token::RightParen, [&] { return typed_name("a parameter"); });
  result.written_result = accept(Token::Colon) ? type() : nullptr;
  return result;
}

// use = "use" address "::" module ("as" name | "::" member | "::" "{" member,* "}")? ";"
void Parser::use(std::vector<Use>& uses) {
  expect(Token::Use);
  if (at(Token::Fun)) {
    refuse_sui("`use fun`");
  }
  const Span address = address_or_name("an address");
  expect(Token::ColonColon, "and a module's name");
  const Span module = identifier("a module's name");
  const auto add = [&](Span member) {
    const bool is_module = !member || member.text() == "Self";
    const Span alias = accept(Token::As) ? identifier("an alias") : is_module ? module : member;
    uses.push_back({address, module, is_module ? Span{} : member, alias});
    return true;
  };
  if (!accept(Token::ColonColon)) {
    add({});
  } else if (at(Token::LeftBrace)) {
    list(Token::LeftBrace, Token::RightBrace, [&] { return add(identifier("a member's name")); });
  } else {
    add(identifier("a member's name"));
  }
  expect(Token::Semicolon);
}

std::span<Use> Parser::leading_uses() {
  std::vector<Use> uses;
  while (at(Token::Use)) {
    use(uses);
  }
  return arena_.copy(uses);
}

}  // namespace assay::move
