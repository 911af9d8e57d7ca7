#include "mutate/proofs/edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text.h"

namespace assay::mutate::proofs {
namespace {

std::vector<std::string_view> partners_of(std::string_view word, std::string_view pairs) {
  const std::vector<std::string_view> words = split(pairs);
  std::vector<std::string_view> partners;
  for (std::size_t at = 0; at + 1 < words.size(); at += 2) {
    if (words[at] == word) {
      partners.push_back(words[at + 1]);
    }
  }
  return partners;
}

/// A variable that the rest of the statement never names is there only as evidence.
void drop_bound_hypotheses(Tokens statement, std::size_t end, const Dialect& dialect, Part& part) {
  for (std::size_t at = 0; at < end; at = after(statement, at)) {
    const std::size_t next = after(statement, at);
    if (!is_among(statement[at], "( {") || next - at < 2) {
      continue;
    }
    const Tokens inside = statement.subspan(at + 1, next - at - 2);
    const std::size_t colon = find_outer(inside, ":");
    if (colon + 1 < inside.size() && find_outer(inside, ":=") == inside.size() &&
        std::ranges::none_of(inside.first(colon), [&](std::string_view name) {
          return name != "_" && std::ranges::count(statement.subspan(next), name) > 0;
        })) {
      drop_conjuncts(inside.subspan(colon + 1), dialect, part);
    }
  }
}

/// How much of the formula comes before anything that takes in the rest.
Tokens open_part(Tokens formula, const Dialect& dialect) {
  return formula.first(
      std::min(find_outer(formula, dialect.binders), find_outer(formula, dialect.universal)));
}

bool ends_operand(std::string_view token) {
  const auto last = static_cast<unsigned char>(token.back());
  return (std::isalnum(last) != 0 || contains(")]}'_|", token.substr(token.size() - 1)) ||
          last > 127) &&
         !is_among(token, "then else in return if with ↦ || ≤ ≥ ≠ ∧ ∨");
}

bool is_replaceable(Tokens code, std::size_t at, const Dialect& dialect) {
  const std::string_view token = code[at];
  if (dialect.is_prefix || std::isalpha(static_cast<unsigned char>(token[0])) != 0) {
    return true;
  }
  // `seq<int>` is no comparison, and `let x = y` no equation.
  return at > 0 && ends_operand(code[at - 1]) &&
         (!is_among(token, "< >") || code[at - 1].end() != token.begin()) &&
         (token != "=" || at < 2 || !is_among(code[at - 2], "let ref for ghost"));
}

void edit_token(Tokens code, std::size_t at, const Dialect& dialect, Part& part) {
  const std::string_view token = code[at];
  if (const auto number = parse_integer(token)) {
    if (*number < std::numeric_limits<long long>::max() && (at == 0 || code[at - 1] != ".")) {
      part.edits.push_back({token, std::to_string(*number + 1), replace_literal});
    }
    return;
  }
  for (const std::string_view other : partners_of(token, dialect.swaps)) {
    if (is_replaceable(code, at, dialect)) {
      part.edits.push_back(
          {token, std::string(other),
           is_among(lower_case(token), "true false") ? replace_literal : replace_operator});
    }
  }
}

/// `code` ends at the operator.
void drop_left_side(Tokens code, Part& part) {
  std::size_t start = code.size() - 1;
  for (int depth = 0; start > 0 && (depth > 0 || ends_operand(code[start - 1])); --start) {
    depth += is_among(code[start - 1], ") ]") ? 1 : is_among(code[start - 1], "( [") ? -1 : 0;
  }
  if (start + 1 < code.size()) {
    part.edits.push_back({text_of(code.subspan(start)), "", replace_operator});
  }
}

void edit_condition(Tokens rest, Part& part) {
  // Lean's `if h : c` and `if let` bind names.
  const Tokens condition = rest.first(find_outer(rest, "then { : := :| if"));
  if (!condition.empty() && condition.size() < rest.size() &&
      is_among(rest[condition.size()], "then {")) {
    for (const char* constant : {"true", "false"}) {
      part.edits.push_back({text_of(condition), constant, replace_condition});
    }
  }
}

}  // namespace

void drop_conjuncts(Tokens hypothesis, const Dialect& dialect, Part& part) {
  const Tokens whole = without_parentheses(hypothesis);
  const auto has = [&](std::string_view words) { return find_outer(whole, words) < whole.size(); };
  const bool splits = !has(dialect.implication) && !has(dialect.looser) && !has(R"(\/ ∨ || |)") &&
                      open_part(whole, dialect).size() == whole.size();
  for (std::size_t at = 0; at < whole.size();) {
    const std::size_t end = splits ? find_outer(whole, dialect.conjunction, at) : whole.size();
    if (end > at) {
      part.edits.push_back(
          {text_of(whole.subspan(at, end - at)), std::string(dialect.truth), drop_hypothesis});
    }
    at = end + 1;
  }
}

void negate(std::string_view formula, const Dialect& dialect, Part& part) {
  if (!formula.empty()) {
    part.edits.push_back(
        {formula, fmt::format("{}({})", dialect.negation, formula), negate_conclusion});
  }
}

void edit_statement(Tokens formula, const Dialect& dialect, Part& part) {
  while (!(formula = without_parentheses(formula)).empty()) {
    if (is_among(formula[0], dialect.universal)) {
      const std::size_t end = find_outer(formula, dialect.quantifier_end);
      if (end == formula.size()) {
        break;
      }
      if (dialect.binds_hypotheses) {
        drop_bound_hypotheses(formula, end, dialect, part);
      }
      formula = formula.subspan(end + 1);
      continue;
    }
    const Tokens open = open_part(formula, dialect);
    const std::size_t arrow = find_outer(open, dialect.implication);
    if (arrow == open.size() || find_outer(open, dialect.looser) < open.size()) {
      break;
    }
    const Tokens premise = formula.first(arrow);
    const Tokens inside = without_parentheses(premise);
    if (dialect.binds_hypotheses &&
        find_outer(open_part(inside, dialect), ":") < open_part(inside, dialect).size()) {
      drop_bound_hypotheses(formula, arrow, dialect, part);
    } else {
      drop_conjuncts(premise, dialect, part);
    }
    formula = formula.subspan(arrow + 1);
  }
  negate(text_of(formula), dialect, part);
}

void edit_signature(Tokens signature, const Dialect& dialect, Part& part) {
  const std::size_t colon = find_outer(signature, ":");
  if (colon < signature.size()) {
    drop_bound_hypotheses(signature, colon, dialect, part);
    edit_statement(signature.subspan(colon + 1), dialect, part);
  }
}

void edit_code(Tokens code, const Dialect& dialect, Part& part) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (!dialect.is_prefix && is_among(code[at], "| with case")) {
      // A pattern. Where `|` opens something else, no arrow follows on the line.
      const std::size_t arrow = find_outer(code, "=> -> ↦", at + 1);
      if (arrow < code.size() && !contains(text_of(code.subspan(at, arrow - at + 1)), "\n")) {
        at = arrow;
      }
    } else if (code[at] == "if") {
      edit_condition(code.subspan(at + 1), part);
    } else if (is_among(code[at], dialect.prepending)) {
      drop_left_side(code.first(at + 1), part);
    } else {
      edit_token(code, at, dialect, part);
    }
  }
}

void edit_whole_body(Tokens signature, Tokens body, const Dialect& dialect, Part& part) {
  const std::size_t colon = find_outer(signature, ":");
  if (colon + 1 >= signature.size() || body.empty() ||
      find_outer(signature, "-> → * ×", colon) < signature.size()) {
    return;
  }
  for (const std::string_view constant : partners_of(signature[colon + 1], dialect.constants)) {
    part.edits.push_back({text_of(body), std::string(constant), replace_body});
  }
}

}  // namespace assay::mutate::proofs
