// Candidates, compiled into a model.
#pragma once

#include "lang/p/model.h"
#include "mine/candidate.h"

namespace assay::mine {

using Candidates = std::vector<Candidate*>;

/// Those for which `is_wanted` is true.
Candidates those_of(std::vector<Candidate>& all,
                    const std::function<bool(const Candidate&)>& is_wanted);

std::vector<Source> sources_of(std::span<Candidate* const> candidates);

class Ensemble {
 public:
  Ensemble(const p::Model& model, Candidates members);

  /// The compiler's errors, as a verdict of `invalid`; nothing if there are none.
  std::optional<Outcome> fault() const;
  const p::Program& program() const { return *program_; }
  /// One for each member.
  std::span<const p::MachineType* const> monitors() const { return monitors_; }
  /// A place in a member's code becomes one in the file that it came from.
  Place relocated(Place place) const;

 private:
  Candidates members_;
  Diagnostics diagnostics_;
  std::unique_ptr<p::Program> program_;
  std::vector<const p::MachineType*> monitors_;
};

/// Marks as `invalid` each that does not compile. The rest compile together.
void sift(const p::Model& model, const Candidates& candidates, Workers& workers);

}  // namespace assay::mine
