#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "agent/agent.h"
#include "base/files.h"
#include "lang/move/options.h"
#include "process/command.h"
#include "process/sandbox.h"
#include "settings/settings.h"

namespace assay::verify {

class WarmProvers;

/// The answer that an SMT-LIB or DIMACS query should give, where it states none itself.
enum class Expectation : std::uint8_t { Unsat, Sat };

struct Options {
  unsigned jobs = 1;
  std::uint64_t seed = 0;
  /// For each file.
  process::Limits limits;
  process::SandboxKind sandbox = process::SandboxKind::Automatic;
  /// More for provers to read, from the user's own settings.
  std::vector<fs::path> readable;
  bool use_cache = true;
  /// A language or one of its tools, as `find_prover` spells it; empty to go by file names.
  std::string prover;
  Expectation expect = Expectation::Unsat;
  int min_trust = 1;
  /// The user's own. Those of each file's project are added to them.
  std::vector<settings::Allowance> allowances;
  bool reads_project_allowances = true;
  /// Whether coqchk checks what Coq has compiled. Without it, a proof has the trust of one prover.
  bool rechecks = true;
  /// Ask every other solver or kernel that can read the file.
  bool cross_check = false;
  /// A folder for the certificates that were checked; empty to keep none.
  fs::path certificates;
  /// The user's own proof or model of the one DIMACS file; empty to ask a solver.
  fs::path certificate;
  /// The statements that the files must prove; empty for none.
  fs::path challenge;
  /// Look for tactics that close the open goals.
  bool suggests = false;
  agent::Options agent;
  /// Provers that stay loaded between runs. If null, each run starts its own.
  WarmProvers* warm = nullptr;
  /// Whether a prover that cannot run leaves its files `unknown`, rather than ending the job.
  bool keep_going = false;
  move::Options move;
  /// For each query about a Move function.
  std::optional<process::Seconds> query_time;
  std::optional<std::uint64_t> solver_memory;
  /// When work on Move specs must end.
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

/// `options`, with what the settings say, and the defaults for whatever they leave out.
Options options_from(const settings::Settings& settings, Options options = {});

}  // namespace assay::verify
