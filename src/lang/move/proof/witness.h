// A solution as concrete arguments and storage, and what the VM does with them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/move/proof/encoder.h"
#include "lang/move/proof/trial.h"
#include "smt/query.h"

namespace assay::move::proof {

class Witness {
 public:
  /// This adds to the encoder's facts, so make it before they are taken.
  Witness(Encoder& encoder, const Ending& ending);

  const std::vector<Term>& wanted() const { return wanted_; }
  void take(const smt::Solution& solution) { values_ = solution.values; }

  /// `a = 1, global<m::S>(@0x1) = S { x: 2 }`
  std::string describe() const;
  /// Nothing if it holds a map or a long vector, which are not read whole, or needs two type
  /// parameters to differ.
  std::optional<Input> input() const;
  /// Whether a run ended as the solution has it. Nothing if that is not known whole.
  std::optional<bool> foretold(const Effect& effect) const;

 private:
  /// A value's terms, with the entries that are read.
  struct Tree {
    Symbolic value;
    std::vector<Tree> parts;
    /// Of an entry, whose parts are its key and its value.
    Term is_present;
  };

  Tree gather(const Symbolic& value, std::size_t length);
  Tree gather(const Symbolic& key, const Entry& entry, std::size_t length);
  const Number& of(Term term) const { return values_.at(term); }
  std::optional<ConstantValue> read(const Tree& tree) const;
  std::string show(const Tree& tree) const;

  Encoder& encoder_;
  Ending ending_;
  std::vector<Term> wanted_;
  std::vector<Tree> arguments_;
  /// Entries of storage, before and after.
  std::vector<Tree> stored_;
  std::vector<Tree> left_;
  /// The results, and then what each mutable argument refers to.
  std::vector<Tree> outputs_;
  std::map<Term, Number, Term::Older> values_;
};

}  // namespace assay::move::proof
