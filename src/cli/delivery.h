// What every command shares: its common arguments, its paths, and how its result reaches the user.
#pragma once

#include "agent/agent.h"
#include "report/report.h"
#include "settings/settings.h"

namespace assay::cli {

inline constexpr int status_passed = 0;
inline constexpr int status_findings = 1;
inline constexpr int status_could_not_run = 2;

struct CommonArguments {
  settings::Settings flags;
  bool json = false;
  bool no_cache = false;
  // Reports to write.
  std::string html;
  std::string sarif;
  std::string junit;
  std::string markdown;

  /// Those that were asked for.
  std::vector<std::string> report_files() const;
};

/// Such as "0.1.0".
std::string_view assay_version();

/// Absolute. Throws if there is nothing there.
fs::path existing_path(const std::string& given);
/// So that a long run does not end by finding that it has nowhere to write.
void require_place_for(const fs::path& file);
/// The same, and throws if a file is there whose start lacks the mark: a slip of the hand must not
/// replace a script or a Makefile by a report.
void require_own(const fs::path& file, std::string_view mark);
/// The folder that reported paths are relative to: the deepest that holds all of these.
fs::path root_of(std::span<const fs::path> paths);
/// Beside the cache, unless the user named one.
void choose_transcript_folder(agent::Options& options);

std::string read_standard_input();
/// Says why a job could not be done.
void print_failure(const std::exception& error, std::ostream& out, bool colour);
void print_failure(const std::exception& error);

/// Those that flags ask for.
void write_reports(const report::Report& result, const CommonArguments& arguments,
                   const settings::Settings& settings, const report::PathStyle& paths);
/// Throws if standard output could not be written.
void flush_output();
/// Writes the reports, prints the result, and gives the exit status.
int deliver(const report::Report& result, const CommonArguments& arguments,
            const settings::Settings& settings, report::PathStyle paths);

}  // namespace assay::cli
