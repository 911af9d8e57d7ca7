#include "audit/jobs.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "lang/move/package/manifest.h"
#include "lang/move/proof/prover.h"
#include "lang/p/project.h"
#include "mine/report.h"
#include "mutate/report.h"
#include "mutate/targets.h"
#include "port/report.h"
#include "process/tool.h"
#include "report/refusal.h"
#include "test/report.h"
#include "tunnel/output/report.h"
#include "verify/report.h"

namespace assay::audit {
namespace {

using Paths = std::vector<fs::path>;
using Share = std::span<const fs::path>;
using Result = std::unique_ptr<report::Report>;

/// When a job must stop giving Move to a solver: after this share of the budget that is left, or,
/// with no budget, a minute.
Clock::time_point solver_deadline(const Run& run, double share) {
  const Clock::time_point now = Clock::now();
  return now + (run.end ? std::chrono::duration_cast<Clock::duration>((*run.end - now) * share)
                        : std::chrono::minutes(1));
}

template <bool (*is_wanted)(const fs::path&)>
Paths select_all(const Run& run, std::vector<PassedOver>& /*passed_over*/) {
  Paths share;
  std::ranges::copy_if(run.files, std::back_inserter(share), is_wanted);
  return share;
}

bool is_specified_package(const fs::path& file) {
  return move::is_manifest(file) && move::proof::has_specs(file.parent_path());
}

std::set<fs::path> model_sources(const Run& run) {
  std::set<fs::path> sources;
  for (const fs::path& file : run.files | std::views::filter(p::is_project_file)) {
    try {
      std::ranges::copy(p::read_project(file).sources, std::inserter(sources, sources.end()));
    } catch (const Error&) {
      continue;  // The test job says why.
    }
  }
  return sources;
}

Paths select_proofs(const Run& run, std::vector<PassedOver>& passed_over) {
  verify::Discovery found;
  verify::discover_among(run.files, nullptr, found);
  const std::set<fs::path> models = model_sources(run);
  // Other jobs have those.
  std::ranges::copy_if(found.passed_over, std::back_inserter(passed_over), [&](const auto& one) {
    return one.reason != verify::without_specs && !models.contains(one.path);
  });
  Paths share;
  std::ranges::transform(found.files, std::back_inserter(share), &verify::ProofFile::path);
  return share;
}

Result run_verify(Share share, const Run& run) {
  const Options& options = run.options;
  verify::Discovery found{.is_partial = options.since.has_value()};
  for (const fs::path& file : share) {
    found.files.push_back({file, verify::language_by_extension(file)});
  }
  verify::Options chosen = verify::options_from(options.settings);
  chosen.use_cache = options.use_cache;
  chosen.cross_check = options.cross_check;
  chosen.certificates = options.certificates;
  chosen.keep_going = true;
  chosen.move = options.move;
  chosen.move.filter.clear();
  chosen.deadline = solver_deadline(run, 1);
  return make_report(verify::verify(std::move(found), chosen));
}

/// Only `test` can search exhaustively, or until its time is up.
p::Choice choice_of(const Options& options) {
  p::Choice choice{options.models.search, options.move.filter};
  if (choice.search.schedules == 0U) {
    choice.search.schedules.reset();
  }
  if (choice.search.strategy.kind == p::Strategy::Kind::Exhaustive) {
    choice.search.strategy = {};
  }
  return choice;
}

Result run_test(Share share, const Run& run) {
  return make_report(test::run_tests(share, {.settings = run.options.settings,
                                             .move = run.options.move,
                                             .models = run.options.models,
                                             .keep_going = true}));
}

template <bool AgainstSpecs>
Result run_mutate(Share share, const Run& run) {
  const Options& options = run.options;
  // Against tests, the solver only explains survivors, which is worth less than the jobs to come.
  constexpr double share_to_explain = 0.5;
  const mutate::Options chosen{
      .settings = options.settings,
      .against_specs = AgainstSpecs,
      .explains = !AgainstSpecs && process::find_tool("z3"),
      .deadline = solver_deadline(run, AgainstSpecs ? 1 : share_to_explain),
      .use_cache = options.use_cache,
      .min_score = AgainstSpecs ? std::nullopt : options.min_score,
      .keep_going = true};
  mutate::Result result = mutate::mutate_targets(mutate::targets_among(share), {options.move},
                                                 choice_of(options), chosen);
  // The test job has named the packages without tests.
  result.passed_over.clear();
  return result.mutants.empty() && result.findings.empty() ? nullptr
                                                           : make_report(std::move(result), chosen);
}

Result run_mine(Share share, const Run& run) {
  mine::Result result = mine::audit_monitors(share, {run.options.settings, choice_of(run.options)});
  return result.candidates.empty() ? nullptr : make_report(std::move(result));
}

Paths select_port(const Run& run, std::vector<PassedOver>& passed_over) {
  const settings::PortSettings& port = run.options.settings.port;
  if (run.options.checks_port) {
    return {port.c, port.rust, port.tests, run.path};
  }
  if (!port.rust.empty()) {
    passed_over.push_back({port.rust, "a port, which --port checks by running its scripts"});
  }
  return {};
}

Result run_port(Share /*share*/, const Run& run) {
  return make_report(port::check({run.options.settings}, run.options.illustrates));
}

Result run_tunnel(Share share, const Run& run) {
  std::vector<tunnel::Result> results =
      tunnel::audit_structure(run.path, share, run.options.settings);
  return results.empty() ? nullptr : make_report(std::move(results));
}

bool nothing(const fs::path& /*file*/) { return false; }

}  // namespace

std::span<const Job> jobs() {
  using test::is_project_file;
  static constexpr std::array table{
      Job{"tunnel", tunnel::is_graph_or_source, select_all<tunnel::is_graph_or_source>, run_tunnel,
          false, true},
      Job{.name = "test",
          .wants = is_project_file,
          .select = select_all<is_project_file>,
          .run = run_test,
          .gates = true,
          .can_be_recalled = true},
      Job{"verify", verify::may_be_proof, select_proofs, run_verify, true},
      Job{.name = "mine",
          .wants = p::is_project_file,
          .select = select_all<p::is_project_file>,
          .run = run_mine,
          .can_be_recalled = true},
      Job{.name = "port",
          .wants = nothing,
          .select = select_port,
          .run = run_port,
          .gates = true,
          .is_indivisible = true},
      Job{.name = "mutate",
          .wants = is_project_file,
          .select = select_all<is_project_file>,
          .run = run_mutate<false>,
          .can_be_recalled = true},
      Job{.name = "mutate against specs",
          .wants = is_project_file,
          .select = select_all<is_specified_package>,
          .run = run_mutate<true>,
          .can_be_recalled = true},
  };
  return table;
}

}  // namespace assay::audit
