#include "mutate/move_tests.h"

#include <algorithm>
#include <set>

#include "base/lazy.h"
#include "base/text.h"
#include "lang/move/mutation/baseline.h"
#include "lang/move/mutation/digests.h"
#include "lang/move/mutation/operators.h"
#include "lang/move/mutation/toolchain.h"

#include "mutate/move_package.h"
#include "process/tool.h"
#include "report/refusal.h"

namespace assay::mutate {
namespace {

using move::Function;
using move::TestVerdict;

/// Together they are about what a toolchain's gas allows a test, and end an endless loop in a tenth
/// of a second.
constexpr std::uint64_t times_baseline = 20;
constexpr std::uint64_t default_spare_steps = 30'000'000;
/// Every test gets this much first, since another may kill the mutant outright.
constexpr std::uint64_t first_spare_steps = 100'000;

bool is_limit(const move::Outcome& outcome) {
  return outcome.failure && (outcome.failure->status == move::Status::OutOfGas ||
                             outcome.failure->status == move::Status::MemoryLimitExceeded);
}

class MoveTests : public MovePackage {
 public:
  MoveTests(std::unique_ptr<move::Suite> suite, const MoveOptions& move_options,
            const Options& options, Workers& workers)
      : MovePackage(suite->program(), move_options, options, workers), suite_(std::move(suite)) {}

  bool has_tests() const { return !suite_->tests().empty(); }

  std::vector<std::string> run_baseline(std::span<const Mutant> mutants) override {
    if (!has_tests()) {
      report::Finding why = no_tests(folder(), move_options().package);
      why.message = "there is no score: " + why.message;
      throw report::Refusal({why});
    }
    baseline_ = std::make_unique<move::Baseline>(*suite_, graph(), workers());
    std::set<std::size_t> failed;
    for (const Mutant& mutant : mutants) {
      std::ranges::copy(stopped_before(mutant, TestVerdict::Fail),
                        std::inserter(failed, failed.end()));
    }
    std::vector<report::Finding> failures;
    for (const std::size_t test : failed) {
      failures.push_back(baseline_->runs()[test].finding);
      failures.back().message.insert(0, "the baseline fails: ");
    }
    if (!failures.empty()) {
      throw report::Refusal(std::move(failures));
    }
    std::vector<std::string> names;
    std::ranges::transform(baseline_->passing(), std::back_inserter(names),
                           [&](std::size_t test) { return name_of_test(test); });
    return names;
  }

  bool is_covered(const Mutant& mutant) const override {
    return !baseline_->covering(function_of(mutant), mutant.expression).empty();
  }

  Judge make_judge(Memo& memo) override {
    auto machine = std::make_shared<move::Machine>(suite_->program(), suite_->machine_options());
    const std::span<const Digest> digests = digests_.get([&] {
      return memo.is_on() ? digests_of_tests(*suite_, *baseline_, workers())
                          : std::vector<Digest>();
    });
    return [this, machine, digests, &memo](const Mutant& mutant) {
      return judge(mutant, *machine, digests, memo);
    };
  }

  Remarks conclude(std::span<Mutant> mutants) override {
    return options().explains ? hunt(*suite_, mutants) : Remarks();
  }

  Testimony read(std::string_view output) const override {
    move::Transcript said = move::read_transcript(output);
    Testimony testimony{said.has_passed, said.has_no_tests};
    if (!said.failed.empty()) {
      testimony.judgement = {Status::Killed, std::move(said.failed)};
    } else if (!said.out_of_gas.empty()) {
      testimony.judgement = {Status::Killed, std::move(said.out_of_gas),
                             "it reached the toolchain's gas limit"};
    }
    return testimony;
  }

 private:
  std::string name_of_test(std::size_t test) const {
    return full_name(*suite_->tests()[test].function);
  }

  std::vector<std::size_t> stopped_before(const Mutant& mutant, TestVerdict verdict) const {
    std::vector<std::size_t> tests;
    std::ranges::copy_if(
        baseline_->stopped_before(function_of(mutant)), std::back_inserter(tests),
        [&](std::size_t test) { return baseline_->runs()[test].verdict == verdict; });
    return tests;
  }

  std::uint64_t spare_steps() const {
    return move_options().spare_steps.value_or(default_spare_steps);
  }

  Judgement judge(const Mutant& mutant, move::Machine& machine, std::span<const Digest> digests,
                  Memo& memo) const {
    const Function& function = function_of(mutant);
    const move::Patch patch = patch_of(mutant);
    if (std::string fault = patch.fault(); !fault.empty()) {
      return {Status::Invalid, {}, std::move(fault)};
    }
    const bool is_local = mutant.expression && !patch.retypes_beyond(mutant.expression);
    const std::vector<std::size_t> covering =
        baseline_->covering(function, is_local ? mutant.expression : function.body);
    const auto run = [&] {
      return run_tests(patch, options().exhaustive ? baseline_->passing() : covering, machine);
    };
    // An edit from elsewhere may call what no digest covers.
    const bool is_cached = memo.is_on() && mutant.expression && !covering.empty();
    Judgement judgement = is_cached ? memo.recall(key_of(mutant, covering, digests), run) : run();
    if (judgement.status != Status::Survived) {
      return judgement;
    }
    if (const auto stopped = stopped_before(mutant, TestVerdict::NotRun); !stopped.empty()) {
      return {.reason = "a test that may reach it cannot be run: " +
                        baseline_->runs()[stopped.front()].finding.message};
    }
    return {covering.empty() ? Status::Uncovered : Status::Survived};
  }

  std::string key_of(const Mutant& mutant, std::span<const std::size_t> tests,
                     std::span<const Digest> digests) const {
    const Function& function = function_of(mutant);
    std::string key =
        fmt::format("{} {} {} {} {} ", options().matrix, spare_steps(), full_name(function),
                    mutant.span.begin - function.body.begin, mutant.span.text().size());
    for (const std::size_t test : tests) {
      key += digests[test];
    }
    return key + ' ' + mutant.replacement;
  }

  Judgement run_tests(const move::Patch& patch, std::span<const std::size_t> tests,
                      move::Machine& machine) const {
    const move::Patch::Installed installed(patch, machine);
    Judgement judgement{Status::Survived};
    std::vector<std::size_t> queue(tests.begin(), tests.end());
    for (std::size_t turn = 0; turn < queue.size(); ++turn) {
      const std::size_t at = queue[turn];
      const move::UnitTest& test = suite_->tests()[at];
      const bool is_first_try = turn < tests.size();
      const std::uint64_t spare =
          is_first_try ? std::min(first_spare_steps, spare_steps()) : spare_steps();
      machine.limit_steps(std::min(suite_->machine_options().limits.steps,
                                   baseline_->runs()[at].steps * times_baseline + spare));
      const move::Outcome outcome = run_guarded(machine, test);
      if (is_first_try && is_limit(outcome)) {
        queue.push_back(at);
        continue;
      }
      // To the toolchain, running out of gas meets a bare `#[expected_failure]`.
      const bool is_excused = is_limit(outcome) && test.expected && !test.expected->status;
      const TestVerdict verdict = is_excused ? TestVerdict::Pass : move::judge(test, outcome);
      if (verdict == TestVerdict::NotRun && judgement.status == Status::Survived) {
        judgement = {.reason = finding_of(test, outcome).message};
      } else if (verdict == TestVerdict::Fail) {
        if (judgement.status != Status::Killed) {
          judgement = {Status::Killed, {}, is_limit(outcome) ? explain(test, outcome) : ""};
        }
        judgement.killers.push_back(name_of_test(at));
      }
      if (judgement.status == Status::Killed && !options().matrix && !options().exhaustive) {
        break;
      }
    }
    return judgement;
  }

  /// A mutant may be the first to call a function of a dependency that does not compile.
  static move::Outcome run_guarded(move::Machine& machine, const move::UnitTest& test) {
    try {
      return run_test(machine, test);
    } catch (const move::BadDependency& fault) {
      throw report::Refusal(fault.diagnostics);
    }
  }

  std::unique_ptr<move::Suite> suite_;
  std::unique_ptr<move::Baseline> baseline_;
  Lazy<std::vector<Digest>> digests_;
};

}  // namespace

void apply_move_presets(const MoveOptions& move_options, Options& options) {
  if (!move_options.mode.empty()) {
    options.selection.operators = move::operators_of_mode(move_options.mode);
  }
  Commands& commands = options.commands;
  if (commands.run == "aptos" || (commands.run.empty() && commands.confirms)) {
    if (!process::find_tool("aptos")) {
      throw Error("the `aptos` CLI is not on PATH; install it, or name another command with --run");
    }
    commands.run = aptos_command(options.against_specs ? "prove" : "test", move_options.package);
    for (const std::string& argument : move_options.prover_arguments) {
      commands.run += ' ' + shell_quoted(argument);
    }
    commands.build =
        commands.build.empty() ? aptos_command("compile", move_options.package) : commands.build;
  } else if (!commands.run.empty() && !commands.confirms && !move_options.package.filter.empty()) {
    throw Error("--filter does not reach a command of your own; put the filter in the command");
  } else if (commands.run.empty() && !commands.build.empty()) {
    throw Error("--build needs --run or --confirm");
  }
}

std::unique_ptr<Subject> open_move_package(const fs::path& folder, const MoveOptions& move_options,
                                           const Options& options, Workers& workers,
                                           bool needs_tests) {
  auto suite = std::make_unique<move::Suite>(load_move_package(folder, move_options),
                                             move_options.package, options.settings, workers);
  auto subject = std::make_unique<MoveTests>(std::move(suite), move_options, options, workers);
  return needs_tests && !subject->has_tests() ? nullptr : std::move(subject);
}

}  // namespace assay::mutate
