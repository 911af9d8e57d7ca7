#include "verify/agda/claims.h"

#include <re2/re2.h>

#include <algorithm>

namespace assay::verify::agda {
namespace {

using Kind = Statement::Kind;
using Role = Statement::Role;
using Tokens = std::span<const Token>;

bool is_sort(const Token& token) {
  static const RE2 sort(R"((Set|Prop|Type)ω?[0-9₀-₉]*)");
  return RE2::FullMatch(token.base_name(), sort);
}

bool is_arrow(const Token& token) { return token.is_any({"→", "->"}); }

/// What follows the colon; empty if there is none.
Tokens type_of(Tokens declaration) {
  const std::size_t colon = find_outside_brackets(declaration, {":"});
  return declaration.subspan(std::min(colon + 1, declaration.size()));
}

Tokens result_of(Tokens type) {
  for (std::size_t arrow = 0; (arrow = find_outside_brackets(type, {"→", "->"})) < type.size();) {
    type = type.subspan(arrow + 1);
  }
  return type;
}

/// Without fixities, `List A ≡ B` looks like an application of `List`. So only a head with at
/// most one argument counts, which no infix operator can be.
bool is_application(Tokens type) {
  int depth = 0;
  std::size_t atoms = 0;
  for (const Token& token : type) {
    atoms += depth == 0 ? 1U : 0U;
    depth += token.nesting();
  }
  return atoms == 1 || atoms == 2;
}

bool yields_plain_value(Tokens type, const PlainTypes& plain) {
  const Tokens result = result_of(type);
  // In `∃ λ n → ℕ`, the last arrow is not the type's own.
  const bool has_binder = find_outside_brackets(type, {"λ", "\\"}) < type.size();
  return !has_binder && is_application(result) &&
         (is_sort(result.front()) || plain.contains(result.front().base_name()));
}

/// Data is plain if it has no indices and offers a choice that takes no evidence: one constructor
/// has no arguments, or all are made of plain types and parameters and one is recursive.
bool is_plain_data(const Outline& outline, std::size_t index, const PlainTypes& plain) {
  const Statement& data = outline.statements[index];
  const Tokens header = outline.tokens_of(data);
  const Tokens sort = type_of(header);
  if (sort.empty() || !is_sort(sort.front()) || std::ranges::any_of(sort, is_arrow)) {
    return false;
  }
  std::set<std::string_view> known{"→", "->", ":", "(", ")"};
  std::ranges::for_each(header, [&](const Token& token) { known.insert(token.text); });
  std::size_t constructors = 0;
  bool has_constant = false;
  bool is_recursive = false;
  bool takes_only_data = true;
  for (std::size_t inner = index + 1; inner < data.end; ++inner) {
    const Tokens type = type_of(outline.tokens_of(outline.statements[inner]));
    constructors += outline.statements[inner].names.size();
    has_constant = has_constant || (!type.empty() && type.front().is(header[1].text) &&
                                    std::ranges::none_of(type, is_arrow));
    is_recursive = is_recursive || std::ranges::count(type, header[1].text, &Token::text) > 1;
    takes_only_data = takes_only_data && std::ranges::all_of(type, [&](const Token& token) {
                        return known.contains(token.text) || plain.contains(token.base_name());
                      });
  }
  return constructors > 1 && (has_constant || (is_recursive && takes_only_data));
}

bool defines(const Statement& statement) {
  return (statement.kind == Kind::Signature || statement.kind == Kind::Unquote) &&
         statement.role == Role::Definition;
}

}  // namespace

PlainTypes standard_plain_types() {
  return {"Bool", "Char",   "Float", "IO",     "Int", "Level", "List", "Maybe",
          "Nat",  "String", "TC",    "Word64", "ℕ",   "ℚ",     "ℤ"};
}

void update_plain_types(const Outline& outline, PlainTypes& plain) {
  for (std::size_t index = 0; index < outline.statements.size(); ++index) {
    const Statement& statement = outline.statements[index];
    for (const std::size_t name : statement.names) {
      if (statement.kind == Kind::Data && is_plain_data(outline, index, plain)) {
        plain.insert(outline.tokens[name].text);
      } else {
        plain.erase(outline.tokens[name].text);
      }
    }
  }
}

std::vector<Definition> find_claims(const Outline& outline, const PlainTypes& plain) {
  std::vector<Definition> claims;
  bool states_something = false;
  for (const Statement& statement : outline.statements) {
    if (!defines(statement)) {
      continue;
    }
    const bool is_plain = statement.kind == Kind::Signature &&
                          yields_plain_value(type_of(outline.tokens_of(statement)), plain);
    for (const std::size_t name : statement.names) {
      claims.push_back({statement.prefix + outline.tokens[name].text, name});
      states_something = states_something || !is_plain || outline.tokens[name].is("_");
    }
  }
  return states_something ? claims : std::vector<Definition>();
}

}  // namespace assay::verify::agda
