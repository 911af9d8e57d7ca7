// For mutants that the tests miss: a test that kills each, or a proof that none can.
#pragma once

#include <string>
#include <vector>

#include "lang/move/mutation/call_graph.h"
#include "lang/move/mutation/patch.h"
#include "lang/move/suite.h"
#include "smt/z3.h"

namespace assay::move::killing {

/// A mutant, named so that it can be found in any build of its package.
struct Quarry {
  /// `0x1::module::function`
  std::string function;
  /// Within that function's body.
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::string replacement;

  bool is_equivalent = false;
  /// A call, and what the original and the mutant make of it.
  std::string difference;
  /// The full name of a test that was run, and that passes on the original and fails on this.
  std::string test;
};

struct Draft {
  const Function* target = nullptr;
  /// With `name_mark` for its name.
  std::string text;
  /// The quarry that it is meant to kill.
  std::set<std::size_t> kills;
};

struct Hunt {
  const Suite& suite;
  const CallGraph& graph;
  const Options& options;
  const settings::Settings& settings;
  smt::Z3& solver;
  /// For each query.
  process::Seconds time;
  Workers& workers;
};

/// Settles what is equivalent and what differs, and gives few tests that should kill the latter.
std::vector<Draft> draft_tests(const Hunt& hunt, std::span<Quarry> quarry);
/// Compiles the drafts into a copy of the package and runs them. Gives a diff that adds those that
/// are needed and do as they should.
std::string prove_drafts(const Hunt& hunt, std::vector<Draft> drafts, std::span<Quarry> quarry);

/// The edit, in this build.
std::unique_ptr<Patch> patch_of(const CallGraph& graph, const Quarry& quarry);

}  // namespace assay::move::killing
