// One question about terms, and the ways of answering it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "smt/solver.h"
#include "smt/term.h"

namespace assay::smt {

/// Can the facts hold together with one of the goals?
struct Query {
  Term facts;
  std::vector<Term> goals;
  /// Terms without bound variables, whose values a solution gives.
  std::vector<Term> wanted;

  std::vector<Term> roots() const;
};

struct Solution {
  Answer answer = Answer::Unknown;
  /// Why it is unknown.
  std::string reason;
  /// The first goal that holds.
  std::size_t goal = 0;
  std::map<Term, Number, Term::Older> values;
};

/// Tries small and boundary values. It finds nothing that rests on a quantifier.
std::optional<Solution> guess(const Query& query);

enum class Encoding : std::uint8_t { Integers, BitVectors };

/// A query in SMT-LIB, where `g0`... are its goals and `w0`... what is wanted.
struct Translation {
  std::string text;
  /// Whether each answer, if given of the text, is true of the query.
  bool keeps_sat = true;
  bool keeps_unsat = true;
};

/// Nothing if the encoding cannot take it.
std::optional<Translation> translate(const Query& query, Encoding encoding);

}  // namespace assay::smt
