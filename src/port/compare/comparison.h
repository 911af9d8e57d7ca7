// Sets the port's flows against the golden ones, and ranks suspects.
#pragma once

#include "port/compare/excerpt.h"
#include "port/options.h"

namespace assay::port {

/// A C value beside the Rust value that stands for it.
struct ValueRow {
  bool is_output = false;
  std::string c_name;
  std::string c_value;
  std::string rust_name;
  std::string rust_value;
  bool differs = false;
};

struct Origin {
  std::string name;
  Place place;
  int last_line = 0;
};

struct Suspect {
  Origin rust;
  /// What it stands for, or is a part of; no name if that is not known.
  Origin c;
  /// Its share of the evidence, from 0 to 1.
  double likelihood = 0;
  int test = 0;
  std::string evidence;
  std::vector<std::string> call_path;
  std::vector<ValueRow> values;
};

/// The two flows round the first difference of a test.
struct AlignedFlow {
  int test = 0;
  std::string evidence;
  std::uint64_t rust_call = 0;
  std::vector<AlignedRow> rows;
};

struct Comparison {
  std::vector<Verdict> tests;
  std::set<std::string> caveats;
  std::vector<Suspect> suspects;
  std::vector<Origin> unreached;
  /// C and Rust names. Only where a test fails, or `wants_flows`.
  std::vector<std::pair<std::string, std::string>> pairs;
  std::vector<AlignedFlow> flows;
  /// What `flows` points into.
  std::array<std::shared_ptr<trace::Catalogue>, 2> catalogues;
  fs::path script;
  std::uint64_t c_calls = 0;
  std::uint64_t rust_calls = 0;
};

Comparison compare(const Recording& golden, const Recording& port, const Options& options,
                   bool wants_flows);

/// The C functions that no test reaches.
std::vector<Origin> unreached_in(const Recording& golden);
std::uint64_t count_calls(const Recording& recording);

}  // namespace assay::port
