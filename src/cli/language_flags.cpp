#include "cli/language_flags.h"

#include "base/text.h"

namespace assay::cli {
namespace {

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

}  // namespace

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

void add_search_flags(CLI::App& app, Arguments& arguments, const std::string& budget) {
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
  app.add_option("-f,--filter", options.filter,
                 "Only the tests, or the functions to verify, whose name holds this")
      ->type_name("TEXT");
  add_max_steps(app, arguments);
  static const std::map<std::string, move::Version> versions{
      {"1", move::Version::V1},     {"2", move::Version::Latest}, {"2.0", move::Version::V2_0},
      {"2.1", move::Version::V2_1}, {"2.2", move::Version::V2_2}, {"2.3", move::Version::V2_3}};
  add_choice(app, "--language-version", options.version, versions, "Of Move (default: 2.3)");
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

}  // namespace assay::cli
