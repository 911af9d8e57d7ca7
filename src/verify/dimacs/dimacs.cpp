#include "verify/dimacs/dimacs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"
#include "process/scratch.h"
#include "verify/dimacs/cnf.h"

namespace assay::verify {
namespace dimacs {
namespace {

constexpr int exit_satisfiable = 10;
constexpr int exit_unsatisfiable = 20;
constexpr std::size_t max_shown_variables = 200;
/// A sign, ten digits, a space and a share of the line's start.
constexpr std::uint64_t model_bytes_per_variable = 13;

/// Indexed by variable. Those that the solver leaves out are false.
using Model = std::vector<bool>;

/// Both tools print the literals as plain numbers, among words that are not numbers.
Model parse_model(std::string_view text, std::int64_t variables) {
  Model model(static_cast<std::size_t>(variables) + 1);
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of(" \n"), text.size());
    const long long literal = parse_integer(text.substr(0, size)).value_or(0);
    if (literal > 0 && literal <= variables) {
      model[static_cast<std::size_t>(literal)] = true;
    }
    text.remove_prefix(std::min(size + 1, text.size()));
  }
  return model;
}

bool satisfies(const Model& model, const fs::path& file) {
  bool all_hold = true;
  const auto holds = [&](int literal) {
    return model.at(static_cast<std::size_t>(std::abs(literal))) == (literal > 0);
  };
  const Summary summary = read_cnf(file, [&](std::span<const int> clause) {
    all_hold = all_hold && std::ranges::any_of(clause, holds);
  });
  return all_hold && !summary.fault;
}

std::string show(const Model& model) {
  std::string text = "v";
  for (std::size_t i = 1; i < std::min(model.size(), max_shown_variables + 1); ++i) {
    text += fmt::format(" {}{}", model[i] ? "" : "-", i);
  }
  return text + (model.size() > max_shown_variables + 1 ? " ..." : " 0");
}

class DimacsProver final : public Prover {
 public:
  explicit DimacsProver(Context& context)
      : context_(context), wants_model_(context.options().expect == Expectation::Sat) {}

  std::span<const Unit> plan(std::span<const fs::path> files) override {
    tool_ = context_.require_tool({"cadical", "minisat"});
    units_ = plan_alone(files, context_.fingerprint(tool_.program));
    return units_;
  }

  std::optional<Checked> check(UnitId id) override {
    const Unit& unit = units_[id.index];
    const Summary summary = read_cnf(unit.path, [](std::span<const int>) {});
    Checked checked;
    if (summary.fault) {
      checked = failure(*summary.fault);
    } else if (summary.clauses > 0) {
      checked = solve(unit.path, summary);
    }
    // The file may be too large for `read_unit`, so it was read in place, more than once.
    if (digest_file(unit.path) != unit.digest) {
      throw Error("{} changed while it was being checked", unit.path.string());
    }
    checked.tool = context_.version(tool_);
    return checked;
  }

 private:
  Checked solve(const fs::path& file, const Summary& summary) {
    const process::Scratch scratch;
    const bool minisat = tool_.name == "minisat";
    // The header is checked already; `-f` has CaDiCaL accept any spacing in it.
    using Arguments = std::vector<std::string>;
    process::Command command = context_.command(
        tool_, minisat ? Arguments{"-verb=0", file, "model"} : Arguments{"-q", "-f"},
        scratch.path());
    // By name, CaDiCaL would unpack a file whose name suggests it.
    command.input = file;
    command.readable.push_back(file);
    command.limits.output +=
        model_bytes_per_variable * static_cast<std::uint64_t>(summary.variables);
    const process::Outcome outcome = context_.sandbox().run(command);
    const std::string report = minisat ? minisat_report(scratch) : outcome.out;
    const auto says = [&](int code, std::string_view by_minisat, std::string_view by_cadical) {
      return outcome.exited() && outcome.code == code &&
             report.starts_with(minisat ? by_minisat : by_cadical);
    };
    if (says(exit_unsatisfiable, "UNSAT\n", "s UNSATISFIABLE\n")) {
      return judge(summary, std::nullopt);
    }
    if (says(exit_satisfiable, "SAT\n", "s SATISFIABLE\n")) {
      const Model model = parse_model(report, summary.variables);
      if (!satisfies(model, file)) {
        throw Error("{} gave a model that does not satisfy the clauses", tool_.name);
      }
      return judge(summary, model);
    }
    for (const std::string& stream : {outcome.out, outcome.err}) {
      if (outcome.exited() && contains(lower_case(stream), "parse error")) {
        return failure(prover_error(
            fmt::format("{} cannot read this layout: {}", tool_.name, split_lines(stream).back()),
            summary.header));
      }
    }
    return failure(no_answer(tool_.name, outcome, command.limits));
  }

  static std::string minisat_report(const process::Scratch& scratch) {
    const fs::path file = scratch.path() / "model";
    return fs::is_regular_file(fs::symlink_status(file)) ? read_file(file) : "";
  }

  Checked judge(const Summary& summary, const std::optional<Model>& model) const {
    Claim claim{.name = wants_model_ ? "satisfiable" : "unsatisfiable",
                .place = summary.header,
                .verdict = Verdict::Proved};
    if (model) {
      claim.evidence = show(*model);
    }
    if (model.has_value() != wants_model_) {
      claim.verdict = Verdict::Refuted;
      claim.reason =
          model ? "an assignment satisfies every clause" : "no assignment satisfies every clause";
    }
    return {.claims = {claim}};
  }

  Context& context_;
  bool wants_model_;
  process::Tool tool_;
  std::vector<Unit> units_;
};

}  // namespace
}  // namespace dimacs

std::unique_ptr<Prover> make_dimacs_prover(Context& context) {
  return std::make_unique<dimacs::DimacsProver>(context);
}

}  // namespace assay::verify
