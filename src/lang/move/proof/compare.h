// A function against its mutant: an input on which they differ, or a proof that there is none.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/move/proof/encoder.h"
#include "lang/move/proof/trial.h"
#include "smt/z3.h"

namespace assay::move::proof {

/// While this lives the machine runs the patch, even where an inline function is called directly.
class Mutated {
 public:
  Mutated(const Patch& patch, Machine& machine);
  Mutated(const Mutated&) = delete;
  Mutated& operator=(const Mutated&) = delete;
  ~Mutated();

 private:
  const Function& function_;
  Machine& machine_;
  Patch::Installed installed_;
  Compiled alone_;
};

/// Whether it can be run and encoded apart from its callers, unlike one that takes a lambda.
bool stands_alone(const Function& function);

struct Difference {
  Input input;
  /// The input, and what each does with it in the VM.
  std::string text;
};

class Comparer {
 public:
  /// `time` is for each query.
  Comparer(const Library& library, smt::Z3& solver, process::Seconds time)
      : library_(library), solver_(solver), time_(time) {}

  /// Whether, on every input of every size and whatever the specs say, both end alike and leave
  /// the same behind.
  bool proves_equivalent(const Patch& patch) const;
  /// An input to `function`, which calls the patched one or is it. The VM has confirmed it.
  /// One that the specs allow is preferred.
  std::optional<Difference> tell_apart(const Function& function, const Patch& patch,
                                       Machine& machine) const;

 private:
  struct Attempt {
    bool is_proof = false;
    /// Another way with the loops may do better.
    bool blames_loops = false;
  };

  std::optional<Difference> search(const Function& function, const Patch& patch,
                                   Encoder::Reading reading, Machine& machine) const;
  Attempt try_to_prove(const Patch& patch, const Encoder::Options& options) const;

  const Library& library_;
  smt::Z3& solver_;
  process::Seconds time_;
};

}  // namespace assay::move::proof
