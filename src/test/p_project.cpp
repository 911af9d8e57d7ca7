#include <algorithm>

#include "base/text.h"
#include "report/progress.h"
#include "report/refusal.h"

#include "test/languages.h"

namespace assay::test {
namespace {

using p::Fate;
using report::Finding;
using report::Level;

std::vector<const p::Test*> selected(const p::Program& program, const Options& options) {
  const std::optional<p::Schedule>& replay = options.models.replay;
  std::vector<const p::Test*> tests;
  for (const p::Test& test : program.tests) {
    if (contains(test.name, options.move.filter) && test.name.starts_with(options.models.prefix)) {
      tests.push_back(&test);
    }
  }
  if (!replay) {
    return tests;
  }
  // PChecker writes the prefix that it was given, or nothing.
  const std::string& wanted = replay->test.empty() ? options.models.prefix : replay->test;
  const bool has_exact = std::ranges::count(tests, wanted, &p::Test::name) > 0;
  std::erase_if(tests, [&](const p::Test* test) {
    return has_exact ? test->name != wanted : !test->name.starts_with(wanted);
  });
  if (tests.size() != 1) {
    throw report::Refusal(
        {{.rule = "bad-schedule",
          .message =
              tests.empty()
                  ? fmt::format(
                        "the schedule is for the test `{}`, which is not among those selected",
                        wanted)
                  : "the schedule does not say which test it is for",
          .next_step = "name the test with -tc; --list-tests shows the names"}});
  }
  return tests;
}

/// So that even one test can use many machines. The default budget is of steps, which no shard
/// could count for the others, and is brief.
bool divides_schedules(const Options& options) {
  const ModelOptions& models = options.models;
  return models.search.schedules.value_or(0) >= options.shard.count && !models.replay &&
         !models.uses_real_checker && models.search.strategy.kind != p::Strategy::Kind::Exhaustive;
}

bool is_unobserved(const p::Program& program, const p::Site& site) {
  const auto event = std::ranges::find(program.events, site.span.text(), &p::Event::name);
  return site.is_handler && site.machine->is_monitor && event != program.events.end() &&
         !site.machine->observes[event - program.events.begin()];
}

class ProjectRun {
 public:
  ProjectRun(const p::Program& program, const Options& options)
      : program_(program),
        options_(options),
        search_(options.models.search.under(options.settings)),
        reached_(program.sites.size()) {
    if (search_.schedules && divides_schedules(options)) {
      std::tie(search_.first_schedule, search_.schedules) =
          options.shard.stretch_of(*search_.schedules);
    }
  }

  void run(std::span<const p::Test* const> tests, std::span<TestResult> results, Workers& workers) {
    report::Progress progress("test",
                              std::ranges::count(results, false, &TestResult::is_elsewhere));
    for (std::size_t at = 0; at < tests.size(); ++at) {
      if (results[at].is_elsewhere) {
        note_machines(*tests[at], true);
        continue;
      }
      double done = 0;
      const auto on_progress = [&](double share) {
        done += share;
        progress.advance(share);
      };
      const std::optional<p::Schedule>& replay = options_.models.replay;
      record(*tests[at],
             replay ? explore_one(program_, *tests[at], search_, *replay)
                    : explore(program_, *tests[at], search_, workers, on_progress),
             results[at]);
      progress.advance(1 - done);
    }
  }

  void add_sites(std::vector<Site>& sites) {
    const std::size_t first = sites.size();
    for (std::size_t at = 0; at < reached_.size(); ++at) {
      const p::Site& site = program_.sites[at];
      const p::State& outer = site.is_handler ? *site.state : *site.machine->start;
      const bool is_start = !site.is_handler && &outer == site.state;
      sites.push_back(
          {{.rule = site.is_handler ? "unreached-handler" : "unreached-state",
            .level = Level::Note,
            .message = site.is_handler ? fmt::format("no schedule handles {} in {}.{}", site.span,
                                                     site.machine->name, site.state->name)
                       : is_start
                           ? fmt::format("no schedule creates {}, or enters {}", site.machine->name,
                                         site.span)
                           : fmt::format("no schedule enters {}.{}", site.machine->name, site.span),
            .place = site.span.place(),
            .is_in_summary = true},
           is_start ? std::nullopt : std::optional(first + outer.site),
           reached_[at],
           is_judged_[site.machine] && !is_unobserved(program_, site)});
    }
  }

 private:
  void record(const p::Test& test, p::Exploration found, TestResult& result) {
    result.steps = found.steps;
    Explored& explored = result.explored.emplace(Explored{
        options_.models.replay ? "replay" : name_of(search_.strategy),
        found.schedules - search_.first_schedule, found.cut_off, found.seconds, found.states,
        found.is_complete, found.is_out_of_time, found.leaves_liveness_open});
    if (found.stop && found.stop->fate == Fate::Dropped) {
      throw report::Refusal(
          {{.rule = "bad-schedule", .message = found.stop->message, .place = result.place}});
    }
    if (found.stop && is_bug(found.stop->fate)) {
      result.verdict = Verdict::Fail;
      result.reason = found.stop->message;
      report_bug(found, *found.stop, result, explored);
    } else if (found.stop || explored.schedules == 0) {
      result.reason = found.stop ? found.stop->message : "no schedule ended within the time limit";
      result.findings.push_back(
          {.rule = "test-not-run",
           .message = fmt::format("{} was not run to its end: {}", test.name, result.reason),
           .place = found.stop ? found.stop->span.place() : result.place,
           .next_step =
               found.stop ? "define it in P and pass --foreign FILE, or pass --engine p" : ""});
    } else {
      result.verdict = Verdict::Pass;
      state_bound(result, options_.models);
    }
    explored.trace = std::move(found.trace);
    note_machines(test, result.verdict == Verdict::Pass && !options_.models.replay);
    for (std::size_t site = 0; site < found.reached.size(); ++site) {
      reached_[site] = reached_[site] || found.reached[site];
    }
  }

  void report_bug(const p::Exploration& found, const p::Ending& bug, TestResult& result,
                  Explored& explored) {
    Finding& finding = result.findings.emplace_back(
        Finding{.rule = "test-failed",
                .message = fmt::format("{} failed: {}", result.name, bug.message),
                .place = bug.span.place(),
                .evidence = evidence_of(found.trace)});
    if (!options_.models.replay) {
      finding.message += fmt::format(
          "\nSchedule {} reached this in {}{}.", found.schedules,
          count_of(found.found_steps, "step"),
          bug.steps < found.found_steps ? fmt::format("; these {} do too", bug.steps) : "");
      explored.schedule = as_text(found.schedule);
      save_schedule(result, options_.models);
    }
  }

  /// A search that stopped early says nothing of what its machines can reach.
  void note_machines(const p::Test& test, bool is_whole) {
    std::vector<const p::MachineType*> machines = test.monitors;
    std::ranges::transform(*test.bindings | std::views::values, std::back_inserter(machines),
                           &p::Binding::machine);
    for (const p::MachineType* machine : machines) {
      is_judged_.try_emplace(machine, true).first->second &= is_whole;
    }
  }

  const p::Program& program_;
  const Options& options_;
  p::Search search_;
  std::vector<bool> reached_;
  std::map<const p::MachineType*, bool> is_judged_;
};

}  // namespace

void test_p_project(const fs::path& path, const Options& options, Workers& workers, Result& result,
                    std::set<fs::path>& used) {
  const p::Project project = p::read_project(path);
  used.insert(project.included.begin(), project.included.end());
  for (const Place& place : project.absent) {
    result.findings.push_back(
        {"missing-input", Level::Note, "this input does not exist, and is passed over", place});
  }
  const std::unique_ptr<p::Program> program = compile(project, options.models.foreign);
  for (const p::Site& site : program->sites) {
    if (is_unobserved(*program, site)) {
      result.findings.push_back(
          {.rule = "unobserved-event",
           .level = Level::Warning,
           .message = fmt::format("{} does not observe {}, so this handler never runs",
                                  site.machine->name, site.span),
           .place = site.span.place(),
           .next_step = "add the event after `observes`"});
    }
  }
  const std::vector<const p::Test*> tests = selected(*program, options);
  for (const p::Test* test : tests) {
    result.tests.push_back(
        {.name = test->name,
         .package = path,
         .place = test->span.place(),
         .is_elsewhere = !divides_schedules(options) && !options.shard.owns(result.tests.size())});
  }
  const std::span<TestResult> results = std::span(result.tests).last(tests.size());
  if (options.only_lists || tests.empty()) {
    return;
  }
  if (options.models.uses_real_checker) {
    run_real_checker(project, options, results);
  } else {
    ProjectRun run(*program, options);
    run.run(tests, results, workers);
    run.add_sites(result.sites);
  }
}

}  // namespace assay::test
