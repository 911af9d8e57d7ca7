#include "cli/audit.h"

#include <fmt/ranges.h>

#include <iostream>

#include "audit/audit.h"
#include "audit/baseline.h"
#include "audit/starter.h"
#include "audit/watch.h"
#include "base/error.h"
#include "cli/flags.h"
#include "report/overview.h"

namespace assay::cli {
namespace {

struct AuditArguments {
  std::string path = ".";
  bool checks_port = false;
  std::optional<std::string> since;
  std::string baseline;
  std::string new_baseline;
  bool watches = false;
};

/// The flags as given, but for those known to leave every job's result as it is.
std::string signature_of(const CLI::App& app) {
  static const std::set<std::string> harmless{
      "PATH",    "--json", "--html", "--sarif",    "--junit",          "--markdown", "--fail-on",
      "--watch", "--all",  "--jobs", "--baseline", "--write-baseline", "--since"};
  std::string signature;
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() > 0 && !harmless.contains(option->get_name())) {
      signature += fmt::format("{} {}\n", option->get_name(), fmt::join(option->results(), "\n"));
    }
  }
  // --dep may be relative.
  return app.count("--dep") > 0 ? signature + fs::current_path().native() : signature;
}

int audit_once(const fs::path& path, const AuditArguments& own, const Arguments& arguments,
               const std::string& signature) {
  const fs::path root = root_of({&path, 1});
  audit::Options options{.settings = settings::resolve(arguments.flags, root),
                         .use_cache = !arguments.no_cache,
                         .move = arguments.move,
                         .min_score = arguments.mutation.min_score,
                         .models = arguments.models,
                         .checks_port = own.checks_port,
                         .cross_check = arguments.proofs.cross_check,
                         .certificates = arguments.proofs.certificates,
                         .budget = std::optional<process::Seconds>(arguments.budget),
                         .since = own.since,
                         .illustrates = !arguments.html.empty(),
                         .signature = signature};
  using Fetching = move::LoadOptions::Fetching;
  options.move.load.fetching = arguments.fetch ? Fetching::Always : Fetching::Never;
  std::optional<audit::Baseline> baseline;
  if (!own.baseline.empty()) {
    baseline.emplace(read_file(existing_path(own.baseline)), own.baseline);
  }
  require_own(own.new_baseline, audit::baseline_mark);

  audit::JobResult result = audit::audit(path, root, options);
  if (baseline || !own.new_baseline.empty()) {
    audit::name_blocked_proofs(result.document);
  }
  if (!own.new_baseline.empty()) {
    const std::string text = audit::as_baseline(result.document, root);
    if (audit::is_complete(result.document) || !fs::exists(own.new_baseline)) {
      replace_file(own.new_baseline, text);
    } else {
      std::cerr << "assay: " << report::printable(own.new_baseline)
                << " is left as it was, since this audit did not check everything\n";
    }
    baseline.emplace(text, own.new_baseline);
  }
  if (baseline) {
    baseline->apply(result.document, root);
    options.settings.fail_on = options.settings.fail_on.value_or(report::FailOn::Warning);
  }
  return deliver(
      *report::make_overview(std::move(result.document), root, std::move(result.illustration),
                             arguments.shows_all, options.settings.fail_on),
      arguments, options.settings, {root, {}});
}

int run_audit(const AuditArguments& own, const Arguments& arguments, const std::string& signature) {
  const fs::path path = existing_path(own.path);
  if (!own.watches) {
    return audit_once(path, own, arguments, signature);
  }
  std::vector<fs::path> outputs;
  std::ranges::transform(arguments.report_files(), std::back_inserter(outputs), absolute_path);
  const fs::path root = root_of({&path, 1});
  const auto excluded = [&] { return settings::resolve(arguments.flags, root).excluded; };
  audit::watch(
      {.path = path,
       .excluded = excluded,
       .inputs = {own.baseline, settings::project_file(root).value_or(root / settings::file_name)},
       .outputs = std::move(outputs)},
      [&] {
        try {
          audit_once(path, own, arguments, signature);
        } catch (const std::exception& error) {
          print_failure(error);
        }
        std::cerr << "assay: waiting for a change; Ctrl-C stops\n";
      });
}

int run_init(const std::string& folder) {
  const fs::path file = existing_path(folder) / settings::file_name;
  if (fs::exists(fs::symlink_status(file))) {
    throw Error("{} is already there", file.string());
  }
  replace_file(file, audit::starter_settings());
  std::cout << "Wrote " << report::printable(file.native()) << ". Next: assay audit\n";
  flush_output();
  return status_passed;
}

}  // namespace

std::function<int()> add_audit_flags(CLI::App& app, Arguments& arguments) {
  const auto own = std::make_shared<AuditArguments>();
  app.add_option("PATH", own->path, "A folder (default: this one)");
  add_number(app, "--budget", "SECONDS", arguments.budget, 0.0, settings::most_seconds,
             "For the whole audit, which takes the cheapest evidence first");
  CLI::Option* since = app.add_option_function<std::string>(
                              "--since", [own](const std::string& given) { own->since = given; },
                              "Audit only what the changes since this revision can affect")
                           ->type_name("GIT_REF");
  CLI::Option* baseline =
      app.add_option("--baseline", own->baseline, "Accept its findings, and fail on any other")
          ->type_name("FILE");
  CLI::Option* watch = app.add_flag("--watch", own->watches, "Run again whenever a file is saved");
  app.add_option("--write-baseline", own->new_baseline, "Accept today's findings, in this file")
      ->type_name("FILE")
      ->excludes(since, baseline, watch);
  app.add_flag("--all", arguments.shows_all, "Print every finding, not one screen");
  app.add_flag("--port", own->checks_port,
               "Also check the port that assay.toml names, which runs its scripts");
  return [own, &app, &arguments] { return run_audit(*own, arguments, signature_of(app)); };
}

std::function<int()> add_init_flags(CLI::App& app) {
  const auto folder = std::make_shared<std::string>(".");
  app.add_option("PATH", *folder, "The project's folder (default: this one)");
  return [folder] { return run_init(*folder); };
}

}  // namespace assay::cli
