#include <fcntl.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <iostream>

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "report/terminal.h"

namespace assay::cli {
namespace {

template <typename Value>
void add_choice(CLI::App& app, const std::string& flag, std::optional<Value>& target,
                const std::map<std::string, Value>& names, const std::string& help) {
  app.add_option_function<std::string>(
         flag, [&](const std::string& name) { target = names.at(name); }, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case));
}

/// CLI11's own range lets NaN through, and takes an empty value for none.
template <typename Number>
void add_number(CLI::App& app, const std::string& flag, const std::string& unit,
                std::optional<Number>& target, Number least, Number most, const std::string& help) {
  const auto take = [=, &target](const std::string& text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto [stop, fault] = std::from_chars(text.data(), end, value);
    const bool in_range = value >= least && value <= most;
    if (fault != std::errc{} || stop != end || !in_range) {
      throw CLI::ValidationError(
          flag, fmt::format("expected a number from {} to {}, not `{}`", least, most, text));
    }
    target = value;
  };
  app.add_option_function<std::string>(flag, take, help)->type_name(unit);
}

void add_output_flags(CLI::App& app, Arguments& arguments) {
  app.add_flag("--json", arguments.json, "Print one JSON document");
  add_choice(app, "--fail-on", arguments.flags.fail_on, settings::fail_on_names(),
             "The level of finding that gives status 1 (default: error)");
  add_choice(app, "--sandbox", arguments.flags.sandbox, settings::sandbox_names(),
             "How provers are confined (default: auto)");
  app.add_flag_callback(
      "--no-sandbox", [&] { arguments.flags.sandbox = process::SandboxKind::None; },
      "Run provers unconfined; only for files that you trust");
}

void add_job_flags(CLI::App& app, Arguments& arguments) {
  settings::Settings& flags = arguments.flags;
  add_output_flags(app, arguments);
  add_number(app, "-j,--jobs", "N", flags.jobs, 1U, settings::most_jobs,
             "Provers to run at once (default: one for each core)");
  add_number<std::uint64_t>(app, "--seed", "N", flags.seed, 0, UINT64_MAX,
                            "Seed for random choices (default: 0)");
  add_number(app, "--timeout", "SECONDS", flags.timeout, settings::least_seconds,
             settings::most_seconds, "Time limit for each file (default: 300)");
  add_number<std::uint64_t>(app, "--memory", "MIB", flags.memory, 1, settings::most_mebibytes,
                            "Memory limit for each prover (default: 4096)");
  app.add_flag("--no-cache", arguments.no_cache, "Neither use nor store results");
  add_number(app, "--min-trust", "N", flags.min_trust, 1, settings::highest_trust,
             "Fail a proof with less trust than this, 1 to 5");
}

int run(int count, char** words) {
  CLI::App app("assay says how much a green check is worth.", "assay");
  app.set_version_flag("--version", "assay " ASSAY_VERSION);
  app.require_subcommand(0, 1);
  // A shell pattern can put any file's name among the arguments.
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return "assay: " + report::printable(error.what()) + "\nRun with --help for the usage.\n";
  });
  Arguments arguments;

  CLI::App* audit =
      app.add_subcommand("audit", "Find the evidence under PATH, and check all of it");
  audit->add_option("PATH", arguments.paths, "A folder (default: this one)")->expected(0, 1);
  add_job_flags(*audit, arguments);

  CLI::App* verify =
      app.add_subcommand("verify", "Is this proof really proved, and on what does it rest?");
  verify->add_option("PATH", arguments.paths,
                     "Files, folders, or - for standard input (default: .)");
  verify
      ->add_option("-p,--prover", arguments.prover, "A language or tool, such as coq, lean or cvc5")
      ->type_name("NAME");
  verify
      ->add_option_function<std::string>(
          "--expect", [&](const std::string& answer) { arguments.expect_sat = answer == "sat"; },
          "The answer that proves an SMT-LIB or DIMACS query (default: unsat)")
      ->transform(CLI::IsMember({"unsat", "sat"}, CLI::ignore_case));
  add_job_flags(*verify, arguments);

  CLI::App* doctor =
      app.add_subcommand("doctor", "Show what is installed, and how to get the rest");
  add_output_flags(*doctor, arguments);

  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? status_passed : status_could_not_run;
  }
  if (*audit) {
    return run_audit(arguments);
  }
  if (*verify) {
    return run_verify(arguments);
  }
  if (*doctor) {
    return run_doctor(arguments);
  }
  std::cerr << app.help();
  return status_could_not_run;
}

/// A closed standard stream would otherwise be taken by the first file or pipe that is opened.
void fill_closed_streams() {
  for (int stream = 0; stream <= 2; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", O_RDONLY);
    }
  }
}

}  // namespace
}  // namespace assay::cli

int main(int count, char** words) {
  using namespace assay;
  cli::fill_closed_streams();
  std::ios::sync_with_stdio(false);
  catch_interrupts();
  try {
    return cli::run(count, words);
  } catch (const Interrupted& interrupt) {
    std::cerr << "assay: interrupted\n";
    return 128 + interrupt.signal;
  } catch (const std::exception& error) {
    std::cerr << "assay: ";
    for (const std::string_view line : split_lines(error.what())) {
      std::cerr << report::printable(line) << '\n';
    }
    return cli::status_could_not_run;
  }
}
