#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/ignore_rules.h"
#include "base/source.h"
#include "process/sandbox.h"
#include "report/finding.h"

namespace assay::settings {

inline constexpr const char* file_name = "assay.toml";

inline constexpr unsigned most_jobs = 1024;
inline constexpr double least_seconds = 0.001;
inline constexpr double most_seconds = 1e7;
inline constexpr std::uint64_t most_mebibytes = std::uint64_t{1} << 30;
inline constexpr int highest_trust = 5;

const std::map<std::string, report::FailOn>& fail_on_names();
const std::map<std::string, process::SandboxKind>& sandbox_names();

/// An axiom that a settings file accepts.
struct Allowance {
  std::string axiom;
  Place place;
};

/// A C function and the Rust function that stands for it.
struct FunctionPair {
  std::string c;
  std::string rust;
  Place place;
};

/// Where a project's port is, for `assay port` and `assay audit --port`. Paths are absolute.
struct PortSettings {
  fs::path c;
  fs::path rust;
  fs::path tests;
  std::string program;
  /// A run may print its lines in another order than the C program does.
  bool allows_any_order = false;
  std::vector<FunctionPair> pairs;
};

/// What flags, or one file, ask for.
struct Settings {
  std::optional<unsigned> jobs;
  std::optional<double> timeout;
  std::optional<std::uint64_t> memory;
  std::optional<std::uint64_t> seed;
  std::optional<report::FailOn> fail_on;
  std::optional<process::SandboxKind> sandbox;
  std::optional<int> min_trust;
  std::vector<fs::path> readable;
  std::vector<Allowance> allowances;
  IgnoreRules excluded;
  PortSettings port;
};

/// The assay.toml nearest to `folder`.
std::optional<fs::path> project_file(const fs::path& folder);

/// The user's settings, overridden by those of the project at `folder`, overridden by `flags`.
/// Allowances are the user's alone, since a project's go file by file. Throws on a faulty file.
Settings resolve(const Settings& flags, const fs::path& folder);

/// The allowances of the assay.toml nearest to `folder`.
std::vector<Allowance> project_allowances(const fs::path& folder);

}  // namespace assay::settings
