// A project's functions as a subject for `mutate`, with one mutant each: the function stubbed out.
#pragma once

#include <deque>

#include "lang/source/project.h"
#include "lang/source/stubs.h"
#include "mutate/subject.h"
#include "tunnel/ablation/rig.h"

namespace assay::tunnel {

class AblationSubject : public mutate::Subject {
 public:
  /// Records the baseline in `result`, whose `alpha` and `margin` must be set.
  AblationSubject(source::Project project, const Options& options, const AblationOptions& ablation,
                  Workers& workers, Ablation& result);

  const fs::path& folder() const override { return project_.root; }
  std::span<const mutate::Unit> units() const override { return units_; }
  std::vector<mutate::Mutant> mutants_of(std::size_t unit) const override;
  std::vector<std::string> run_baseline(std::span<const mutate::Mutant> mutants) override;
  bool is_covered(const mutate::Mutant&) const override { return true; }
  /// A judgement's killers are the runs without the function: "pass" or "fail" for each.
  mutate::Judge make_judge(mutate::Memo& memo) override;

  std::string fault_of(const mutate::Mutant&) const override { return {}; }
  fs::path copy_into(const fs::path& scratch) const override;
  Digest digest() const override { return rig_.tree().digest(); }
  mutate::Testimony read(std::string_view) const override { return {}; }

 private:
  struct Target {
    source::Language language;
    const source::Function* function;
  };

  mutate::Judgement judge(std::size_t unit);
  mutate::Judgement judge_reached(std::size_t unit);
  process::Outcome run(std::size_t unit, source::Stub stub, unsigned trial);
  std::string body_of(std::size_t unit, source::Stub stub) const;

  source::Project project_;
  const Options& options_;
  const AblationOptions& ablation_;
  Workers& workers_;
  Ablation& result_;
  Rig rig_;
  std::deque<Source> sources_;
  std::vector<mutate::Unit> units_;
  std::vector<Target> targets_;
};

}  // namespace assay::tunnel
