// move-mutation-test's report, and its three views.
#pragma once

#include <string>
#include <vector>

#include "mutate/mutant.h"
#include "report/terminal.h"

namespace assay::mutate {

struct Saved {
  struct Function {
    /// Relative to the package.
    std::string file;
    /// `module::function`
    std::string name;
    /// Unified diffs.
    std::vector<std::string> alive;
    std::vector<std::string> killed;
  };

  fs::path package;
  std::vector<Function> functions;
};

/// Invalid and unknown mutants are left out, and uncovered ones are alive.
std::string as_saved_report(std::span<const Mutant> mutants, const fs::path& package);

/// Also reads what `assay mutate --json` printed. Throws if it is neither.
Saved read_saved_report(const fs::path& file);

/// An empty list keeps all. Throws on a name that the report does not have.
void keep_named(Saved& saved, std::span<const std::string> modules,
                std::span<const std::string> functions);

void print_summary_view(const Saved& saved, report::Terminal& terminal);
/// Reads the sources again.
void print_coverage_view(const Saved& saved, report::Terminal& terminal);
void print_mutants_view(const Saved& saved, bool alive, bool killed, report::Terminal& terminal);

}  // namespace assay::mutate
