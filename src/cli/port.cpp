#include "cli/port.h"

#include <iostream>
#include <ranges>
#include <sstream>

#include "port/report.h"
#include "port/script/lint.h"
#include "port/show.h"

namespace assay::cli {
namespace {

struct PortArguments : CommonArguments {
  std::string c;
  std::string rust;
  std::string tests;
  std::string program;
  port::Options options;
  std::string flows;
  std::vector<std::string> paths;
  std::string output;
  bool allows_any_order = false;
  port::RepairOptions repair;
  std::optional<int> test;
  std::optional<std::uint32_t> depth;
};

port::Options options_of(const PortArguments& arguments) {
  port::Options options = arguments.options;
  const fs::path home =
      arguments.tests.empty() ? fs::current_path() : existing_path(arguments.tests).parent_path();
  options.settings = settings::resolve(arguments.flags, home);
  settings::PortSettings& port = options.settings.port;
  // Pairs may be kept with the port, and not with its tests.
  if (port.pairs.empty()) {
    for (const fs::path& folder :
         {arguments.rust.empty() ? home : existing_path(arguments.rust), fs::current_path()}) {
      port.pairs = port.pairs.empty() ? settings::resolve({}, folder).port.pairs : port.pairs;
    }
  }
  for (const auto& [given, path] : {std::pair(&arguments.c, &port.c),
                                    {&arguments.rust, &port.rust},
                                    {&arguments.tests, &port.tests}}) {
    *path = given->empty() ? *path : existing_path(*given);
  }
  port.program = arguments.program.empty() ? port.program : arguments.program;
  port.allows_any_order = port.allows_any_order || arguments.allows_any_order;
  return options;
}

fs::path flows_of(const PortArguments& arguments, const port::Options& options) {
  const fs::path& script = options.settings.port.tests;
  return arguments.flows.empty()
             ? (script.empty() ? fs::current_path() : script.parent_path()) / "golden"
             : fs::weakly_canonical(fs::absolute(arguments.flows));
}

int deliver_here(const report::Report& result, const PortArguments& arguments,
                 const port::Options& options) {
  return deliver(result, arguments, options.settings, {fs::current_path(), {}});
}

int run_check(const PortArguments& arguments) {
  const port::Options options = options_of(arguments);
  return deliver_here(*make_report(port::check(options, !arguments.html.empty())), arguments,
                      options);
}

int run_record(const PortArguments& arguments) {
  port::Options options = options_of(arguments);
  // The golden flows are what is asked for, unless a flag names the port.
  options.settings.port.rust = arguments.rust.empty() ? "" : options.settings.port.rust;
  return deliver_here(*make_report(port::record(options, flows_of(arguments, options))), arguments,
                      options);
}

int run_compare(const PortArguments& arguments) {
  port::Options options = options_of(arguments);
  const auto side = [&](std::size_t place, const char* name) {
    const fs::path folder =
        arguments.paths.empty()
            ? flows_of(arguments, options)
            : existing_path(arguments.paths[std::min(place, arguments.paths.size() - 1)]);
    return port::is_recording(folder) && arguments.paths.size() == 2 ? folder
           : port::is_recording(folder)                              ? folder.parent_path() / name
                                                                     : folder / name;
  };
  if (!arguments.paths.empty() && arguments.rust.empty()) {
    options.settings.port.rust.clear();
  }
  return deliver_here(*make_report(port::compare_saved(options, side(0, "c"), side(1, "rust"),
                                                       !arguments.html.empty())),
                      arguments, options);
}

int run_show(const PortArguments& arguments) {
  require_own(arguments.output, "traceEvents");
  const fs::path path = arguments.paths.empty() ? flows_of(arguments, options_of(arguments))
                                                : fs::path(arguments.paths.front());
  const std::vector<fs::path> traces =
      port::find_traces(existing_path(path), arguments.test.value_or(0));
  const port::View view{.depth = arguments.depth.value_or(port::View{}.depth)};
  // Before any output, so that a bad trace leaves none.
  for (const fs::path& file : traces) {
    std::ignore = trace::Trace(file);
  }
  if (!arguments.output.empty()) {
    std::ostringstream text;
    port::write_perfetto(traces, view, text);
    replace_file(arguments.output, text.view());
  } else if (arguments.json) {
    port::write_perfetto(traces, view, std::cout);
  } else {
    for (const fs::path& file : traces) {
      std::cout << (traces.size() > 1 ? fmt::format("## {}\n", file.filename().string()) : "");
      port::print_tree(trace::Trace(file), view, std::cout);
    }
  }
  flush_output();
  return status_passed;
}

PortArguments with_script_named(PortArguments arguments) {
  arguments.tests = arguments.paths.empty() ? arguments.tests : arguments.paths.front();
  return arguments;
}

int run_reformat(const PortArguments& arguments) {
  const port::Options options = options_of(with_script_named(arguments));
  const fs::path output = arguments.output.empty()
                              ? options.settings.port.tests.parent_path() / "run_test.sh"
                              : absolute_path(arguments.output);
  require_place_for(arguments.output);
  agent::Options agent = arguments.repair.agent;
  choose_transcript_folder(agent);
  return deliver_here(*make_report(port::reformat(options, agent, output)), arguments, options);
}

int run_lint(const PortArguments& arguments) {
  port::Options options = options_of(with_script_named(arguments));
  fs::path& script = options.settings.port.tests;
  script = script.empty() ? existing_path("run_test.sh") : script;
  port::require(options, {.program = false});
  port::Workbench bench(options);
  port::read_suite(bench, port::read_script(script));
  return deliver_here(*port::make_lint_report(port::lint(Source(script))), arguments, options);
}

int run_repair(const PortArguments& arguments) {
  const port::Options options = options_of(arguments);
  require_own(arguments.output, "\n+++ b/");
  port::RepairOptions how = arguments.repair;
  choose_transcript_folder(how.agent);
  port::Repair repair = port::repair(options, how);
  if (!arguments.output.empty()) {
    replace_file(arguments.output, repair.diff);
  }
  return deliver_here(*make_report(std::move(repair)), arguments, options);
}

void add_common_flags(CLI::App& verb, PortArguments& arguments) {
  verb.add_option("--c", arguments.c, "The C original: c_build.sh, Make or CMake")
      ->type_name("DIR");
  verb.add_option("--rust", arguments.rust, "The port: rust_build.sh or Cargo")->type_name("DIR");
  verb.add_option("--tests", arguments.tests, "An ordinary test script, or a run_test.sh")
      ->type_name("SCRIPT");
  verb.add_option("--program", arguments.program, "The binary, as the script calls it")
      ->type_name("PATH");
  verb.add_option("--bin", arguments.options.binary, "The port's binary, if Cargo builds several")
      ->type_name("NAME");
  verb.add_flag_callback(
      "--calls-only", [&] { arguments.options.records_values = false; },
      "Record no values, as on processors other than x86-64");
  verb.add_flag("--any-order", arguments.allows_any_order,
                "The port may print the same lines in another order");
  add_job_flags(verb, arguments);
}

}  // namespace

std::function<int()> add_port_verbs(CLI::App& port) {
  const auto arguments = std::make_shared<PortArguments>();
  std::vector<std::pair<CLI::App*, int (*)(const PortArguments&)>> verbs;
  const auto add = [&](const char* name, const char* help, int (*run)(const PortArguments&)) {
    return verbs.emplace_back(port.add_subcommand(name, help), run).first;
  };
  port.require_subcommand(1);
  add("check", "Build, record and compare both sides, and rank suspects", run_check);
  CLI::App* record = add("record", "Save the golden flows, and with --rust the port's", run_record);
  CLI::App* compare = add("compare", "Compare the port with saved golden flows", run_compare);
  CLI::App* show = add("show", "Print a flow as a tree, or with --json for Perfetto", run_show);
  CLI::App* reformat =
      add("reformat", "Turn an ordinary test script into run_test.sh", run_reformat);
  CLI::App* lint = add("lint", "Hold a run_test.sh to its contract", run_lint);
  CLI::App* repair = add("repair", "Have a language model mend the port", run_repair);

  compare
      ->add_option("FLOWS", arguments->paths,
                   "The saved flows: one folder, or the C side's and the port's")
      ->expected(0, 2);
  show->add_option("TRACE", arguments->paths,
                   "A trace, or a folder of them (default: the golden flows)")
      ->expected(0, 1);
  add_number(*show, "--test", "N", arguments->test, 1, INT32_MAX, "Only this test");
  add_number<std::uint32_t>(*show, "--depth", "N", arguments->depth, 1, INT32_MAX,
                            "Only so many levels");
  show->add_option("--perfetto", arguments->output, "Write Perfetto's JSON here")
      ->type_name("FILE");
  reformat->add_option("-o,--output", arguments->output, "Default: run_test.sh, beside the script")
      ->type_name("FILE");
  repair->add_option("-o,--output", arguments->output, "Write the diff here too")
      ->type_name("FILE");
  repair->add_flag("--apply", arguments->repair.applies, "Change the port's sources");
  add_number(*repair, "--rounds", "N", arguments->repair.rounds, 1U, 50U,
             "Answers to try (default: 5)");
  for (CLI::App* verb : {reformat, lint}) {
    verb->add_option("SCRIPT", arguments->paths, "The same as --tests")->expected(0, 1);
  }
  for (CLI::App* verb : {record, compare, show}) {
    verb->add_option("--flows", arguments->flows,
                     "Where flows are saved (default: golden, beside the script)")
        ->type_name("DIR");
  }
  for (CLI::App* verb : {reformat, repair}) {
    add_agent_flags(*verb, arguments->repair.agent);
  }
  for (CLI::App* verb : verbs | std::views::keys) {
    add_common_flags(*verb, *arguments);
  }
  return [arguments, verbs] {
    return std::ranges::find_if(verbs, [](const auto& verb) { return verb.first->parsed(); })
        ->second(*arguments);
  };
}

}  // namespace assay::cli
