// What the engine needs from a prover. The engine does the rest once for all of them: cache keys,
// dependency order, parallel runs, allowances, and adding claims up to verdicts and trust.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/digest.h"
#include "base/id.h"
#include "verify/context.h"
#include "verify/result.h"

namespace assay::verify {

using UnitId = Id<struct UnitTag>;

/// One source file to check.
struct Unit {
  fs::path path;
  /// Of the bytes that were planned. `read_unit` refuses any others.
  Digest digest;
  /// The folder of its project; empty for a loose file.
  fs::path project;
  /// All else that can change the result: the prover's binary, options, included files.
  std::string key;
  /// Checked first. If one is not accepted, or they form a cycle, this unit is not run.
  std::vector<UnitId> imports;
  /// False for a file that is here only because another imports it.
  bool requested = true;
  /// Set when planning already shows that the file cannot be run, as with a broken project file.
  std::optional<Problem> obstacle;
};

/// The unit's bytes. Throws if the file has changed since it was planned.
std::string read_unit(const Unit& unit);

/// One language's files in one run. After `plan`, calls come from several threads at once.
/// An `Error` thrown by `check` or `audit` makes those files `unknown`; the run goes on.
class Prover {
 public:
  Prover() = default;
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  virtual ~Prover() = default;

  /// A unit for each file, and for each source that they import; ids index the list, which lives
  /// as long as the prover. A fully cached run pays for this call alone, so it should start no
  /// process except through `Context::remember`. Throws if the prover is not installed.
  virtual std::span<const Unit> plan(std::span<const fs::path> files) = 0;

  /// Runs the prover on the file. No result means that it compiled, and awaits `audit`.
  virtual std::optional<Checked> check(UnitId unit) = 0;

  /// Judges compiled units from their artefacts, one result each. How units are batched must
  /// not change any result.
  virtual std::vector<Checked> audit(std::span<const UnitId> units);

  /// Where the files lie that importers need of this unit. The engine saves those that exist
  /// after an accepted run, and puts them back in place of running an unchanged unit again.
  virtual std::vector<fs::path> artefacts(UnitId unit);
};

/// For provers whose files stand alone.
std::vector<Unit> plan_alone(std::span<const fs::path> files, const std::string& key);

/// A result that holds only this problem.
Checked failure(Problem problem);
/// `rejected`: the prover reported this error.
Problem prover_error(std::string_view message, Place place = {});
/// `unknown`: the tool crashed, hit a limit, or ended without an answer.
Problem no_answer(std::string_view tool, const process::Outcome& outcome,
                  const process::Limits& limits);

}  // namespace assay::verify
