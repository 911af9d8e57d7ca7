#pragma once

#include <string>
#include <vector>

#include "cli/delivery.h"
#include "mine/mine.h"
#include "mutate/move_tests.h"
#include "test/test.h"
#include "verify/options.h"

namespace assay::cli {

struct Sharding {
  std::optional<shard::Shard> shard;
  /// The flags on which all shards must agree.
  std::map<std::string, std::string> terms;
  /// How many shards to submit.
  std::optional<unsigned> on_slurm;
  std::vector<std::string> sbatch_flags;
  std::string folder;
};

struct Arguments : CommonArguments {
  std::vector<std::string> paths;
  /// For commands where a flag may give the path instead.
  std::vector<std::string> positional;
  std::string prover;
  verify::Options proofs;
  move::Options move;
  bool fetch = false;
  test::ModelOptions models;
  std::vector<std::string> foreign;
  std::string replay;
  bool list_tests = false;
  bool coverage = false;
  std::string lcov;
  mutate::Options mutation;
  mutate::MoveOptions move_mutation;
  std::vector<std::string> move_sources;
  std::string generated_mutants;
  std::string mutant_folder;
  bool no_overwrite = false;
  std::string written_tests;
  std::string prover_settings;
  std::vector<std::string> prover_arguments;
  std::optional<double> budget;

  Sharding sharding;

  std::string output;
  std::string emitted;
  std::string saved_report = "report.txt";
  bool merges = false;
  std::string mutants_shown = "alive";
  mine::Options mining;
  std::string candidates;
  std::string intent;
  bool shows_all = false;
  bool shows_provers = false;
  bool pins_provers = false;
};

// Each prints its report and gives the exit status, or throws.

int run_verify(const Arguments& arguments);
int run_test(const Arguments& arguments);
int run_mutate(const Arguments& arguments);
int run_mine(const Arguments& arguments);
int run_report(const Arguments& arguments);
int run_doctor(const Arguments& arguments);

}  // namespace assay::cli
