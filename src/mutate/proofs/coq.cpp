#include <fmt/format.h>

#include <algorithm>

#include "mutate/proofs/edits.h"
#include "verify/coq/outline.h"
#include "verify/coq/sentences.h"
#include "verify/includes.h"

namespace assay::mutate::proofs {
namespace {

constexpr Dialect dialect{
    .truth = "True",
    .negation = "~ ",
    .universal = "forall ∀",
    .quantifier_end = ",",
    .implication = "-> →",
    .conjunction = R"(/\ ∧)",
    .binders = "exists ∃ fun let match if",
    .swaps = R"(+ - - + * + / * < <= <= < > >= >= > = <> <> = <? <=? <=? <? =? <=? && || || && )"
             R"(/\ \/ \/ /\ andb orb orb andb max min min max Nat.max Nat.min Nat.min Nat.max )"
             "S id negb id rev id true false false true True False False True",
    .prepending = ":: ++",
    .constants = "nat 0 Z 0%Z N 0%N bool true bool false Prop True Prop False list nil option None",
    .binds_hypotheses = true,
};

std::vector<std::string_view> words_of(std::span<const verify::coq::Token> sentence) {
  std::vector<std::string_view> words;
  std::ranges::transform(sentence, std::back_inserter(words), &verify::coq::Token::text);
  return joined(words, R"(-> <- <-> <= >= <> => <? <=? =? && || /\ \/ ++ :: :> ==)");
}

Tokens without_modifiers(Tokens words) {
  while (!words.empty() &&
         is_among(words[0], "# [ Local Global Program Polymorphic Monomorphic } - + *")) {
    words = words.subspan(after(words, 0));
  }
  return words;
}

/// `Proof term.` has no `Qed`.
bool is_proof_by_term(Tokens words) {
  return words[0] == "Proof" && words.size() > 1 && !is_among(words[1], ". using with Mode");
}

/// Commands, such as `Hint`, start with a capital or an attribute; tactics seldom do.
bool may_outlive_proof(Tokens sentence) {
  const auto first = std::ranges::find_if_not(sentence, [](std::string_view word) {
    return word.find_first_not_of("{}-+*") == std::string_view::npos;
  });
  return first != sentence.end() && !is_among(*first, "Proof Qed Unshelve") &&
         (*first == "#" || std::isupper(static_cast<unsigned char>(first->front())) != 0);
}

Part read_part(Tokens words, const Source& source) {
  const bool is_named = words[0] != "Goal" && words[1] != ":";
  const Tokens rest = words.subspan(is_named ? 2 : 1);
  const std::size_t defines = find_outer(rest, ":=");
  Part part{.name = is_named ? std::string(words[1])
                             : fmt::format("goal@{}", verify::place_of(source, words[0]).line),
            .text = text_of(words),
            .statement = text_of(rest.first(defines))};
  const bool is_definition = is_among(words[0], "Definition Fixpoint Let Instance Function");
  part.is_claim = !is_definition || defines == rest.size();
  if (words[0] == "Goal") {
    edit_statement(rest, dialect, part);
  } else if (!is_definition) {
    edit_signature(rest.first(defines), dialect, part);
  } else if (!part.is_claim && words[0] != "Instance") {
    edit_whole_body(rest.first(defines), rest.subspan(defines + 1), dialect, part);
    edit_code(rest.subspan(defines + 1), dialect, part);
  }
  return part;
}

}  // namespace

Outline outline_coq(const Reading& reading) {
  Outline outline;
  const verify::coq::Outline known = verify::coq::outline_of(reading.source, reading.unit.project);
  std::ranges::transform(known.loaded, std::back_inserter(outline.included),
                         &verify::coq::LoadedFile::path);
  verify::coq::Sentences sentences(reading.source.text());
  bool is_in_proof = false;
  const char* proof = nullptr;
  bool has_command = false;
  // The name and first part of each that is open.
  std::vector<std::pair<std::string_view, std::size_t>> sections;
  for (std::vector<verify::coq::Token> sentence; sentences.next(sentence);) {
    const std::vector<std::string_view> all = words_of(sentence);
    const Tokens words = without_modifiers(all);
    if (words.size() > 1 &&
        is_among(words[0],
                 "Theorem Lemma Corollary Proposition Fact Remark Property Example Goal "
                 "Definition Fixpoint Let Instance Function")) {
      const Part& part = outline.parts.emplace_back(read_part(words, reading.source));
      is_in_proof = part.is_claim && find_outer(words, ":=") == words.size();
      proof = nullptr;
      has_command = false;
    } else if (is_in_proof && !words.empty()) {
      std::string_view& text = outline.parts.back().text;
      text = {text.begin(), words.back().end()};
      is_in_proof =
          !is_among(words[0], "Qed Defined Admitted Abort Save") && !is_proof_by_term(words);
      has_command |= may_outlive_proof(all);
      proof = proof == nullptr ? all[0].begin() : proof;
      if (words[0] == "Qed" && !has_command) {
        outline.parts.back().proof = {proof, words[0].end()};
      }
    } else if (words.size() > 1 && words[0] == "Section") {
      sections.emplace_back(words[1], outline.parts.size());
    } else if (words.size() > 1 && words[0] == "End" && !sections.empty() &&
               sections.back().first == words[1]) {
      for (Part& part : std::span(outline.parts).subspan(sections.back().second)) {
        part.proof_shows_at =
            part.proof_shows_at == nullptr ? words[0].begin() : part.proof_shows_at;
      }
      sections.pop_back();
    }
  }
  return outline;
}

}  // namespace assay::mutate::proofs
