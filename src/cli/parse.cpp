#include "cli/parse.h"

#include <fmt/format.h>

#include <iostream>

#include "base/text.h"
#include "cli/audit.h"
#include "cli/call.h"
#include "cli/language_flags.h"
#include "cli/mine_flags.h"
#include "cli/mutation_flags.h"
#include "cli/port.h"
#include "cli/results.h"
#include "cli/serve.h"
#include "cli/shards.h"
#include "cli/tunnel.h"
#include "cli/verify_flags.h"
#include "mcp/mcp.h"

namespace assay::cli {
namespace {

/// `p check` has long flags with one dash, and gives `--max-steps` two words. CLI11 takes the
/// words last first.
std::vector<std::string> words_for_parser(std::span<const std::string> given) {
  // With an optional value, CLI11 would take the path for it.
  constexpr std::string_view default_slurm = "--slurm=4";
  const std::map<std::string_view, std::string_view> spellings{{"-tc", "--testcase"},
                                                               {"-ms", "--max-steps"},
                                                               {"-sp", "--sch-probabilistic"},
                                                               {"-t", "--timeout"},
                                                               {"--slurm", default_slurm}};
  std::vector<std::string> words;
  for (const std::string_view word : given) {
    if (words.size() > 1 && words[words.size() - 2] == "--max-steps" && parse_integer(word)) {
      words.back() += fmt::format(",{}", word);
    } else if (!words.empty() && words.back() == default_slurm && parse_integer(word)) {
      words.back() = fmt::format("--slurm={}", word);
    } else {
      words.emplace_back(spellings.contains(word) ? spellings.at(word) : word);
    }
  }
  std::ranges::reverse(words);
  return words;
}

}  // namespace

int parse_and_run(const std::vector<std::string>& words, bool throws_usage) {
  if (!words.empty() && words.front() == "tunnel") {
    return parse_and_run_tunnel(std::span(words).subspan(1), throws_usage);
  }
  CLI::App app("assay says how much a green check is worth.", "assay");
  app.set_version_flag("--version", fmt::format("assay {}", assay_version()));
  app.require_subcommand(0, 1);
  app.failure_message(usage_failure);
  Arguments arguments;

  CLI::App* audit =
      app.add_subcommand("audit", "Find the evidence under PATH, and check all of it");
  const auto run_audit = add_audit_flags(*audit, arguments);
  add_job_flags(*audit, arguments);
  add_proof_flags(*audit, arguments);
  add_move_flags(*audit, arguments);
  add_min_score(*audit, arguments);
  add_search_flags(*audit, arguments);

  CLI::App* verify =
      app.add_subcommand("verify", "Is this proof really proved, and on what does it rest?");
  add_verify_flags(*verify, arguments);

  CLI::App* test =
      app.add_subcommand("test", "Do this Move package's tests, or this P project's, pass?");
  test->add_option("PATH", arguments.positional,
                   "A package, a project, a .p file, or a folder of them (default: .)");
  test->add_flag("--coverage", arguments.coverage, "Show which lines the tests run");
  test->add_option("--lcov", arguments.lcov, "Write line coverage to this file")->type_name("FILE");

  add_package_flags(*test, arguments);
  add_model_flags(*test, arguments);

  CLI::App* mutate = app.add_subcommand(
      "mutate", "Would these Move tests, P monitors or theorems notice a fault?");
  add_mutate_flags(*mutate, arguments);

  CLI::App* mine =
      app.add_subcommand("mine", "Which invariants does this P model keep, and which matter?");
  add_mine_flags(*mine, arguments);

  for (CLI::App* job : {verify, test, mutate, mine}) {
    add_shard_flags(*job, arguments);
  }

  CLI::App* port =
      app.add_subcommand("port", "Where does this Rust port depart from its C original?");
  const auto run_port = add_port_verbs(*port);

  app.add_subcommand("tunnel", "Is the assembled system consistent with itself?");

  CLI::App* report = app.add_subcommand(
      "report", "Show, convert or merge saved results, or show the provers' history");
  add_report_flags(*report, arguments);
  report->add_flag("--provers", arguments.shows_provers,
                   "Show each prover's success, time and memory");

  CLI::App* serve =
      app.add_subcommand("serve", "Check proofs over REST, and on a web page")->alias("server");
  const auto run_serve = add_serve_flags(*serve);

  CLI::App* mcp = app.add_subcommand("mcp", "Offer the jobs to a coding agent, within this folder");

  CLI::App* call =
      app.add_subcommand("call", "Run a job whose arguments are JSON on standard input");
  const auto run_call = add_call_flags(*call);

  CLI::App* init = app.add_subcommand("init", "Write a commented assay.toml");
  const auto run_init = add_init_flags(*init);

  CLI::App* doctor =
      app.add_subcommand("doctor", "Show what is installed, and how to get the rest");
  add_output_flags(*doctor, arguments);
  doctor->add_flag("--pin", arguments.pins_provers,
                   "Record the provers' hashes; one that changes then gives trust 1");

  try {
    app.parse(words_for_parser(words));
  } catch (const CLI::ParseError& error) {
    return usage_status(app, error, throws_usage);
  }
  for (const auto& [command, run] : {std::pair(verify, &run_verify),
                                     {test, run_test},
                                     {mutate, run_mutate},
                                     {mine, run_mine},
                                     {report, run_report},
                                     {doctor, run_doctor}}) {
    if (*command) {
      require_places_for_files(arguments);
      settle_shard_flags(*command, arguments);
      return arguments.sharding.on_slurm ? run_on_slurm(arguments, words) : run(arguments);
    }
  }
  for (const auto& [command, run] : {std::pair(audit, run_audit),
                                     {port, run_port},
                                     {serve, run_serve},
                                     {call, run_call},
                                     {init, run_init}}) {
    if (*command) {
      return run();
    }
  }
  if (*mcp) {
    mcp::serve(assay_version());
    return status_passed;
  }
  std::cerr << app.help();
  return status_could_not_run;
}

}  // namespace assay::cli
