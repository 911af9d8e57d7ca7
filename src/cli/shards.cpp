#include "cli/shards.h"

#include "base/text.h"
#include "cli/flags.h"
#include "cli/results.h"
#include "mine/merge.h"
#include "mutate/merge.h"

#include "shard/saved.h"
#include "shard/slurm.h"
#include "store/store.h"
#include "test/merge.h"
#include "verify/merge.h"
#include "verify/report.h"

namespace assay::cli {
namespace {

/// Each makes something of the whole result.
constexpr std::array for_the_merge{"--lcov", "--output", "--emit"};
/// These write one thing from all the work, or do none that can be divided.
constexpr std::array indivisible{"--write-tests", "--no-run", "--out-mutant-dir",
                                 "--list-tests",  "--replay", "--certificate"};
/// These change no result, or are compared by their effect.
const std::set<std::string_view> free_flags{
    "--shard",     "--slurm",   "--slurm-task",  "--slurm-folder",
    "--sbatch",    "--jobs",    "--json",        "--html",
    "--sarif",     "--junit",   "--markdown",    "--no-cache",
    "--fetch",     "--sandbox", "--no-sandbox",  "--package-dir",
    "--project",   "--outdir",  "--transcripts", "--seed",
    "--timeout",   "--memory",  "--fail-on",     "--min-trust",
    "--min-score", "--top",     "--against",     "--dep",
    "--dev",       "--dump",    "--fail-fast",   "--compiler-version"};

int deliver_merged(const shard::Run& run, const Arguments& arguments) {
  settings::Settings settings;
  settings.fail_on = arguments.flags.fail_on.value_or(run.fail_on);
  for (const auto& [flag, job, is_given] :
       {std::tuple("--lcov", "test", !arguments.lcov.empty()),
        {"--output", "mutate", !arguments.output.empty()},
        {"--min-score", "mutate", arguments.mutation.min_score.has_value()},
        {"--emit", "mine", !arguments.emitted.empty()}}) {
    if (is_given && run.job != job) {
      throw Error("{} is for `assay {}`, and these are shards of `assay {}`", flag, job, run.job);
    }
  }
  if (run.job == "verify") {
    return deliver(*make_report(verify::merge(run.shards)), arguments, settings, {run.root, {}});
  }
  if (run.job == "test") {
    test::Result result = test::merge(run.shards, arguments.models.schedule_folder);
    if (!arguments.lcov.empty() && result.coverage.empty()) {
      throw Error("--lcov needs shards of Move tests that were run with --coverage");
    }
    return deliver_tests(std::move(result), arguments, settings, run.root);
  }
  if (run.job == "mutate") {
    mutate::Options options{.settings = settings, .min_score = arguments.mutation.min_score};
    mutate::Result result = mutate::merge(run.shards, options);
    return deliver_mutants(std::move(result), options, arguments, run.root);
  }
  return deliver_invariants(mine::merge(run.shards, arguments.flags.jobs), arguments, settings,
                            run.root);
}

}  // namespace

void add_shard_flags(CLI::App& job, Arguments& arguments) {
  Sharding& sharding = arguments.sharding;
  const auto take = [&](const std::string& text) { sharding.shard = shard::parse_shard(text); };
  CLI::Option* shard =
      job.add_option_function<std::string>(
             "--shard", take, "Do share I of N, counting from 1; `report --merge` joins them")
          ->type_name("I/N");
  add_number(job, "--slurm", "[N]", sharding.on_slurm, 1U, shard::most_shards,
             "Run N shards as a Slurm job array, and merge them (default: 4)");
  CLI::Option* slurm = job.get_option("--slurm")->excludes(shard);
  job.add_option("--sbatch", sharding.sbatch_flags, "A flag for sbatch (repeatable)")
      ->allow_extra_args(false)
      ->type_name("FLAG")
      ->needs(slurm);
  job.add_option("--slurm-folder", sharding.folder,
                 "A folder that the nodes share (default: beside the cache)")
      ->type_name("FOLDER")
      ->needs(slurm);
  job.add_option_function<std::string>(std::string(shard::task_flag), take)
      ->group("")
      ->needs(slurm);
  for (const char* name : for_the_merge) {
    if (CLI::Option* other = job.get_option_no_throw(name)) {
      other->excludes(shard);
    }
  }
  for (const char* name : indivisible) {
    if (CLI::Option* other = job.get_option_no_throw(name)) {
      other->excludes(shard, slurm);
    }
  }
}

void settle_shard_flags(const CLI::App& job, Arguments& arguments) {
  Sharding& sharding = arguments.sharding;
  if (!sharding.shard && !sharding.on_slurm) {
    return;
  }
  if (std::ranges::count(arguments.paths, "-") > 0) {
    throw Error("shards cannot share standard input; save it to a file");
  }
  if (arguments.mining.agent.names_agent()) {
    throw Error(
        "a language model would give each shard other candidates; run it once with --no-rank and "
        "--emit FILE, and divide `--candidates FILE`");
  }
  for (const CLI::Option* option : job.get_options()) {
    const std::string name = "--" + option->get_single_name();
    if (option->count() > 0 && option->nonpositional() && !free_flags.contains(name)) {
      sharding.terms[name] = fmt::format("{}", fmt::join(option->results(), " "));
    }
  }
  // A task of a job array has the flags of the run that submitted it, which writes the files.
  if (sharding.shard && sharding.on_slurm) {
    sharding.on_slurm.reset();
    arguments.json = true;
    arguments.coverage |= !arguments.lcov.empty();
    arguments.html = arguments.sarif = arguments.junit = arguments.markdown = "";
    arguments.lcov = arguments.output = arguments.emitted = "";
  }
}

Sharing::Sharing(const Arguments& arguments) : arguments_(arguments) {
  if (arguments.sharding.shard) {
    log_ = std::make_unique<ReadLog>();
  }
}

int Sharing::deliver_share(std::unique_ptr<report::Report> share, shard::Handover handover,
                           const settings::Settings& settings, const fs::path& root) const {
  // `never` lets a shard's step pass so that its file is kept, and must not open the merge's gate.
  const bool is_strict = settings.fail_on == report::FailOn::Warning;
  shard::Origin origin{shard(), root, arguments_.sharding.terms,
                       is_strict ? report::FailOn::Warning : report::FailOn::Error, *log_};
  origin.terms.insert({{"the version of assay", std::string(assay_version())},
                       {"--seed", std::to_string(settings.seed.value_or(0))},
                       {"--timeout", std::to_string(settings.timeout.value_or(0))},
                       {"--memory", std::to_string(settings.memory.value_or(0))},
                       {"--fail-on", is_strict ? "warning" : "error"}});
  return cli::deliver(*as_shard(std::move(share), origin, std::move(handover)), arguments_,
                      settings, {root, {}});
}

int run_merge(const Arguments& arguments) {
  std::vector<fs::path> files;
  std::ranges::transform(arguments.positional, std::back_inserter(files), existing_path);
  return deliver_merged(
      shard::read_run(files, arguments.paths.empty()
                                 ? std::nullopt
                                 : std::optional(existing_path(arguments.paths.back()))),
      arguments);
}

int run_on_slurm(const Arguments& arguments, std::span<const std::string> words) {
  const Sharding& sharding = arguments.sharding;
  const std::optional<fs::path> parent =
      sharding.folder.empty() ? store::cache_folder() : existing_path(sharding.folder);
  if (!parent) {
    throw Error("there is no home folder to keep the shards in; name one with --slurm-folder");
  }

  return deliver_merged(shard::run_on_slurm({sharding.on_slurm.value_or(1),
                                             {words.begin(), words.end()},
                                             arguments.flags.jobs,
                                             sharding.sbatch_flags},
                                            *parent),
                        arguments);
}

}  // namespace assay::cli
