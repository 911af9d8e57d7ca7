// What a language supplies: its mutants, and a way to judge one.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/digest.h"
#include "mutate/memo.h"
#include "mutate/mutant.h"
#include "report/finding.h"

namespace assay::mutate {

/// A function that may be mutated.
struct Unit {
  /// `module::function`
  std::string name;
  Span body;
  /// Its author has asked for no mutants.
  bool is_skipped = false;
};

/// For one thread.
using Judge = std::function<Judgement(const Mutant&)>;

/// What a test command's output says, where the language knows how to read it.
struct Testimony {
  bool has_passed = false;
  bool has_no_tests = false;
  /// Its status is `Killed` if some test is named as having failed.
  Judgement judgement;
};

struct Remarks {
  std::vector<report::Finding> findings;
  /// Adds tests to the subject, for `patch -p1` in its folder.
  std::string diff;
};

class Subject {
 public:
  Subject() = default;
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  virtual ~Subject() = default;

  virtual const fs::path& folder() const = 0;
  virtual std::span<const Unit> units() const = 0;
  /// Where two give the same text, the earlier is kept. Safe to call from several threads.
  virtual std::vector<Mutant> mutants_of(std::size_t unit) const = 0;

  /// Runs the checks on the unchanged code, and gives the names of those that will judge.
  /// Throws `Refusal` if there are none, or one fails that bears on these mutants.
  virtual std::vector<std::string> run_baseline(std::span<const Mutant> mutants) = 0;
  // These two follow the baseline.
  virtual bool is_covered(const Mutant& mutant) const = 0;
  /// Null for a subject that judges its mutants together.
  virtual Judge make_judge(Memo& memo) = 0;
  /// False for a subject that judges them one by one.
  virtual bool judge_together(std::span<Mutant* const> /*mutants*/, Memo& /*memo*/) {
    return false;
  }
  /// Follows the judging. It may look further into the mutants that were missed.
  virtual Remarks conclude(std::span<Mutant> /*mutants*/) { return {}; }

  // The rest is for judging by a command.

  /// Why the mutant does not compile; empty if it does.
  virtual std::string fault_of(const Mutant& mutant) const = 0;
  /// Makes a self-contained copy somewhere in `scratch`, and gives the counterpart of `folder`.
  /// Empty for a language that no command can judge.
  virtual fs::path copy_into(const fs::path& /*scratch*/) const { return {}; }
  /// Of all that is copied.
  virtual Digest digest() const = 0;
  virtual Testimony read(std::string_view output) const = 0;
};

}  // namespace assay::mutate
