// The job: do this Move package's tests, or this P project's test cases, pass?
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/survey.h"
#include "lang/move/coverage.h"
#include "lang/move/suite.h"
#include "lang/p/search/explore.h"
#include "report/finding.h"
#include "settings/settings.h"
#include "shard/shard.h"

namespace assay::test {

using Verdict = move::TestVerdict;

/// What flags say about P projects.
struct ModelOptions {
  /// Its seed and its limits of time and memory come from the settings.
  p::Search search;
  /// Of a test's name.
  std::string prefix;
  std::vector<fs::path> foreign;
  std::optional<p::Schedule> replay;
  /// Where counterexamples are saved; by default, beside the cache.
  fs::path schedule_folder;
  bool uses_real_checker = false;
};

struct Options {
  settings::Settings settings;
  /// Its filter is for P too.
  move::Options move;
  ModelOptions models;
  bool records_coverage = false;
  /// Tests are found, and not run.
  bool only_lists = false;
  /// A package that cannot be tested is a finding, and the others go on.
  bool keep_going = false;
  shard::Shard shard;
};

/// How a P test was explored.
struct Explored {
  std::string strategy;
  std::uint64_t schedules = 0;
  std::uint64_t cut_off = 0;
  double seconds = 0;
  std::size_t states = 0;
  bool is_complete = false;
  bool is_out_of_time = false;
  bool leaves_liveness_open = false;
  /// Of a bug: the text to replay, and where that was saved.
  std::string schedule;
  fs::path schedule_file;
  p::Trace trace;
};

struct TestResult {
  std::string name;
  fs::path package;
  Place place;
  Verdict verdict = Verdict::NotRun;
  std::string reason;
  std::string output;
  std::uint64_t steps = 0;
  std::optional<Explored> explored;
  std::vector<report::Finding> findings;
  /// Other shards run it.
  bool is_elsewhere = false;
};

/// A state or handler of a P machine that some test may run.
struct Site {
  /// For if it is not reached.
  report::Finding finding;
  /// The one that must come first, among the result's sites.
  std::optional<std::size_t> outer;
  bool is_reached = false;
  /// False once a search with its machine has stopped early.
  bool is_judged = true;
};

struct Result {
  std::vector<TestResult> tests;
  std::vector<move::FileCoverage> coverage;
  std::vector<Site> sites;
  /// Other than those of tests and sites.
  std::vector<report::Finding> findings;
  std::vector<PassedOver> passed_over;
  double seconds = 0;
};

/// A Move.toml or a .pproj.
bool is_project_file(const fs::path& file);

/// What `assay test PATH` means: Move.toml and .pproj files, or else loose P sources.
std::vector<fs::path> find_targets(const fs::path& path, const IgnoreRules& excluded);

/// Throws if no test is found or, without `keep_going`, a target does not compile.
Result run_tests(std::span<const fs::path> targets, const Options& options);

}  // namespace assay::test
