#include <fmt/format.h>

#include "mutate/proofs/edits.h"
#include "verify/includes.h"
#include "verify/lean/lexer.h"

namespace assay::mutate::proofs {
namespace {

constexpr Dialect dialect{
    .truth = "True",
    .negation = "¬ ",
    .universal = "∀ forall",
    .quantifier_end = ",",
    .implication = "-> →",
    .conjunction = R"(∧ /\)",
    .looser = "↔ <->",
    .binders = "∃ exists fun λ let have match if",
    .swaps =
        "+ - - + * + / * % / < ≤ ≤ < <= < > ≥ ≥ > >= > = ≠ ≠ = == != != == && || || && "
        "∧ ∨ ∨ ∧ max min min max true false false true True False False True",
    .prepending = ":: ++",
    .constants =
        "Nat 0 ℕ 0 Int 0 ℤ 0 Bool true Bool false Prop True Prop False List [] Array #[] "
        "Option none",
    .binds_hypotheses = true,
};

constexpr std::string_view claims = "theorem lemma example";
constexpr std::string_view definitions = "def abbrev";
constexpr std::string_view other_commands =
    "instance structure inductive class namespace section end open variable set_option mutual "
    "macro "
    "macro_rules syntax elab notation infix infixl infixr prefix postfix attribute private "
    "protected "
    "public noncomputable partial unsafe axiom opaque universe @ #";

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  verify::lean::Lexer lexer(text);
  for (auto token = lexer.next(); token.kind != verify::lean::Token::Kind::End;
       token = lexer.next()) {
    words.push_back(token.text);
  }
  return joined(words, R"(:= -> <- <-> <= >= => == != && || /\ ++ :: <| |> <$> <*> >>= <;> <|>)");
}

/// `token` must lie in its list, and not be the first.
bool starts_line(const std::string_view& token) {
  const std::string_view& before = *std::prev(&token);
  return std::string_view(before.end(), token.begin()).find('\n') != std::string_view::npos;
}

/// At `:=`, `where` or the first alternative. A `let` in the statement has a `:=` of its own.
std::size_t end_of_signature(Tokens words) {
  int bindings = 0;
  for (std::size_t at = 0; at < words.size(); at = after(words, at)) {
    bindings += is_among(words[at], "let have") ? 1 : 0;
    if ((words[at] == ":=" && bindings-- == 0) || words[at] == "where" ||
        (words[at] == "|" && starts_line(words[at]) &&
         find_outer(words, "=>", at) < find_outer(words, ":=", at))) {
      return at;
    }
  }
  return words.size();
}

std::size_t indent_of(std::string_view word, const Source& source) {
  return source.line(verify::place_of(source, word).line).find_first_not_of(' ');
}

/// `simp` treats a theorem that is proved by `rfl` as a definition. And users can add commands, so
/// any line that stands out may be one.
bool is_only_opaque_proof(Tokens proof, std::string_view keyword, const Source& source) {
  return !proof.empty() && proof.back() != "rfl" &&
         std::ranges::none_of(proof, [&](const std::string_view& word) {
           return is_among(word,
                           "include omit local scoped export grind_pattern seal unseal alias") ||
                  (starts_line(word) && indent_of(word, source) <= indent_of(keyword, source) &&
                   !is_among(word, "| where termination_by decreasing_by"));
         });
}

Part read_part(Tokens words, const Source& source) {
  const bool is_named = words[0] != "example";
  const Tokens rest = words.subspan(is_named ? 2 : 1);
  const Tokens signature = rest.first(end_of_signature(rest));
  Part part{.name = is_named ? std::string(words[1])
                             : fmt::format("example@{}", verify::place_of(source, words[0]).line),
            .text = text_of(words),
            .is_claim = is_among(words[0], claims),
            .statement = text_of(signature)};
  if (part.is_claim) {
    edit_signature(signature, dialect, part);
    if (const Tokens proof = rest.subspan(signature.size());
        is_only_opaque_proof(proof, words[0], source)) {
      part.proof = text_of(proof);
    }
    return part;
  }
  Tokens body = rest.subspan(signature.size());
  body = body.first(find_outer(body, "termination_by decreasing_by deriving by"));
  if (body.size() > 1 && body[0] == ":=" && body.end() == rest.end()) {
    edit_whole_body(signature, body.subspan(1), dialect, part);
  }
  edit_code(body, dialect, part);
  return part;
}

}  // namespace

Outline outline_lean(const Reading& reading) {
  const std::vector<std::string_view> all = words_of(reading.source.text());
  const Tokens words = all;
  const auto is_declaration = [](std::string_view word) {
    return is_among(word, claims) || is_among(word, definitions);
  };
  Outline outline;
  for (std::size_t at = 0, end = 0; at < words.size(); at = end) {
    end = after(words, at);
    if (!is_declaration(words[at])) {
      continue;
    }
    const auto is_next_command = [&](const std::string_view& word) {
      return is_declaration(word) ||
             (is_among(word, other_commands) && starts_line(word) &&
              indent_of(word, reading.source) <= indent_of(words[at], reading.source));
    };
    while (end < words.size() && !is_next_command(words[end])) {
      end = after(words, end);
    }
    if (end - at > 2) {
      outline.parts.push_back(read_part(words.subspan(at, end - at), reading.source));
    }
  }
  return outline;
}

}  // namespace assay::mutate::proofs
