#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <iostream>

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "report/refusal.h"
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
             "Provers or tests to run at once (default: one for each core)");
  add_number<std::uint64_t>(app, "--seed", "N", flags.seed, 0, UINT64_MAX,
                            "Seed for random choices (default: 0)");
  add_number(app, "--timeout", "SECONDS", flags.timeout, settings::least_seconds,
             settings::most_seconds, "Time limit for each file or test (default: 300)");
  add_number<std::uint64_t>(app, "--memory", "MIB", flags.memory, 1, settings::most_mebibytes,
                            "Memory limit for each prover (default: 4096) or test (256)");
  app.add_flag("--no-cache", arguments.no_cache, "Neither use nor store results");
}

void add_proof_flags(CLI::App& app, Arguments& arguments) {
  add_number(app, "--min-trust", "N", arguments.flags.min_trust, 1, settings::highest_trust,
             "Fail a proof with less trust than this, 1 to 5");
}

/// A repeatable flag whose values are `NAME=VALUE`.
CLI::Option* add_pairs(CLI::App& app, const std::string& flag, const std::string& help,
                       const std::function<bool(const std::string&, std::string_view)>& take) {
  const auto take_all = [=](const std::vector<std::string>& pairs) {
    for (const std::string_view pair : pairs) {
      const std::size_t sign = pair.find('=');
      if (sign == std::string_view::npos ||
          !take(std::string(trim(pair.substr(0, sign))), trim(pair.substr(sign + 1)))) {
        throw CLI::ValidationError(flag,
                                   fmt::format("`{}` is not of the form that --help gives", pair));
      }
    }
  };
  return app.add_option_function<std::vector<std::string>>(flag, take_all, help)
      ->allow_extra_args(false);
}

void add_move_flags(CLI::App& app, Arguments& arguments) {
  test::MoveOptions& options = arguments.move;
  add_pairs(app, "--dep", "Use this folder for the Move dependency of this name",
            [&](const std::string& name, std::string_view folder) {
              options.load.dependencies[name] = absolute_path(folder.empty() ? "." : folder);
              return !name.empty() && !folder.empty();
            })
      ->type_name("NAME=FOLDER");
  add_pairs(app, "--named-addresses", "Values for named addresses",
            [&](const std::string& name, std::string_view written) {
              const auto address = move::parse_address(written);
              options.load.addresses[name] = address.value_or(move::Integer{});
              return !name.empty() && address.has_value();
            })
      ->delimiter(',')
      ->type_name("a=0x1,b=0x2");
  app.add_flag("--fetch", arguments.fetch, "Download git dependencies afresh");
  app.add_option("-f,--filter", options.filter, "Run only the tests whose module::name holds this")
      ->type_name("TEXT");
  add_number<std::uint64_t>(app, "--max-steps", "N", options.max_steps, 1, INT64_MAX,
                            "Step limit for each test (default: 200000000)");
  static const std::map<std::string, move::Version> versions{
      {"1", move::Version::V1},     {"2", move::Version::Latest}, {"2.0", move::Version::V2_0},
      {"2.1", move::Version::V2_1}, {"2.2", move::Version::V2_2}, {"2.3", move::Version::V2_3}};
  add_choice(app, "--language-version", options.version, versions, "Of Move (default: 2.3)");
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
  add_proof_flags(*audit, arguments);
  add_move_flags(*audit, arguments);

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
  add_proof_flags(*verify, arguments);

  CLI::App* test = app.add_subcommand("test", "Do this Move package's tests pass?");
  test->add_option("PATH,--package-dir", arguments.paths,
                   "A package, or a folder of them (default: .)")
      ->expected(0, 1);
  test->add_flag("--coverage", arguments.coverage, "Show which lines the tests run");
  test->add_option("--lcov", arguments.lcov, "Write line coverage to this file")->type_name("FILE");
  test->add_flag(
          "--dev,--skip-fetch-latest-git-deps,--ignore-compile-warnings,--skip-attribute-checks")
      ->description("As for `aptos move test`; assay always behaves so");
  add_job_flags(*test, arguments);
  add_move_flags(*test, arguments);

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
  if (*test) {
    return run_test(arguments);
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
  } catch (const report::Refusal& refusal) {
    report::Terminal terminal(std::cerr, report::wants_colour(STDERR_FILENO),
                              {fs::current_path(), {}});
    for (const report::Finding& finding : refusal.findings()) {
      terminal.finding(finding);
      terminal.line();
    }
    terminal.line(
        fmt::format("assay: stopped by {}", count_of(refusal.findings().size(), "error")));
    return cli::status_could_not_run;
  } catch (const std::exception& error) {
    std::cerr << "assay: ";
    for (const std::string_view line : split_lines(error.what())) {
      std::cerr << report::printable(line) << '\n';
    }
    return cli::status_could_not_run;
  }
}
