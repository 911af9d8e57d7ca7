#include "mutate/command_judge.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/error.h"
#include "base/text.h"
#include "mutate/command_runs.h"
#include "process/sandbox.h"
#include "process/scratch.h"

namespace assay::mutate {
namespace {

using process::Seconds;

/// From here on, a shell's status says that a program could not start, or met a signal.
constexpr int first_shell_status = 126;

}  // namespace

CommandJudge::CommandJudge(const Subject& subject, const Options& options, Memo& memo)
    : subject_(subject),
      commands_(options.commands),
      memo_(memo),
      limits_(baseline_limits(options.settings)) {
  const process::Scratch scratch;
  const fs::path copy = subject.copy_into(scratch.path());
  const Seconds building =
      commands_.build.empty() ? Seconds() : require_pass(commands_.build, copy).elapsed;
  const process::Outcome tested = require_pass(commands_.run, copy);
  const Testimony testimony = subject.read(tested.out + tested.err);
  if (testimony.has_no_tests || testimony.judgement.status == Status::Killed) {
    throw Error("on the unchanged code, `{}` {}:\n{}", commands_.run,
                testimony.has_no_tests ? "runs no tests" : "reports a failed test",
                tail_of(tested, 20));
  }
  testifies_ = testimony.has_passed;
  limits_.time = patience_after(std::max(building, tested.elapsed), options.settings);
  key_ = digest_parts({subject.digest(), commands_.run, commands_.build,
                       std::to_string(commands_.kill_status), fs::current_path().native(),
                       fingerprints_in(commands_.run + ' ' + commands_.build, memo)});
}

/// The command is the user's own, so it runs unconfined, from where they stand.
process::Outcome CommandJudge::execute(const std::string& command, const fs::path& copy) const {
  std::string script = command;
  for (const char* quoted : {"'{}'", "\"{}\""}) {
    boost::replace_all(script, quoted, "{}");
  }
  boost::replace_all(script, "{}", shell_quoted(copy.native()));
  auto environment = whole_environment();
  environment["NO_COLOR"] = "1";
  return process::Sandbox(process::SandboxKind::None)
      .run({.program = "/bin/sh",
            .arguments = {"-c", fmt::format("cd {} || exit 126\n{}",
                                            shell_quoted(fs::current_path().native()), script)},
            .environment = std::move(environment),
            .folder = copy,
            .limits = limits_});
}

process::Outcome CommandJudge::require_pass(const std::string& command,
                                            const fs::path& copy) const {
  process::Outcome outcome = execute(command, copy);
  if (!outcome.succeeded()) {
    throw Error("the baseline fails: on the unchanged code, `{}` {}\n{}", command,
                describe(outcome, limits_), tail_of(outcome, 20));
  }
  return outcome;
}

Judgement CommandJudge::interpret(const process::Outcome& outcome) const {
  const Testimony testimony = subject_.read(outcome.out + outcome.err);
  if (testimony.judgement.status == Status::Killed) {
    return testimony.judgement;
  }
  if (outcome.succeeded() && (testimony.has_passed || !testifies_)) {
    return {Status::Survived};
  }
  if (outcome.exited() && outcome.code == commands_.kill_status && !testifies_) {
    return {Status::Killed, {commands_.run}};
  }
  return {.reason = fmt::format("the test command {}, and named no test that failed: {}",
                                describe(outcome, limits_), tail_of(outcome, 1))};
}

Judgement CommandJudge::judge(const Mutant& mutant) const {
  // A fresh copy, so that nothing built from one mutant is taken for another's.
  const process::Scratch scratch;
  const fs::path copy = subject_.copy_into(scratch.path());
  write_file(copy / fs::path(mutant.span.source->file()).lexically_relative(subject_.folder()),
             mutant.mutated_file());
  if (commands_.build.empty()) {
    if (std::string fault = subject_.fault_of(mutant); !fault.empty()) {
      return {Status::Invalid, {}, std::move(fault)};
    }
  } else if (const process::Outcome built = execute(commands_.build, copy); !built.succeeded()) {
    // A build can fail for other reasons than the mutant, so some compiler must name an error.
    const bool is_rejected = built.exited() && built.code < first_shell_status &&
                             (contains('\n' + built.out + '\n' + built.err, "\nerror") ||
                              !subject_.fault_of(mutant).empty());
    return {is_rejected ? Status::Invalid : Status::Unknown,
            {},
            fmt::format("the build command {}: {}", describe(built, limits_), tail_of(built, 5))};
  }
  return interpret(execute(commands_.run, copy));
}

Judge CommandJudge::make_judge() const {
  return [this](const Mutant& mutant) {
    const std::string key = fmt::format("{} {} {} {} {}", key_, mutant.span.source->file(),
                                        mutant.span.begin, mutant.span.end, mutant.replacement);
    return memo_.recall(key, [&] { return judge(mutant); });
  };
}

}  // namespace assay::mutate
