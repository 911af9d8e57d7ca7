// A proof file as declarations, each with the edits that can be made to it.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verify/context.h"
#include "verify/prover.h"

namespace assay::mutate::proofs {

inline constexpr std::string_view drop_hypothesis = "drop_hypothesis";
inline constexpr std::string_view negate_conclusion = "negate_conclusion";
inline constexpr std::string_view replace_body = "replace_body";
inline constexpr std::string_view replace_condition = "if_else_replacement";
inline constexpr std::string_view replace_operator = "binary_operator_replacement";
inline constexpr std::string_view replace_literal = "literal_replacement";

inline constexpr std::array operator_names{drop_hypothesis,   negate_conclusion, replace_body,
                                           replace_condition, replace_operator,  replace_literal};

/// The other operators change what the claims are about.
inline bool changes_statement(std::string_view operator_name) {
  return operator_name == drop_hypothesis || operator_name == negate_conclusion;
}

/// Here and below, each view is of the file's source.
struct Edit {
  std::string_view original;
  std::string replacement;
  std::string_view operator_name;
};

struct Part {
  std::string name;
  std::string_view text;
  /// It has something to prove. A definition with no contract does not.
  bool is_claim = false;
  /// An error within this means that the claim is malformed, and not that its proof fails.
  std::string_view statement;
  std::vector<Edit> edits;
  /// Empty unless what follows cannot see into it, so that `Logic::trusting` can stand for it.
  std::string_view proof;
  /// If not null, where it shows after all: a Coq section ends, and binds the variables it used.
  const char* proof_shows_at = nullptr;
};

struct Outline {
  std::vector<Part> parts;
  /// The files that it reads as text.
  std::vector<fs::path> included;
  /// Edits that help the prover with a mutant and change no meaning. They are in order, lie in no
  /// other edit, and move no declaration.
  std::vector<Edit> hints;
};

struct Reading {
  const Source& source;
  const verify::Unit& unit;
  verify::Context& context;
};

Outline outline_coq(const Reading& reading);
Outline outline_lean(const Reading& reading);
Outline outline_dafny(const Reading& reading);
Outline outline_why3(const Reading& reading);
Outline outline_smt(const Reading& reading);
Outline outline_tptp(const Reading& reading);

struct Logic {
  /// As `verify` names it.
  std::string_view name;
  Outline (*outline)(const Reading&) = nullptr;
  /// The marks that open and close a comment.
  std::pair<std::string_view, std::string_view> comment;
  /// A failed proof is reported as an error in the file, and is told from others by its place.
  bool fails_as_error = false;
  /// A hypothesis belongs to one claim, and not to all that follow it.
  bool has_local_hypotheses = true;
  /// Around a hypothesis, makes it true but leaves its variables their types.
  std::pair<std::string_view, std::string_view> ignoring;
  // For slices: what stands for a proof, and a line that is always an error.
  std::string_view trusting;
  std::string_view failing;
  bool goes_on_after_errors = false;
};

/// Null for a language whose proofs are not mutated.
const Logic* find_logic(std::string_view language);

}  // namespace assay::mutate::proofs
