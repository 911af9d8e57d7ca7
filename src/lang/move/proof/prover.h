// Whether a function meets its specs.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "lang/move/options.h"
#include "lang/move/proof/encoder.h"
#include "smt/z3.h"

namespace assay::move::proof {

inline constexpr process::Seconds default_query_time{10};

struct Proof {
  enum class Verdict : std::uint8_t {
    /// It has no condition to meet.
    Empty,
    Proved,
    Vacuous,
    Refuted,
    Unknown,
  };

  Verdict verdict = Verdict::Unknown;
  std::string reason;
  /// The condition that fails, or what is not supported.
  Span span;
  /// A counterexample, and what the VM made of it.
  std::string evidence;
  /// What it rests on. `prove_all` leaves only what no proof discharges.
  std::vector<Reliance> reliances;
  /// The functions whose bodies it depends on.
  std::set<const Function*> seen;
};

/// A package as the prover sees it: without its tests, and with what is `#[verify_only]`.
class Specified {
 public:
  /// Throws `Refusal` if it does not compile.
  Specified(std::vector<Package> packages, const move::Options& options, Workers& workers);

  const Program& program() const { return program_; }
  const Library& library() const { return library_; }
  /// Those of the root package that a prover would look at.
  std::vector<const Function*> functions() const;

 private:
  Diagnostics diagnostics_;
  Program program_;
  Library library_;
};

std::string_view name_of(Proof::Verdict verdict);
/// The functions whose bodies its proof would depend on. Nothing if it cannot be encoded.
std::optional<std::set<const Function*>> sight_of(const Library& library, const Function& function);
/// These two go by the words of the sources alone.
bool mentions_specs(const fs::path& file);
bool has_specs(const fs::path& package);
/// With the place of what is not supported.
std::string reason_of(const Proof& proof);

/// Safe to share between threads.
class Prover {
 public:
  /// `time` is for each query.
  Prover(const Library& library, smt::Z3& solver, process::Seconds time)
      : library_(library), solver_(solver), time_(time) {}

  /// Why the specs say that it is not to be verified; empty if it is.
  std::string reason_to_skip(const Function& function) const;
  /// With a patch, it does not look for vacuity or for a readable counterexample.
  Proof prove(const Function& function, const Patch* patch = nullptr) const;
  /// Also proves the opaque functions that these rest on, wherever they are declared.
  std::map<const Function*, Proof> prove_all(std::span<const Function* const> functions,
                                             Workers& workers) const;

 private:
  using Instance = std::vector<const Type*>;

  Proof prove_instance(const Function& function, const Instance& types, const Patch* patch,
                       bool is_first, std::vector<Instance>& others) const;
  smt::Solution solve(Encoder& encoder, std::vector<Term> wanted, process::Seconds time,
                      bool trusts = true) const;
  std::optional<Proof> refute(const Function& function, const Instance& types, const Patch* patch,
                              std::optional<unsigned> bound, process::Seconds time) const;
  std::string vacuity_of(Encoder& encoder, const Ending& ending) const;

  const Library& library_;
  smt::Z3& solver_;
  process::Seconds time_;
};

/// Runs `attempt`, and gives why it could not be encoded if it could not.
std::optional<Unsupported> obstacle_to(const std::function<void()>& attempt);

}  // namespace assay::move::proof
