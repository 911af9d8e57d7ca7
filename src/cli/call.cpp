#include "cli/call.h"

#include <sys/prctl.h>

#include <csignal>
#include <iostream>
#include <sstream>

#include "base/error.h"
#include "base/fence.h"
#include "base/text.h"
#include "cli/delivery.h"
#include "cli/parse.h"
#include "mcp/tools.h"
#include "process/scratch.h"
#include "report/progress.h"
#include "settings/confines.h"

namespace assay::cli {
namespace {

struct CallArguments {
  std::string tool;
  bool is_confined = false;
};

void confine() {
  settings::confine_reading(settings::resolve({}, fs::current_path()));
  // These say how the folder is to be checked, though they lie above it.
  find_upwards(fs::current_path(), [](const fs::path& folder) {
    for (const char* name :
         {settings::file_name, ".gitignore", ".git/info/exclude", "lean-toolchain"}) {
      if (std::error_code absent; !fs::is_symlink(folder / name, absent)) {
        permit_reading(folder / name);
      }
    }
    return false;
  });
}

int call(const CallArguments& call) {
  const std::string text = read_standard_input();
  const auto arguments = nlohmann::json::parse(trim(text).empty() ? "{}" : text);
  const process::Scratch scratch;
  std::optional<fs::path> confines;
  if (call.is_confined) {
    confines = fs::current_path();
    confine();
    report::Progress::log_often();
  }
  return parse_and_run(mcp::command_for(call.tool, arguments, confines, scratch.path()), true);
}

int run_call(const CallArguments& arguments) {
  if (arguments.tool.empty()) {
    std::cout << mcp::list_tools().dump(2) << '\n';
    flush_output();
    return status_passed;
  }
  try {
    return call(arguments);
  } catch (const std::exception& error) {
    std::ostringstream said;
    print_failure(error, said, false);
    report::JsonWriter json(std::cout, {});
    json.object([&] { json.field("error", trim(said.view())); });
    std::cout << '\n';
    flush_output();
    return status_could_not_run;
  }
}

}  // namespace

std::function<int()> add_call_flags(CLI::App& app) {
  const auto arguments = std::make_shared<CallArguments>();
  app.add_option("JOB", arguments->tool, "Without one, lists the jobs and their arguments");
  app.add_flag("--confined", arguments->is_confined, "Read nothing outside this folder");
  // For libassay, whose caller may be killed.
  app.add_flag_callback("--end-with-parent", [] { prctl(PR_SET_PDEATHSIG, SIGKILL); })->group("");
  return [arguments] { return run_call(*arguments); };
}

}  // namespace assay::cli
