#include "cli/parse.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <iostream>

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

/// As in `p check`, one number N means N for unfair schedules and 10 N for fair ones.
void add_max_steps(CLI::App& app, Arguments& arguments) {
  const auto take = [&](const std::string& text) {
    constexpr long long most = INT64_MAX / 10;
    std::vector<std::uint64_t> numbers;
    for (const std::string_view word : split(text, ",")) {
      const long long number = parse_integer(word).value_or(0);
      numbers.push_back(number < 1 || number > most ? 0 : number);
    }
    if (numbers.empty() || numbers.size() > 2 || std::ranges::count(numbers, 0) > 0) {
      throw CLI::ValidationError(
          "--max-steps", fmt::format("expected a number from 1 to {}, not `{}`", most, text));
    }
    arguments.move.max_steps = arguments.models.search.bounds.unfair_steps = numbers[0];
    arguments.models.search.bounds.fair_steps = numbers.size() == 2 ? numbers[1] : numbers[0] * 10;
  };
  app.add_option_function<std::string>("--max-steps", take,
                                       "Steps for a Move test (default: 200000000), or for an "
                                       "unfair and a fair P schedule (10000,100000)")
      ->type_name("N[,N]");
}

void add_search_flags(
    CLI::App& app, Arguments& arguments,
    const std::string& budget =
        "P schedules for each test; 0 until --timeout (default: 100000, or 20000000 steps)") {
  p::Search& search = arguments.models.search;
  add_number<std::uint64_t>(app, "-s,-i,--schedules,--iterations,--iters", "N", search.schedules, 0,
                            INT64_MAX / 2, budget);
  app.add_option_function<std::string>(
         "--strategy", [&](const std::string& text) { search.strategy = p::parse_strategy(text); },
         "mix (default), random, probabilistic[:N], pct[:N], fairpct[:N], pos or exhaustive")
      ->type_name("NAME");
}

void add_project_flags(CLI::App& app, Arguments& arguments) {
  app.add_option("--testcase", arguments.models.prefix,
                 "Run only the P tests whose name starts with this; also -tc")
      ->type_name("NAME");
  app.add_option("--foreign", arguments.foreign,
                 "A P file that defines the project's foreign types and functions")
      ->allow_extra_args(false)
      ->type_name("FILE");
}

void add_engine_flag(CLI::App& app, Arguments& arguments) {
  app.add_option_function<std::string>(
         "--engine",
         [&](const std::string& name) { arguments.models.uses_real_checker = name == "p"; },
         "With `p`, the real checker runs P projects, unconfined")
      ->check(CLI::IsMember({"assay", "p"}));
}

void add_model_flags(CLI::App& app, Arguments& arguments) {
  test::ModelOptions& options = arguments.models;
  add_search_flags(app, arguments);
  for (const std::string name : {"random", "pos", "probabilistic", "pct", "fairpct", "feedback",
                                 "feedbackpos", "feedbackpct", "rl"}) {
    // The nearest that assay has stands in for a strategy that learns.
    const std::string own = name == "feedback" || name == "rl"
                                ? "mix"
                                : name.substr(name.starts_with("feedback") ? 8 : 0);
    const bool has_depth = own == "probabilistic" || own.ends_with("pct");
    const auto take = [&options, own](const std::string& depth) {
      options.search.strategy = p::parse_strategy(depth.empty() ? own : own + ':' + depth);
    };
    (has_depth ? app.add_option_function<std::string>("--sch-" + name, take)
               : app.add_flag_callback("--sch-" + name, [take] { take(""); }))
        ->group("As in p check");
  }
  add_project_flags(app, arguments);
  app.add_flag("--list-tests", arguments.list_tests, "Print the tests' names, and run none");
  app.add_flag("--fail-on-maxsteps", options.search.bounds.fails_at_bound,
               "A P schedule that reaches the step bound fails");
  add_number<std::uint64_t>(
      app, "--liveness-temperature-threshold", "N", options.search.bounds.temperature, 0, INT64_MAX,
      "Steps for which a monitor may be hot; 0 for any (default: half the fair bound)");
  app.add_option("-r,--replay", arguments.replay,
                 "Run this one schedule, from assay or from p check")
      ->type_name("FILE");
  app.add_option_function<std::string>(
         "-o,--outdir",
         [&](const std::string& folder) { options.schedule_folder = fs::absolute(folder); },
         "Save counterexamples here (default: beside the cache)")
      ->type_name("FOLDER");
  add_engine_flag(app, arguments);
}

/// `p check` has long flags with one dash, and gives `--max-steps` two words. CLI11 takes the
/// words last first.
std::vector<std::string> words_for_parser(std::span<char*> given) {
  const std::map<std::string_view, std::string_view> spellings{{"-tc", "--testcase"},
                                                               {"-ms", "--max-steps"},
                                                               {"-sp", "--sch-probabilistic"},
                                                               {"-t", "--timeout"}};
  std::vector<std::string> words;
  for (const std::string_view word : given) {
    if (words.size() > 1 && words[words.size() - 2] == "--max-steps" && parse_integer(word)) {
      words.back() += fmt::format(",{}", word);
    } else {
      words.emplace_back(spellings.contains(word) ? spellings.at(word) : word);
    }
  }
  std::ranges::reverse(words);
  return words;
}

void add_move_flags(CLI::App& app, Arguments& arguments) {
  move::Options& options = arguments.move;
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
  app.add_option("-f,--filter", options.filter, "Run only the tests whose name holds this")
      ->type_name("TEXT");
  add_max_steps(app, arguments);
  static const std::map<std::string, move::Version> versions{
      {"1", move::Version::V1},     {"2", move::Version::Latest}, {"2.0", move::Version::V2_0},
      {"2.1", move::Version::V2_1}, {"2.2", move::Version::V2_2}, {"2.3", move::Version::V2_3}};
  add_choice(app, "--language-version", options.version, versions, "Of Move (default: 2.3)");
}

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

void add_package_flags(CLI::App& app, Arguments& arguments) {
  app.add_option("--package-dir", arguments.paths, "The same as PATH")
      ->allow_extra_args(false)
      ->type_name("PATH");
  app.add_flag(
         "--dev,--skip-fetch-latest-git-deps,--ignore-compile-warnings,--skip-attribute-checks")
      ->description("As for `aptos move test`; assay always behaves so");
  app.add_option("--compiler-version,--bytecode-version")
      ->description("As for `aptos move test`; they change no result")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  add_job_flags(app, arguments);
  add_move_flags(app, arguments);
}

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

void add_mutate_flags(CLI::App& app, Arguments& arguments) {
  mutate::Options& options = arguments.mutation;
  app.add_option("PATH", arguments.positional,
                 "A package, one of its files, or a folder of packages (default: .)")
      ->expected(0, 2);
  app.add_option("--against")
      ->description("What judges the mutants")
      ->check(CLI::IsMember({"tests"}));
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
  app.add_option("--html", arguments.html, "Write one offline page")->type_name("FILE");
  app.add_option("--output", arguments.output, "Write move-mutation-test's JSON report")
      ->type_name("FILE");
  CLI::Option* folder = app.add_option("--out-mutant-dir", arguments.mutant_folder,
                                       "Write the mutants and report.json here, and run none")
                            ->type_name("FOLDER");
  CLI::Option* no_run =
      app.add_flag("--no-run", options.only_generates, "The same, into mutants_output");
  for (const char* flag : {"--run", "--confirm", "--min-score", "--matrix", "--html", "--output",
                           "--use-generated-mutants"}) {
    app.get_option(flag)->excludes(folder, no_run);
  }
  app.add_flag("--no-overwrite", arguments.no_overwrite, "Keep mutants written earlier, and stop");
  app.add_flag("--coverage", options.only_covered,
               "Write only mutants that a test reaches; a run always uses coverage");
  app.add_flag("--dump")->description("As for move-mutation-test; it changes no result");
  app.add_option("--fail-fast,--mutator-conf")
      ->description("The same")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  add_package_flags(app, arguments);
}

void add_agent_flags(CLI::App& app, Arguments& arguments) {
  agent::Options& options = arguments.mining.agent;
  static const std::map<std::string, agent::Api> apis{{"openai", agent::Api::OpenAi},
                                                      {"anthropic", agent::Api::Anthropic}};
  CLI::Option* command =
      app.add_option("--agent", options.command,
                     "A language model: it reads a prompt, and prints the answer")
          ->type_name("'COMMAND'");
  CLI::Option* model =
      app.add_option("--model", options.model, "The endpoint's model")->type_name("NAME");
  model->needs(app.add_option("--endpoint", options.endpoint,
                              "Or one behind an OpenAI-compatible or Anthropic address")
                   ->type_name("URL")
                   ->excludes(command)
                   ->needs(model));
  add_choice(app, "--api", options.api, apis,
             "The endpoint's protocol (default: as its address suggests)");
  add_number(app, "--agent-timeout", "SECONDS", options.seconds, settings::least_seconds,
             settings::most_seconds, "Time limit for each call (default: 180)");
  add_number(app, "--max-calls", "N", options.most_calls, 0U, 100'000U,
             "Calls in all, with retries (default: 60)");
  app.add_option("--transcripts", arguments.transcripts,
                 "Save each prompt and answer here (default: beside the cache)")
      ->type_name("FOLDER");
}

void add_mine_flags(CLI::App& app, Arguments& arguments) {
  mine::Options& options = arguments.mining;
  app.add_option("PATH", arguments.positional, "A P project (default: .)");
  app.add_option("--project", arguments.paths, "The same as PATH")
      ->allow_extra_args(false)
      ->type_name("PATH");
  app.add_option("--candidates", arguments.candidates,
                 "Check just these: P monitors, or the toolkit's JSON")
      ->type_name("FILE");
  app.add_option("--emit", arguments.output, "Write the smallest set that kills as much, as P")
      ->type_name("FILE");
  app.add_option("--top", options.most_shown, "Invariants to show; 0 for all (default: 25)")
      ->check(CLI::Range(0, INT32_MAX));
  CLI::Option* main = app.add_option("--main", options.choice.main,
                                     "With --assert-in, stands in for the project's tests")
                          ->type_name("MACHINE");
  main->needs(app.add_option("--assert-in", options.choice.module, "The module that --main runs in")
                  ->type_name("MODULE")
                  ->needs(main));
  app.add_option("-f,--filter", arguments.move.filter, "Run only the tests whose name holds this")
      ->type_name("TEXT");
  app.add_flag("--no-learn", options.skips_learning, "Take only the language model's proposals");
  app.add_flag("--no-rank", options.skips_ranking, "Try no mutants");
  app.add_option("--intent", arguments.intent, "Tell the language model what the system should do")
      ->type_name("FILE");
  add_number(app, "--repair-rounds", "N", options.repair_rounds, 0U, 20U,
             "Times that the language model may repair a monitor (default: 3)");
  add_agent_flags(app, arguments);
  add_search_flags(app, arguments,
                   "Schedules, shared among the tests (default: 10000, or 20000000 steps)");
  add_max_steps(app, arguments);
  add_project_flags(app, arguments);
  add_engine_flag(app, arguments);
  add_job_flags(app, arguments);
}

void add_report_flags(CLI::App& app, Arguments& arguments) {
  mutate::Selection& selection = arguments.mutation.selection;
  app.alias("display-report");
  app.add_option("VIEW", arguments.positional,
                 "summary (default), coverage or mutants; and the report's file")
      ->expected(0, 2);
  app.add_option("--path-to-report", arguments.output,
                 "From --output or --json (default: report.txt)")
      ->type_name("FILE");
  app.add_option("--package-dir", arguments.paths, "Where the package is, if it has moved")
      ->allow_extra_args(false)
      ->type_name("PATH");
  add_names(app, "--modules", selection.modules, "Only these modules");
  add_names(app, "--functions", selection.functions, "Only these functions");
  app.add_option("--mutants", arguments.mutants_shown, "Which diffs to show (default: alive)")
      ->check(CLI::IsMember({"alive", "killed", "all"}));
}

}  // namespace

int parse_and_run(int count, char** words) {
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
  audit->add_option("PATH", arguments.paths, "A folder (default: this one)");
  add_job_flags(*audit, arguments);
  add_proof_flags(*audit, arguments);
  add_move_flags(*audit, arguments);
  add_min_score(*audit, arguments);
  add_search_flags(*audit, arguments);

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

  CLI::App* test =
      app.add_subcommand("test", "Do this Move package's tests, or this P project's, pass?");
  test->add_option("PATH", arguments.positional,
                   "A package, a project, a .p file, or a folder of them (default: .)");
  test->add_flag("--coverage", arguments.coverage, "Show which lines the tests run");
  test->add_option("--lcov", arguments.lcov, "Write line coverage to this file")->type_name("FILE");
  test->add_option("--html", arguments.html, "Write one offline page, with sequence diagrams")
      ->type_name("FILE");
  add_package_flags(*test, arguments);
  add_model_flags(*test, arguments);

  CLI::App* mutate = app.add_subcommand(
      "mutate", "Would this Move package's tests, or this P project's, notice a fault?");
  add_mutate_flags(*mutate, arguments);

  CLI::App* mine =
      app.add_subcommand("mine", "Which invariants does this P model keep, and which matter?");
  add_mine_flags(*mine, arguments);

  CLI::App* report = app.add_subcommand("report", "Show a saved mutation report");
  add_report_flags(*report, arguments);

  CLI::App* doctor =
      app.add_subcommand("doctor", "Show what is installed, and how to get the rest");
  add_output_flags(*doctor, arguments);

  try {
    app.parse(words_for_parser(std::span(words, count).subspan(1)));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? status_passed : status_could_not_run;
  }
  for (const auto& [command, run] : {std::pair(audit, &run_audit),
                                     {verify, run_verify},
                                     {test, run_test},
                                     {mutate, run_mutate},
                                     {mine, run_mine},
                                     {report, run_report},
                                     {doctor, run_doctor}}) {
    if (*command) {
      return run(arguments);
    }
  }
  std::cerr << app.help();
  return status_could_not_run;
}

}  // namespace assay::cli
