#include "cli/flags.h"

#include "base/error.h"
#include "report/formats/formats.h"

namespace assay::cli {

/// A shell pattern can put any file's name among the arguments.
std::string usage_failure(const CLI::App* /*app*/, const CLI::Error& error) {
  return "assay: " + report::printable(error.what()) + "\nRun with --help for the usage.\n";
}

int usage_status(const CLI::App& app, const CLI::ParseError& error, bool throws) {
  if (throws) {
    throw Error("{}", error.what());
  }
  return app.exit(error) == 0 ? status_passed : status_could_not_run;
}

void add_report_files(CLI::App& app, CommonArguments& arguments) {
  const auto add = [&](const char* flag, std::string& target, std::string_view mark,
                       const char* help) {
    const auto take = [&arguments, &target, mark](const std::string& file) {
      require_own(file, mark);
      for (const std::string& other : arguments.report_files()) {
        if (absolute_path(other) == absolute_path(file)) {
          throw Error("two reports cannot both go to {}", file);
        }
      }
      target = file;
    };
    app.add_option_function<std::string>(flag, take, help)->type_name("FILE");
  };
  add("--html", arguments.html, report::page_mark, "Write one offline page");
  add("--sarif", arguments.sarif, report::sarif_mark, "Write SARIF, for code scanning");
  add("--junit", arguments.junit, report::junit_mark, "Write JUnit XML");
  add("--markdown", arguments.markdown, report::markdown_mark,
      "Write a summary for a pull request");
}

void add_output_flags(CLI::App& app, CommonArguments& arguments) {
  app.add_flag("--json", arguments.json, "Print one JSON document");
  add_choice(app, "--fail-on", arguments.flags.fail_on, settings::fail_on_names(),
             "The level of finding that gives status 1 (default: error)");
  add_sandbox_flags(app, arguments);
}

void add_sandbox_flags(CLI::App& app, CommonArguments& arguments) {
  add_choice(app, "--sandbox", arguments.flags.sandbox, settings::sandbox_names(),
             "How provers are confined (default: auto)");
  app.add_flag_callback(
      "--no-sandbox", [&] { arguments.flags.sandbox = process::SandboxKind::None; },
      "Run provers unconfined; only for files that you trust");
}

void add_limit_flags(CLI::App& app, CommonArguments& arguments) {
  settings::Settings& flags = arguments.flags;
  add_number(app, "-j,--jobs", "N", flags.jobs, 1U, settings::most_jobs,
             "Provers or tests to run at once (default: one for each core)");
  add_number<std::uint64_t>(app, "--seed", "N", flags.seed, 0, UINT64_MAX,
                            "Seed for random choices (default: 0)");
  add_number(app, "--timeout", "SECONDS", flags.timeout, settings::least_seconds,
             settings::most_seconds, "Time limit for each file or test (default: 300)");
  add_number<std::uint64_t>(app, "--memory", "MIB", flags.memory, 1, settings::most_mebibytes,
                            "Memory limit for each prover (default: 4096) or test (256)");
}

void add_job_flags(CLI::App& app, CommonArguments& arguments) {
  add_output_flags(app, arguments);
  add_report_files(app, arguments);
  add_limit_flags(app, arguments);
  app.add_flag("--no-cache", arguments.no_cache, "Neither use nor store results");
}

void add_agent_flags(CLI::App& app, agent::Options& options) {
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
  app.add_option("--transcripts", options.transcripts,
                 "Save each prompt and answer here (default: beside the cache)")
      ->type_name("FOLDER");
}

}  // namespace assay::cli
