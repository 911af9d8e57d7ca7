#include "verify/agda/influence.h"

#include <algorithm>

#include "verify/agda/pragmas.h"

namespace assay::verify::agda {
namespace {

bool has_word(std::span<const Token> tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return token.is_any(words); });
}

// open = "open"? ("import" | "module" name binding* "=")? name argument* ("as" name)? directive*
Influence influence_of_open(std::span<const Token> tokens) {
  const std::span<const Token> head =
      tokens.first(find_outside_brackets(tokens, {"using", "hiding", "renaming", "public"}));
  if (has_word(head, {"module"})) {
    return Influence::Importers;
  }
  const bool has_alias =
      has_word(head, {"import"}) && head.size() > 3 && head[head.size() - 2].is("as");
  const auto keywords = std::ranges::count_if(
      head, [](const Token& token) { return token.is_any({"open", "import"}); });
  if (std::ssize(head) - keywords - (has_alias ? 2 : 0) <= 1) {
    return Influence::None;
  }
  return has_alias || has_word(tokens, {"public"}) ? Influence::Importers : Influence::Module;
}

bool acts_from_afar(const Token& token) {
  const auto pragma = as_unsafe_pragma(token);
  return token.pragma_name() == "BUILTIN" ||
         (pragma && pragma->reach == UnsafePragma::Reach::AllThatFollows);
}

}  // namespace

Influence influence_of(const Statement& statement, std::span<const Token> tokens) {
  using Kind = Statement::Kind;
  if (statement.kind == Kind::Open) {
    return influence_of_open(tokens);
  }
  const std::span<const Token> rest = tokens.subspan(1);
  const bool is_header = statement.kind == Kind::Module || statement.kind == Kind::Record;
  // A named `where` module, or a header's `let open`, may hold instances and applications.
  const bool leaks = has_word(rest, {"module"}) || (is_header && has_word(rest, {"open"}));
  return statement.is_instance || leaks || std::ranges::any_of(tokens, acts_from_afar)
             ? Influence::Importers
             : Influence::None;
}

}  // namespace assay::verify::agda
