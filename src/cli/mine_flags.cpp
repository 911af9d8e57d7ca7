#include "cli/mine_flags.h"

#include "cli/language_flags.h"

namespace assay::cli {

void add_mine_flags(CLI::App& app, Arguments& arguments) {
  mine::Options& options = arguments.mining;
  app.add_option("PATH", arguments.positional, "A P project (default: .)");
  app.add_option("--project", arguments.paths, "The same as PATH")
      ->allow_extra_args(false)
      ->type_name("PATH");
  app.add_option("--candidates", arguments.candidates,
                 "Check just these: P monitors, or the toolkit's JSON")
      ->type_name("FILE");
  app.add_option("--emit", arguments.emitted, "Write the smallest set that kills as much, as P")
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
  add_agent_flags(app, options.agent);
  add_search_flags(app, arguments,
                   "Schedules, shared among the tests (default: 10000, or 20000000 steps)");
  add_max_steps(app, arguments);
  add_project_flags(app, arguments);
  add_engine_flag(app, arguments);
  add_job_flags(app, arguments);
}

}  // namespace assay::cli
