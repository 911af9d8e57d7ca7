#include "cli/commands.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "audit/doctor.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/results.h"
#include "cli/shards.h"
#include "lang/move/mutation/toolchain.h"
#include "lang/move/package/manifest.h"
#include "mine/merge.h"
#include "mine/report.h"
#include "mutate/merge.h"
#include "mutate/mutant_files.h"
#include "mutate/proofs/proofs.h"
#include "mutate/report.h"
#include "mutate/saved.h"
#include "mutate/targets.h"
#include "process/scratch.h"
#include "report/overview.h"
#include "shard/saved.h"
#include "test/merge.h"
#include "test/report.h"
#include "verify/challenge.h"
#include "verify/history.h"
#include "verify/merge.h"
#include "verify/report.h"

namespace assay::cli {
namespace {

using Fetching = move::LoadOptions::Fetching;

/// The one that is given, as an argument or by `--package-dir`.
fs::path package_path(std::vector<std::string> given, const Arguments& arguments) {
  given.insert(given.end(), arguments.paths.begin(), arguments.paths.end());
  if (given.size() > 1) {
    throw Error("expected one path, not {}", fmt::join(given, " and "));
  }
  return existing_path(given.empty() ? "." : given.front());
}

verify::ProofFile save_standard_input(const verify::Language* language, const fs::path& folder) {
  const std::string text = read_standard_input();
  language = language != nullptr ? language : verify::guess_language(text);
  if (language == nullptr) {
    throw Error("cannot tell the language of standard input; name it with --prover");
  }
  const fs::path file =
      folder / fmt::format("{}{}", verify::standard_input_stem, language->extensions.front());
  write_file(file, text);
  return {file, language};
}

move::Options move_options_of(const Arguments& arguments) {
  move::Options options = arguments.move;
  options.load.fetching = arguments.fetch ? Fetching::Always : Fetching::IfAbsent;
  return options;
}

void take_prover_flags(const Arguments& arguments, mutate::MoveOptions& move,
                       mutate::Options& options) {
  for (const std::string& flags : arguments.prover_arguments) {
    const std::vector<std::string_view> words = split(flags);
    move.prover_arguments.insert(move.prover_arguments.end(), words.begin(), words.end());
  }
  const auto limit = arguments.prover_settings.empty()
                         ? move::prover_time_in(move.prover_arguments)
                         : move::prover_time_in(existing_path(arguments.prover_settings));
  options.against_specs |=
      !arguments.prover_settings.empty() || !arguments.prover_arguments.empty();
  // With a command, --timeout is for the whole of a run.
  if (limit && !arguments.flags.timeout && options.commands.run.empty()) {
    options.settings.timeout = limit;
  }
}

p::Choice choice_of(const Arguments& arguments) {
  p::Choice choice = arguments.mining.choice;
  choice.search = arguments.models.search;
  choice.filter = arguments.move.filter;
  choice.prefix = arguments.models.prefix;
  std::ranges::transform(arguments.foreign, std::back_inserter(choice.foreign), existing_path);
  return choice;
}

/// Nothing for a mutation report that is to be shown in move-mutation-test's views.
std::optional<int> show_document(const fs::path& file, const Arguments& arguments) {
  const std::string text = read_file(file);
  shard::require_whole(text, file);
  const bool converts = arguments.json || arguments.shows_all || !arguments.report_files().empty();
  const std::string_view head = std::string_view(text).substr(0, 100);
  if (!converts && (!contains(head, "\"job\"") || contains(head, "\"mutate\""))) {
    return std::nullopt;
  }
  report::Document document = report::parse_document(text, file.native());
  const fs::path root = package_path({}, arguments);
  deliver(*report::make_overview(std::move(document), root, {}, arguments.shows_all), arguments, {},
          {root, {}});
  return status_passed;
}

}  // namespace

int run_verify(const Arguments& arguments) {
  const Sharing sharing(arguments);
  std::vector<std::string> given = arguments.paths;
  if (given.empty()) {
    const auto challenge = verify::read_challenge(arguments.proofs);
    given = {challenge && challenge->is_listed() ? challenge->solution.string() : "."};
  }
  const bool reads_input = std::erase(given, "-") > 0;
  std::vector<fs::path> paths;
  std::ranges::transform(given, std::back_inserter(paths), existing_path);
  report::PathStyle style{root_of(paths), {}};
  const settings::Settings settings = settings::resolve(arguments.flags, style.root);
  const auto prover =
      arguments.prover.empty() ? verify::ProverChoice{} : verify::find_prover(arguments.prover);

  verify::Options options = verify::options_from(settings, arguments.proofs);
  options.use_cache = !arguments.no_cache;
  options.prover = prover.name;
  options.move = move_options_of(arguments);
  if (options.agent.names_agent() && !options.suggests) {
    throw Error("an agent is only asked for suggestions; add --suggest");
  }
  choose_transcript_folder(options.agent);

  verify::Discovery found = verify::discover(paths, prover.language, settings.excluded);
  std::optional<process::Scratch> scratch;
  if (reads_input) {
    found.files.push_back(save_standard_input(prover.language, scratch.emplace().path()));
    style.standard_input = found.files.back().path;
    if (paths.empty()) {
      std::ranges::copy(settings::project_allowances(style.root),
                        std::back_inserter(options.allowances));
    }
  }
  if (found.files.empty()) {
    throw Error("found no proofs in {}{}", fmt::join(given, ", "),
                report::describe_passed_over(found.passed_over, {fs::current_path(), {}}));
  }
  verify::Result result = verify::verify(std::move(found), options, sharing.shard());
  return sharing.is_on() ? sharing.deliver(std::move(result), settings, style.root)
                         : deliver(*make_report(std::move(result)), arguments, settings, style);
}

int run_test(const Arguments& arguments) {
  const Sharing sharing(arguments);
  const fs::path path = package_path(arguments.positional, arguments);

  const fs::path root = root_of({&path, 1});
  test::Options options{settings::resolve(arguments.flags, root), move_options_of(arguments),
                        arguments.models, arguments.coverage || !arguments.lcov.empty(),
                        arguments.list_tests};
  options.shard = sharing.shard();
  options.models.foreign = choice_of(arguments).foreign;
  if (!arguments.replay.empty()) {
    options.models.replay = p::read_schedule(existing_path(arguments.replay));
  }
  test::Result result =
      test::run_tests(test::find_targets(path, options.settings.excluded), options);
  if (arguments.list_tests && !arguments.json) {
    for (const test::TestResult& test : result.tests) {
      std::cout << test.name << '\n';
    }
    flush_output();
    return status_passed;
  }

  return sharing.is_on() ? sharing.deliver(std::move(result), options.settings, root)
                         : deliver_tests(std::move(result), arguments, options.settings, root);
}

int run_mutate(const Arguments& arguments) {
  const Sharing sharing(arguments);
  std::vector<std::string> given = arguments.positional;
  // move-mutation-test's own verb.
  if (!given.empty() && given.front() == "run" && !fs::exists("run")) {
    given.erase(given.begin());
  }
  mutate::MoveOptions move = arguments.move_mutation;
  move.package = move_options_of(arguments);
  std::ranges::transform(arguments.move_sources, std::back_inserter(move.loose_files),
                         existing_path);
  const bool is_loose = !move.loose_files.empty();
  if (is_loose && (!given.empty() || !arguments.paths.empty())) {
    throw Error("--move-sources stands in for a package, so it does not go with a path");
  }
  const fs::path path = is_loose ? root_of(move.loose_files) : package_path(given, arguments);
  const fs::path root = root_of({&path, 1});

  mutate::Options options = arguments.mutation;
  options.settings = settings::resolve(arguments.flags, root);
  options.use_cache = !arguments.no_cache;
  options.shard = arguments.sharding.shard;
  take_prover_flags(arguments, move, options);
  options.writes_tests = !arguments.written_tests.empty();
  options.explains |= options.writes_tests;
  options.only_generates |= !arguments.mutant_folder.empty();
  const bool is_proof = !is_loose && mutate::holds_proofs(path, options.settings.excluded);
  std::vector<fs::path> packages =
      is_loose || is_proof
          ? std::vector<fs::path>()
          : mutate::targets_among(test::find_targets(path, options.settings.excluded));
  if (packages.empty()) {
    packages.push_back(path);
  }
  const fs::path home = root_of(packages);
  if (path != home && is_within(path, home) && !test::is_project_file(path)) {
    options.selection.within = path;
  }
  if (!arguments.generated_mutants.empty()) {
    if (packages.size() > 1) {
      throw Error("--use-generated-mutants takes one package, and {} holds several", path.string());
    }
    options.selection.generated = existing_path(arguments.generated_mutants);
  }
  const fs::path folder = fs::weakly_canonical(
      fs::absolute(arguments.mutant_folder.empty() ? "mutants_output" : arguments.mutant_folder));
  if (options.only_generates && !is_loose &&
      (is_within(folder, home / "sources") || is_within(folder, home / "tests"))) {
    throw Error(
        "mutants in {} would become part of the package; name another folder with --out-mutant-dir",
        folder.string());
  }
  if (options.writes_tests && packages.size() > 1) {
    throw Error("--write-tests takes one package, and {} holds several", path.string());
  }

  mutate::Result result = is_proof ? mutate_proofs(path, options)
                                   : mutate_targets(packages, move, choice_of(arguments), options);
  if (options.only_generates) {
    write_mutant_files(folder, result.mutants, home, !arguments.no_overwrite);
  }
  result.home = home;
  return sharing.is_on() ? sharing.deliver(std::move(result), options.settings, root, options)
                         : deliver_mutants(std::move(result), options, arguments, root);
}

int run_mine(const Arguments& arguments) {
  const Sharing sharing(arguments);
  const fs::path path = package_path(arguments.positional, arguments);
  const fs::path root = root_of({&path, 1});
  mine::Options options = arguments.mining;
  options.settings = settings::resolve(arguments.flags, root);
  options.choice = choice_of(arguments);
  options.use_cache = !arguments.no_cache;
  options.uses_real_checker = arguments.models.uses_real_checker;
  options.candidates = arguments.candidates.empty() ? "" : existing_path(arguments.candidates);
  options.intent = arguments.intent.empty() ? "" : read_file(existing_path(arguments.intent));
  choose_transcript_folder(options.agent);
  options.shard = arguments.sharding.shard;
  std::vector<fs::path> projects = test::find_targets(path, options.settings.excluded);
  std::erase_if(projects, move::is_manifest);
  if (projects.size() != 1) {
    throw Error(
        "`assay mine` takes one P project, and {} holds {}", path.string(),
        projects.empty()
            ? "none"
            : fmt::format("these: {}",
                          fmt::join(projects | std::views::transform([](const fs::path& one) {
                                      return one.string();
                                    }),
                                    ", ")));
  }
  mine::Result result = mine::mine(projects.front(), options);
  if (!sharing.is_on()) {
    return deliver_invariants(std::move(result), arguments, options.settings, root);
  }
  shard::Handover handover = hand_over(result, options);
  return sharing.deliver_share(make_report(std::move(result)), std::move(handover),
                               options.settings, root);
}

int run_report(const Arguments& arguments) {
  if (arguments.merges) {
    return run_merge(arguments);
  }
  if (arguments.shows_provers) {
    return deliver(*verify::report_history(), arguments, {}, {fs::current_path(), {}});
  }
  std::string view = "summary";
  std::string file = arguments.saved_report;
  if (std::ranges::count_if(arguments.positional,
                            [](auto& word) { return fs::is_regular_file(word); }) > 1) {
    throw Error("`assay report` shows one file; to join shards, add --merge");
  }
  for (const std::string& word : arguments.positional) {
    const bool is_view = word == "summary" || word == "coverage" || word == "mutants";
    if (!is_view && !fs::exists(word)) {
      throw Error("`{}` is neither a file nor one of the views summary, coverage and mutants",
                  word);
    }
    (is_view ? view : file) = word;
  }
  if (const auto status = show_document(existing_path(file), arguments)) {
    return *status;
  }
  mutate::Saved saved = mutate::read_saved_report(existing_path(file));
  keep_named(saved, arguments.mutation.selection.modules, arguments.mutation.selection.functions);
  if (!arguments.paths.empty()) {
    saved.package = package_path({}, arguments);
  }
  report::Terminal terminal(std::cout, report::wants_colour(STDOUT_FILENO),
                            {fs::current_path(), {}});
  if (view == "summary") {
    print_summary_view(saved, terminal);
  } else if (view == "coverage") {
    print_coverage_view(saved, terminal);
  } else {
    print_mutants_view(saved, arguments.mutants_shown != "killed",
                       arguments.mutants_shown != "alive", terminal);
  }
  flush_output();
  return status_passed;
}

int run_doctor(const Arguments& arguments) {
  const settings::Settings settings = settings::resolve(arguments.flags, fs::current_path());
  return deliver(*audit::doctor(settings, arguments.pins_provers), arguments, settings,
                 {fs::current_path(), {}});
}

}  // namespace assay::cli
