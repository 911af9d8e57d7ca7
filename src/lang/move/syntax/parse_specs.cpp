#include <algorithm>
#include <array>

#include "lang/move/syntax/parser.h"

namespace assay::move {
namespace {

using namespace std::string_view_literals;
using Kind = SpecMember::Kind;

constexpr std::array<std::pair<std::string_view, Kind>, 13> conditions{{
    {"assert", Kind::Assert},
    {"assume", Kind::Assume},
    {"requires", Kind::Requires},
    {"ensures", Kind::Ensures},
    {"aborts_if", Kind::AbortsIf},
    {"aborts_with", Kind::AbortsWith},
    {"succeeds_if", Kind::SucceedsIf},
    {"modifies", Kind::Modifies},
    {"decreases", Kind::Decreases},
    {"emits", Kind::Emits},
    {"invariant", Kind::Invariant},
    {"axiom", Kind::Axiom},
    {"include", Kind::Include},
}};

}  // namespace

// spec_item = spec_block | "spec" spec_function | invariant
SpecBlock* Parser::spec_item() {
  const Span start = here();
  const bool is_function =
      at(Token::Spec) && (peek().token == Token::Fun || peek().token == Token::Native);
  if (!is_function && !at(Token::Invariant)) {
    return spec_block();
  }
  accept(Token::Spec);
  const std::span<SpecMember> members = arena_.list({spec_member()});
  return arena_.add(
      SpecBlock{.kind = SpecBlock::Kind::Module, .span = from(start), .members = members});
}

// spec_block = "spec" ("module" | "schema" name type_parameters | name signature?)?
//              "{" use* spec_member* "}"
SpecBlock* Parser::spec_block() {
  SpecBlock result{.span = expect(Token::Spec)};
  if (accept(Token::Module)) {
    result.kind = SpecBlock::Kind::Module;
  } else if (at("schema") && peek().token == Token::Identifier) {
    take();
    result.kind = SpecBlock::Kind::Schema;
    result.name = take();
    result.signature = Signature{.type_parameters = type_parameters()};
  } else if (at("lemma") && peek().token == Token::Identifier) {
    refuse(here(), "lemmas");
  } else if (at(Token::Identifier)) {
    result.kind = SpecBlock::Kind::Member;
    result.name = take();
    if (at(Token::Less) || at(Token::LeftParen)) {
      result.signature = signature();
      result.repeats_signature = true;
    }
  }
  expect(Token::LeftBrace);
  result.uses = leading_uses();
  std::vector<SpecMember> members;
  while (!accept(Token::RightBrace)) {
    members.push_back(spec_member());
  }
  skip_proof();
  result.members = arena_.copy(members);
  result.span = from(result.span);
  return arena_.add(result);
}

SpecMember Parser::spec_member() {
  SpecMember member{.span = here()};
  const auto* condition =
      std::ranges::find(conditions, text(current_), [](auto row) { return row.first; });
  if (at(Token::Fun) || at(Token::Native)) {
    spec_function(member);
    member.span = from(member.span);
    return member;
  }
  if (condition != conditions.end()) {
    member.kind = condition->second;
    spec_condition(member);
  } else if (accept(Token::Let)) {
    member.kind =
        at("post") && peek().token == Token::Identifier && take() ? Kind::LetPost : Kind::Let;
    member.name = identifier("a name");
    expect(Token::Equal);
    member.operands = arena_.list({expression()});
  } else if (accept("update"sv)) {
    member.kind = Kind::Update;
    Expr* place = unary();
    expect(Token::Equal);
    member.operands = arena_.list({place, expression()});
  } else if (accept("pragma"sv)) {
    List<Attribute> properties;
    while (!at(Token::Semicolon) && (properties.empty() || accept(Token::Comma))) {
      if (!at(Token::Semicolon)) {
        properties.push_back(attribute());
      }
    }
    member.properties = arena_.copy(properties);
  } else if (accept("apply"sv)) {
    spec_apply(member);
  } else {
    spec_variable(member);
  }
  expect(Token::Semicolon);
  member.span = from(member.span);
  return member;
}

std::span<Attribute> Parser::spec_properties() {
  return at(Token::LeftBracket)
             ? list(Token::LeftBracket, Token::RightBracket, [&] { return attribute(); })
             : std::span<Attribute>();
}

void Parser::spec_condition(SpecMember& member) {
  member.name = take();
  if (member.kind == Kind::Invariant || member.kind == Kind::Axiom) {
    member.signature.type_parameters = type_parameters();
  }
  if (member.kind == Kind::Invariant && accept("update"sv)) {
    member.kind = Kind::UpdateInvariant;
  }
  member.properties = spec_properties();
  List<Expr*> operands{expression()};
  if (member.kind == Kind::AbortsIf && accept("with"sv)) {
    operands.push_back(expression());
  } else if (member.kind == Kind::Emits) {
    expect("to");
    operands.push_back(expression());
    if (accept(Token::If)) {
      operands.push_back(expression());
    }
  }
  while ((member.kind == Kind::AbortsWith || member.kind == Kind::Modifies) &&
         accept(Token::Comma)) {
    operands.push_back(expression());
  }
  member.operands = arena_.copy(operands);
}

// spec_function = "native"? "fun" name signature (block | ";")
void Parser::spec_function(SpecMember& member) {
  member.kind = Kind::Function;
  const bool is_native = accept(Token::Native);
  expect(Token::Fun);
  member.name = identifier("the function's name");
  member.signature = signature();
  if (member.signature.written_result == nullptr) {
    unexpected("`:` and the result's type");
  }
  if (is_native || at(Token::Semicolon)) {
    expect(Token::Semicolon);
  } else {
    member.operands = arena_.list({block()});
  }
}

// spec_variable = ("global" | "local")? name type_parameters ":" type ("=" expression)?
void Parser::spec_variable(SpecMember& member) {
  const bool has_scope = (at("global") || at("local")) && peek().token == Token::Identifier;
  member.kind = has_scope && take().text() == "global" ? Kind::Global : Kind::Variable;
  if (!at(Token::Identifier) || (peek().token != Token::Colon && peek().token != Token::Less)) {
    unexpected("a condition such as `ensures`, or `let`, `include`, `pragma` or `}`");
  }
  member.name = take();
  member.signature.type_parameters = type_parameters();
  expect(Token::Colon);
  member.signature.written_result = type();
  if (member.kind == Kind::Global && accept(Token::Equal)) {
    member.operands = arena_.list({expression()});
  }
}

// spec_apply = "apply" expression "to" target,+ ("except" target,+)?
void Parser::spec_apply(SpecMember& member) {
  member.kind = Kind::Apply;
  member.operands = arena_.list({expression()});
  expect("to");
  List<SpecMember::Target> targets;
  bool is_exception = false;
  while (true) {
    SpecMember::Target target{.is_exception = is_exception};
    target.visibility = at(Token::Public) || at("internal") ? take() : Span{};
    target.glob = at(Token::Star) ? take() : identifier("a function's name, or a pattern with `*`");
    while ((at(Token::Star) || at(Token::Identifier)) && current_.begin == previous_end_) {
      target.glob = join(target.glob, take());
    }
    target.type_parameters = type_parameters();
    targets.push_back(target);
    if (!is_exception && accept("except"sv)) {
      is_exception = true;
    } else if (!accept(Token::Comma)) {
      break;
    }
  }
  member.targets = arena_.copy(targets);
}

bool Parser::at_quantifier() const {
  return (at("forall") || at("exists") || at("choose")) && peek().token == Token::Identifier &&
         (peek(2).token == Token::Colon || peek(2).token == Token::Identifier);
}

// quantifier = ("forall" | "exists") binder,+ ("{" expression,* "}")* ("where" expression)?
//              ":" expression
//            | "choose" "min"? binder "where" expression
// binder = name (":" type | "in" expression)
Expr* Parser::quantifier() {
  const Nesting nesting(depth_, 4);
  check_depth();
  Span word = take();
  const bool chooses = word.text() == "choose";
  if (chooses && at("min") && peek().token == Token::Identifier && text(peek()) != "in") {
    word = join(word, take());
  }
  List<Expr*> operands;
  do {
    const Span name = identifier("a variable");
    TypeSyntax* written = accept(Token::Colon) ? type() : nullptr;
    if (written == nullptr) {
      expect("in");
    }
    operands.push_back(written == nullptr ? make(Expr::Kind::Let, name, {expression()})
                                          : make(Expr::Kind::Let, name));
    operands.back()->written = written;
    operands.back()->pattern = arena_.add(Pattern{.kind = Pattern::Kind::Variable, .span = name});
  } while (!chooses && accept(Token::Comma));
  while (!chooses && at(Token::LeftBrace)) {
    std::ranges::copy(list(Token::LeftBrace, Token::RightBrace, [&] { return expression(); }),
                      std::back_inserter(operands));
  }
  if (chooses && !at("where")) {
    unexpected("`where`");
  }
  operands.push_back(accept("where"sv) ? expression() : nullptr);
  operands.push_back(!chooses && expect(Token::Colon) ? expression() : nullptr);
  Expr* result = make(Expr::Kind::Quantifier, word);
  result->operands = arena_.copy(operands);
  result->name = word;
  return result;
}

}  // namespace assay::move
