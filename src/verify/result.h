#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace assay::verify {

/// Best to worst.
enum class Verdict : std::uint8_t {
  Proved,
  Conditional,
  Vacuous,
  Unknown,
  Incomplete,
  Refuted,
  Rejected,
};

std::string_view name_of(Verdict verdict);

inline constexpr int trust_not_proved = 1;
inline constexpr int trust_one_prover = 2;
inline constexpr int trust_confirmed = 3;
inline constexpr int trust_kernel_rechecked = 4;
inline constexpr int trust_two_kernels = 5;

/// One declaration on the way from a claim down to what it assumes.
struct Link {
  std::string name;
  Place place;
};

/// Something that a claim rests on and that nobody proved.
struct Assumption {
  enum class Kind : std::uint8_t {
    Standard,       ///< A logical axiom of the prover's own library. Costs nothing.
    Allowed,        ///< An axiom that assay.toml names. Set by the engine, never by a prover.
    Axiom,          ///< The user's axiom or postulate.
    Compiler,       ///< Trusts compiled code, as `native_decide` does.
    DisabledCheck,  ///< Accepted with termination, positivity or universe checking off.
    Hole,           ///< `sorry`, `Admitted`, `?`.
  };

  std::string name;
  Kind kind = Kind::Hole;
  /// From below the claim down to the assumption itself. Empty for a standard axiom.
  std::vector<Link> chain;
  /// Such as "guard checking was off".
  std::string detail;
  /// With its library's name, where `name` leaves that out. Allowances may give either.
  std::string full_name;
};

std::string_view name_of(Assumption::Kind kind);

struct Claim {
  std::string name;
  Place place;
  /// The prover's answer. The engine lowers it for the assumptions and for the file's problems.
  Verdict verdict = Verdict::Unknown;
  /// Why the prover's answer is not `Proved`.
  std::string reason;
  /// A counter-model, say.
  std::string evidence;
  std::vector<Assumption> assumptions;
  /// Set by the engine.
  int trust = trust_not_proved;
};

/// A fact about the file as a whole. Without one that is `Rejected` or `Unknown`, it was accepted.
struct Problem {
  /// The best that the file can now be. `Proved` makes this a mere note.
  Verdict verdict = Verdict::Unknown;
  /// A stable id, such as `prover-error`; docs/reference.md lists them.
  std::string rule;
  std::string message;
  /// Absolute, as all places here are. An empty file name stands for the file checked.
  Place place;
  std::string next_step;
};

/// What was still to be shown at a hole.
struct OpenGoal {
  /// The declaration that holds the hole.
  std::string claim;
  Place place;
  std::vector<std::string> hypotheses;
  std::string target;
  /// Each, put in the hole's place, closes the goal and audits clean.
  std::vector<std::string> suggestions;
};

/// A certificate, model or proof object that has been kept.
struct Certificate {
  /// Such as `drat`, `model` or `vo`.
  std::string kind;
  std::string sha256;
  std::string file;
};

/// What one program made of one file, for the history.
struct Effort {
  /// With its version.
  std::string tool;
  Verdict verdict = Verdict::Unknown;
  int trust = trust_not_proved;
  bool met_limit = false;
  double seconds = 0;
  /// The peak, in bytes; 0 if it was too small to see.
  std::uint64_t memory = 0;
};

/// What a prover found in one file.
struct Checked {
  std::vector<Claim> claims;
  std::vector<Problem> problems;
  std::vector<OpenGoal> goals;
  std::size_t tactics = 0;
  /// The trust that a proved claim of this file has earned.
  int trust = trust_one_prover;
  /// The program and version that gave the answer.
  std::string tool;
  /// The other solvers, kernels and certificate checkers that agreed with it.
  std::vector<std::string> confirmed_by;
  std::vector<Certificate> certificates;
  /// For a file that several solvers tried. Otherwise the engine measures the one prover.
  std::vector<Effort> efforts;
  /// Files beyond the units, such as built libraries, whose change must void the cached result.
  std::vector<fs::path> inputs;
  /// False if the result hangs on something that no key covers, such as a missing library.
  bool cacheable = true;
};

/// The problem for which the file was not accepted, if there is one.
const Problem* refusal_in(const Checked& checked);

}  // namespace assay::verify
