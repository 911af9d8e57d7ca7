#include "verify/move/move.h"

#include <algorithm>

#include "base/text.h"
#include "lang/move/mutation/digests.h"
#include "lang/move/package/manifest.h"
#include "lang/move/proof/prover.h"
#include "report/refusal.h"
#include "verify/context.h"

namespace assay::verify {

namespace {

using move::proof::Proof;

Claim claim_of(const move::Function& function, const Proof& proof) {
  constexpr std::array verdicts{Verdict::Proved, Verdict::Proved, Verdict::Vacuous,
                                Verdict::Refuted, Verdict::Unknown};
  Claim claim{
      .name = move::proof::short_name(function),
      .place = (proof.span && proof.verdict == Proof::Verdict::Refuted ? proof.span : function.name)
                   .place(),
      .verdict = verdicts.at(static_cast<std::size_t>(proof.verdict)),
      .reason = move::proof::reason_of(proof),
      .evidence = proof.evidence};
  for (const move::proof::Reliance& reliance : proof.reliances) {
    claim.assumptions.push_back(
        {reliance.name,
         reliance.is_standard ? Assumption::Kind::Standard : Assumption::Kind::Axiom,
         {{reliance.name, reliance.span.place()}},
         reliance.detail});
  }
  return claim;
}

class MoveProver : public Prover {
 public:
  explicit MoveProver(Context& context)
      : context_(context),
        options_(context.options()),
        solver_({options_.sandbox, options_.solver_memory, options_.deadline}),
        time_(options_.query_time.value_or(move::proof::default_query_time)) {}

  std::span<const Unit> plan(std::span<const fs::path> files) override {
    for (const fs::path& file : files) {
      Unit& unit = units_.emplace_back(Unit{.path = file, .digest = digest_file(file)});
      try {
        const auto& specified = programs_.emplace_back() =
            std::make_unique<move::proof::Specified>(load(file), options_.move, context_.workers());
        unit.project = specified->program().root().folder;
        unit.key = fmt::format(
            "{} {} {} {} {}", options_.move.filter, digest_of(specified->program().packages()),
            context_.fingerprint(solver_.tool().program),
            static_cast<int>(specified->program().model().dialect().version), time_.count());
      } catch (const report::Refusal& refusal) {
        if (!options_.keep_going) {
          throw;
        }
        programs_.resize(units_.size());
        unit.obstacle = {Verdict::Unknown, "cannot-run", refusal.what(),
                         refusal.findings().front().place};
      }
    }
    return units_;
  }

  std::optional<Checked> check(UnitId id) override {
    const std::unique_ptr<move::proof::Specified> specified = std::move(programs_[id.index]);
    const fs::path& path = units_[id.index].path;
    const move::proof::Prover prover(specified->library(), solver_, time_);
    std::vector<const move::Function*> functions = specified->functions();
    std::erase_if(functions, [&](const move::Function* one) {
      return (!move::is_manifest(path) && !is_in_file(*one, path)) ||
             !contains(move::proof::short_name(*one), options_.move.filter);
    });
    const auto proofs = prover.prove_all(functions, context_.workers());
    Checked checked{.tool = context_.version(solver_.tool()),
                    .cacheable = !solver_.is_out_of_time()};
    for (const move::Function* function : functions) {
      const std::string skipped = prover.reason_to_skip(*function);
      if (skipped.empty() && proofs.at(function).verdict != Proof::Verdict::Empty) {
        checked.claims.push_back(claim_of(*function, proofs.at(function)));
      } else if (!skipped.empty() && skipped != "intrinsic" &&
                 specified->library().has_own_specs(*function)) {
        checked.problems.push_back({Verdict::Proved, "not-verified",
                                    fmt::format("{} is not verified, because of `pragma {}`",
                                                move::proof::short_name(*function), skipped),
                                    function->name.place()});
      }
    }
    if (checked.claims.empty()) {
      checked.problems.push_back({Verdict::Vacuous,
                                  "no-claims",
                                  "vacuous: there are no specs to verify here",
                                  {},
                                  "write a `spec` with `ensures` or `aborts_if`"});
    }
    return checked;
  }

 private:
  /// A module's specs may have a file of their own.
  static bool is_in_file(const move::Function& function, const fs::path& file) {
    const auto is_there = [&](const Span& span) { return span.source->file() == file; };
    return is_there(function.name) || std::ranges::any_of(function.module->specs, is_there);
  }

  std::vector<move::Package> load(const fs::path& file) const {
    const auto home = find_upwards(file.parent_path(), [](const fs::path& folder) {
      return fs::exists(folder / move::manifest_name);
    });
    return home ? move::load_packages(*home, options_.move.load)
                : move::load_loose_files(file.parent_path(), {&file, 1}, options_.move.load);
  }

  Context& context_;
  const Options& options_;
  smt::Z3 solver_;
  process::Seconds time_;
  std::vector<Unit> units_;
  /// One for each unit, until it has been checked.
  std::vector<std::unique_ptr<move::proof::Specified>> programs_;
};

}  // namespace

std::unique_ptr<Prover> make_move_prover(Context& context) {
  return std::make_unique<MoveProver>(context);
}

}  // namespace assay::verify
