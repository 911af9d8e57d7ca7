// What Move's subjects share, whether tests or specs judge them.
#pragma once

#include "lang/move/mutation/patch.h"
#include "mutate/move_tests.h"
#include "smt/z3.h"

namespace assay::mutate {

class MovePackage : public Subject {
 public:
  const fs::path& folder() const override { return program().root().folder; }
  std::span<const Unit> units() const override { return units_; }
  std::vector<Mutant> mutants_of(std::size_t unit) const override;
  std::string fault_of(const Mutant& mutant) const override { return patch_of(mutant).fault(); }
  fs::path copy_into(const fs::path& scratch) const override;
  Digest digest() const override;

 protected:
  /// The program must outlive this.
  MovePackage(const move::Program& program, const MoveOptions& move_options, const Options& options,
              Workers& workers);

  const move::Program& program() const { return graph_.program(); }
  const move::CallGraph& graph() const { return graph_; }
  const MoveOptions& move_options() const { return move_options_; }
  const Options& options() const { return options_; }
  Workers& workers() const { return workers_; }
  const move::Function& function_of(const Mutant& mutant) const { return *functions_[mutant.unit]; }
  move::Patch patch_of(const Mutant& mutant) const {
    return {graph_, function_of(mutant), mutant.span, mutant.replacement};
  }
  /// Started on first need. Throws if there is none.
  smt::Z3& solver();
  /// For each query that compares a mutant with its original.
  process::Seconds comparing_time() const;
  /// Looks for a killing test for each mutant that was missed, or a proof that there is none.
  Remarks hunt(const move::Suite& suite, std::span<Mutant> mutants);

 private:
  const MoveOptions& move_options_;
  const Options& options_;
  Workers& workers_;
  move::CallGraph graph_;
  /// One for each unit.
  std::vector<const move::Function*> functions_;
  std::vector<Unit> units_;
  Lazy<std::unique_ptr<smt::Z3>> solver_;
};

std::vector<move::Package> load_move_package(const fs::path& folder, const MoveOptions& options);

}  // namespace assay::mutate
