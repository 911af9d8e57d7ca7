// `--engine p`. The user has asked for the project's C# to run, so it is not confined.
#include <re2/re2.h>

#include "base/text.h"
#include "process/sandbox.h"
#include "process/scratch.h"
#include "process/tool.h"
#include "report/progress.h"
#include "report/refusal.h"
#include "test/languages.h"

namespace assay::test {
namespace {

using Kind = p::Strategy::Kind;

constexpr std::uint64_t default_schedules = 1000;
constexpr process::Seconds patience{600};

std::string tail_of(const process::Outcome& outcome) {
  constexpr std::size_t longest = 1500;
  const std::string all = outcome.out + outcome.err;
  return std::string(
      trim(std::string_view(all).substr(all.size() - std::min(all.size(), longest))));
}

std::optional<fs::path> file_ending(const fs::path& folder, std::string_view ending) {
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
    if (entry.path().native().ends_with(ending) && !contains(entry.path().native(), "/obj/")) {
      return entry.path();
    }
  }
  return std::nullopt;
}

class RealChecker {
 public:
  RealChecker(const p::Project& project, const Options& options) : options_(options) {
    const auto tool = process::find_tool("p");
    if (!tool) {
      throw Error(
          "--engine p needs the real `p`. To install it: dotnet tool install --global p --version "
          "3.1.0");
    }
    if (options.models.search.strategy.kind == Kind::Exhaustive ||
        !options.models.foreign.empty()) {
      throw Error("--engine p goes with neither --foreign nor an exhaustive search");
    }
    program_ = tool->program;
    std::size_t count = 0;
    for (const auto* files : {&project.sources, &project.foreign_sources}) {
      for (const fs::path& file : *files) {
        write_file(scratch_.path() / "in" / std::to_string(count++) / file.filename(),
                   read_file(file));
      }
    }
    write_file(scratch_.path() / "Model.pproj",
               "<Project><ProjectName>Model</ProjectName><InputFiles><PFile>in</PFile></"
               "InputFiles><OutputDir>out</OutputDir></Project>\n");
    const process::Outcome built = run({"compile"}, patience);
    const auto library = file_ending(scratch_.path() / "out", "/Model.dll");
    if (!built.succeeded() || !library) {
      throw report::Refusal({{.rule = "compile-error",
                              .message = "`p compile` failed:\n" + tail_of(built),
                              .place = {project.path}}});
    }
    library_ = *library;
  }

  void check(TestResult& test) const {
    const fs::path output = scratch_.path() / "checked";
    fs::remove_all(output);
    const double seconds =
        std::ceil(options_.settings.timeout.value_or(options_.models.search.time.count()));
    const process::Outcome outcome =
        run(arguments(test.name, output, seconds), patience + process::Seconds(seconds));
    // It runs every test whose name starts with this one's.
    const std::size_t start =
        std::min(outcome.out.find(fmt::format("Test case :: {}\n", test.name)), outcome.out.size());
    const std::string own =
        outcome.out.substr(start, outcome.out.find("Test case ::", start + 1) - start);
    int bugs = -1;
    Explored& explored =
        test.explored.emplace(Explored{.strategy = "p check", .seconds = outcome.elapsed.count()});
    RE2::PartialMatch(own, R"((?:Found|Reproduced) (\d+) bugs?\.)", &bugs);
    RE2::PartialMatch(own, R"(Explored (\d+) schedule)", &explored.schedules);
    if (bugs == 0 && explored.schedules > 0) {
      test.verdict = Verdict::Pass;
      test.reason =
          fmt::format("`p check` found no bug in {}", count_of(explored.schedules, "schedule"));
      return;
    }
    test.verdict = bugs > 0 ? Verdict::Fail : Verdict::NotRun;
    test.reason =
        bugs > 0 ? "`p check` found a bug" : "`p check` gave no verdict: " + tail_of(outcome);
    const auto schedule = file_ending(output, ".schedule");
    if (std::string error;
        bugs > 0 && schedule && !contains(outcome.out.substr(start + own.size()), "Test case ::")) {
      explored.schedule = read_file(*schedule);
      if (RE2::PartialMatch(read_file(fs::path(*schedule).replace_extension(".txt")),
                            "<ErrorLog> (.*)", &error)) {
        test.reason += ": " + error;
      }
    }
    test.findings.push_back({bugs > 0 ? "test-failed" : "test-not-run", report::Level::Error,
                             fmt::format("{}: {}", test.name, test.reason), test.place});
    save_schedule(test, options_.models);
  }

 private:
  std::vector<std::string> arguments(const std::string& test, const fs::path& output,
                                     double seconds) const {
    const p::Search& search = options_.models.search;
    std::vector<std::string> all{"check",
                                 library_,
                                 "-tc",
                                 test,
                                 "-o",
                                 output,
                                 "-t",
                                 fmt::format("{}", seconds),
                                 "-s",
                                 std::to_string(search.schedules.value_or(default_schedules)),
                                 "--seed",
                                 std::to_string(options_.settings.seed.value_or(0) % INT32_MAX),
                                 "--max-steps",
                                 std::to_string(search.bounds.unfair_steps),
                                 std::to_string(search.bounds.fair_steps)};
    if (const auto& replay = options_.models.replay) {
      write_file(scratch_.path() / "given.schedule",
                 p::as_text({test, replay->is_fair, replay->most_temperature, replay->decisions}));
      return {"check", library_, "-tc", test, "-o", output, "-r", "given.schedule"};
    }
    if (search.bounds.temperature) {
      all.insert(all.end(),
                 {"--liveness-temperature-threshold", std::to_string(*search.bounds.temperature)});
    }
    if (search.bounds.fails_at_bound) {
      all.emplace_back("--fail-on-maxsteps");
    }
    if (search.strategy.kind != Kind::Mix) {
      std::ranges::transform(split("--sch-" + name_of(search.strategy), ":"),
                             std::back_inserter(all),
                             [](std::string_view word) { return std::string(word); });
    }
    return all;
  }

  process::Outcome run(std::vector<std::string> words, process::Seconds time) const {
    return process::Sandbox(process::SandboxKind::None)
        .run(
            {.program = program_,
             .arguments = std::move(words),
             .environment = whole_environment(),
             .folder = scratch_.path(),
             .limits = {
                 .time = time, .output = 256 * process::mebibyte, .disk = process::no_disk_limit}});
  }

  const Options& options_;
  process::Scratch scratch_;
  fs::path program_;
  fs::path library_;
};

}  // namespace

void run_real_checker(const p::Project& project, const Options& options,
                      std::span<TestResult> tests) {
  report::Progress progress("p check", tests.size());
  const RealChecker checker(project, options);
  for (TestResult& test : tests) {
    if (!test.is_elsewhere) {
      checker.check(test);
    }
    progress.advance();
  }
}

}  // namespace assay::test
