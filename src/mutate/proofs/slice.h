// The little of a file that is likely to kill a mutant. Checking all of it for each mutant would
// take time in the square of its length.
#pragma once

#include <optional>

#include "mutate/proofs/judgement.h"

namespace assay::mutate::proofs {

/// It takes the earlier proofs on trust, and stops after the first claim that the edit bears on.
/// Lines and columns stay as they are.
class Slice {
 public:
  /// Nothing if it would save little.
  static std::optional<Slice> of(const File& file, const Part& edited, bool changes_statement);

  /// Null gives the control, which must pass before a failure can be laid to a mutant.
  std::string text(const Mutant* mutant) const;
  bool passes(const verify::FileResult& control) const;
  /// Nothing unless that settles the mutant.
  std::optional<Judgement> judge(const Mutant& mutant, verify::FileResult result) const;

 private:
  Slice(const File& file, const Part& edited) : file_(&file), edited_(&edited) {}

  const File* file_;
  const Part* edited_;
  /// What stands for the source before the edited part.
  std::string head_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace assay::mutate::proofs
