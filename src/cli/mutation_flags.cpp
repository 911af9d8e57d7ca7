#include "cli/mutation_flags.h"

#include "base/text.h"
#include "cli/language_flags.h"

namespace assay::cli {
namespace {

/// A list of names, which move-mutator's users part with `,`, `;` or `-`.
CLI::Option* add_names(CLI::App& app, const std::string& flag, std::vector<std::string>& target,
                       const std::string& help) {
  const auto take = [flag, &target](const std::vector<std::string>& lists) {
    for (const std::string& list : lists) {
      const std::vector<std::string_view> names = split(list, ",;- ");
      if (names.empty()) {
        throw CLI::ValidationError(flag, "expected names, or `all`");
      }
      target.insert(target.end(), names.begin(), list == "all" ? names.begin() : names.end());
    }
  };
  return app.add_option_function<std::vector<std::string>>(flag, take, help)
      ->allow_extra_args(false)
      ->type_name("a,b");
}

void add_selection_flags(CLI::App& app, Arguments& arguments) {
  mutate::Selection& selection = arguments.mutation.selection;
  CLI::Option* generated = app.add_option("--use-generated-mutants", arguments.generated_mutants,
                                          "Judge the mutants written to this folder")
                               ->type_name("FOLDER");
  add_names(app, "--mutate-modules", selection.modules, "Only these modules")->excludes(generated);
  add_names(app, "--mutate-functions", selection.functions, "Only these functions")
      ->excludes(generated);
  CLI::Option* operators =
      add_names(app, "--operators", selection.operators, "Only these operators")
          ->excludes(generated);
  app.add_option(
         "--mode", arguments.move_mutation.mode,
         "A set of move-mutator's operators: light, medium, medium-only, heavy or heavy-only")
      ->excludes(generated, operators);
  add_number(app, "--downsampling-ratio-percentage", "PERCENT", selection.percent_dropped, 0U, 100U,
             "Drop this share of the mutants, as --seed chooses");
  app.add_option_function<std::string>(
         "--since", [&](const std::string& revision) { selection.since = revision; },
         "Only lines changed since the branch left this revision")
      ->type_name("GIT_REF");
  app.add_option("--move-sources", arguments.move_sources, "Files to mutate, instead of a package")
      ->type_name("FILE");
}

void add_command_flags(CLI::App& app, Arguments& arguments) {
  mutate::Commands& commands = arguments.mutation.commands;
  const auto names_copy = [](const std::string& command) {
    return command == "aptos" || contains(command, "{}")
               ? ""
               : "the command needs {}, which stands for the mutated copy";
  };
  app.add_option("--run", commands.run,
                 "Judge by this test command, or by `aptos`; {} is the mutated copy")
      ->type_name("'COMMAND {}'")
      ->check(names_copy);
  app.add_option("--build", commands.build, "A command that fails if the copy does not compile")
      ->type_name("'COMMAND {}'")
      ->check(names_copy);
  app.add_option("--kill-status", commands.kill_status,
                 "The test command's status for a failed test (default: 1)")
      ->check(CLI::Range(1, 125));
  app.add_flag("--confirm", commands.confirms,
               "Judge only the survivors by --run (default: aptos)");
}

/// move-spec-test's own flags choose the specs too.
void add_spec_flags(CLI::App& app, Arguments& arguments) {
  mutate::Options& options = arguments.mutation;
  app.add_option_function<std::string>(
         "--against", [&](const std::string& judge) { options.against_specs = judge == "specs"; },
         "What judges the mutants (default: tests)")
      ->check(CLI::IsMember({"tests", "specs"}));
  app.add_flag(
      "--explain", options.explains,
      "For each missed mutant, find an input that tells it apart, or prove that none does");
  app.add_option("--write-tests", arguments.written_tests,
                 "The same, and write tests that kill them, as a diff for patch -p1")
      ->type_name("FILE");
  app.add_option("--prover-conf", arguments.prover_settings,
                 "The Move Prover's settings, of which assay takes the time limit")
      ->type_name("FILE");
  app.add_option("--extra-prover-args", arguments.prover_arguments,
                 "The same as flags; `--run aptos` is given them all")
      ->allow_extra_args(false)
      ->type_name("FLAGS");
}

}  // namespace

void add_min_score(CLI::App& app, Arguments& arguments) {
  const auto take = [&](const std::string& text) {
    double value = -1;
    const char* end = text.data() + text.size();
    const std::string_view rest(std::from_chars(text.data(), end, value).ptr, end);
    const bool in_range = value >= 0 && value <= 100;
    if (!in_range || (!rest.empty() && rest != "%")) {
      throw CLI::ValidationError(
          "--min-score", fmt::format("expected a share such as 0.8 or 80%, not `{}`", text));
    }
    arguments.mutation.min_score = value > 1 || rest == "%" ? value / 100 : value;
  };
  app.add_option_function<std::string>("--min-score", take,
                                       "Fail below this mutation score: 0.8, 80 or 80%")
      ->type_name("SHARE");
}

void add_mutate_flags(CLI::App& app, Arguments& arguments) {
  mutate::Options& options = arguments.mutation;
  app.add_option("PATH", arguments.positional,
                 "A package, one of its files, or a folder of packages (default: .)")
      ->expected(0, 2);
  add_spec_flags(app, arguments);
  add_search_flags(app, arguments, "P schedules for each mutant (default: 5000, or 500000 steps)");
  add_project_flags(app, arguments);
  add_selection_flags(app, arguments);
  add_command_flags(app, arguments);
  add_min_score(app, arguments);
  app.add_flag("--matrix", options.matrix, "Show which tests kill nothing that others don't");
  app.add_flag("--exhaustive", options.exhaustive,
               "Run every test on every mutant, to check the shortcuts");
  add_number<std::uint64_t>(
      app, "--gas-limit", "N", arguments.move_mutation.spare_steps, 1, INT64_MAX,
      "Steps that a test may take on a mutant, beyond 20 times its own (default: 30000000)");
  app.add_option("--top", options.most_shown, "Survivors to show; 0 for all (default: 20)")
      ->check(CLI::Range(0, INT32_MAX));

  app.add_option("--output", arguments.output, "Write move-mutation-test's JSON report")
      ->type_name("FILE");
  CLI::Option* folder = app.add_option("--out-mutant-dir", arguments.mutant_folder,
                                       "Write the mutants and report.json here, and run none")
                            ->type_name("FOLDER");
  CLI::Option* no_run =
      app.add_flag("--no-run", options.only_generates, "The same, into mutants_output");
  add_package_flags(app, arguments);
  for (const char* flag : {"--run", "--confirm", "--min-score", "--matrix", "--html", "--output",
                           "--explain", "--write-tests", "--use-generated-mutants"}) {
    app.get_option(flag)->excludes(folder, no_run);
  }
  app.add_flag("--no-overwrite", arguments.no_overwrite, "Keep mutants written earlier, and stop");
  app.add_flag("--coverage", options.only_covered,
               "Write only mutants that a test reaches; a run always uses coverage");
  app.add_flag("--dump")->description("As for move-mutation-test; it changes no result");
  app.add_option("--fail-fast,--mutator-conf")
      ->description("The same")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_report_flags(CLI::App& app, Arguments& arguments) {
  mutate::Selection& selection = arguments.mutation.selection;
  app.alias("display-report");
  app.add_option("VIEW", arguments.positional,
                 "summary (default), coverage or mutants; and the report's file");
  CLI::Option* merge =
      app.add_flag("--merge", arguments.merges,
                   "Join the shards in these files or folders into their job's result");
  add_min_score(app, arguments);
  add_choice(app, "--fail-on", arguments.flags.fail_on, settings::fail_on_names(),
             "The level of finding that gives status 1 (default: error, or the shards' warning)");
  add_number(app, "-j,--jobs", "N", arguments.flags.jobs, 1U, settings::most_jobs,
             "For the last check of `mine` (default: one for each core)");
  app.add_option("--lcov", arguments.lcov, "As for `test`")->type_name("FILE");
  app.add_option("--output", arguments.output, "As for `mutate`")->type_name("FILE");
  app.add_option("--emit", arguments.emitted, "As for `mine`")->type_name("FILE");
  for (const char* flag : {"--min-score", "--fail-on", "--jobs", "--lcov", "--output", "--emit"}) {
    app.get_option(flag)->needs(merge);
  }
  app.add_option("--path-to-report", arguments.saved_report,
                 "From --output or --json (default: report.txt)")
      ->type_name("FILE");
  app.add_option("--package-dir,--root", arguments.paths,
                 "The folder that the result's paths start from")
      ->allow_extra_args(false)
      ->type_name("PATH");
  app.add_flag("--json", arguments.json, "Print one JSON document");
  app.add_flag("--all", arguments.shows_all, "Print every finding, not one screen");
  add_report_files(app, arguments);
  add_names(app, "--modules", selection.modules, "Only these modules");
  add_names(app, "--functions", selection.functions, "Only these functions");
  app.add_option("--mutants", arguments.mutants_shown, "Which diffs to show (default: alive)")
      ->check(CLI::IsMember({"alive", "killed", "all"}));
}

}  // namespace assay::cli
