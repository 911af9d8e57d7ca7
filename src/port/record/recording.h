// What one side did under the test script: a folder of traces, and flows.json.
#pragma once

#include "port/script/suite.h"
#include "trace/reader.h"

namespace assay::port {

/// How a run of the C program differed when it was repeated.
struct Variation {
  bool in_ending = false;
  bool in_files = false;
  bool in_all_output = false;
  /// It stopped sooner or later, and agreed as far as it went.
  bool in_length = false;
  std::set<std::size_t> in_lines;
};

struct TestRecord {
  int number = 0;
  int line = 0;
  std::string title;
  bool has_ended = false;
  /// Why the script failed it; empty if it did not.
  std::string failure;
  /// The lines in which the script said FAIL, which some do and still exit 0.
  std::vector<std::string> complaints;
  /// The end of what the script printed.
  std::string log;
  Counters counters;
  /// In the recording's folder; empty if the program did not run.
  std::string trace;
  /// It holds the script's last words, which fail it for earlier tests.
  bool has_verdict_of_others = false;
  /// How it differed from itself when repeated; empty if it did not.
  std::string instability;
  /// For each run.
  std::vector<Variation> variations;

  /// It ended, with no failure of its own.
  bool passes() const { return has_ended && (failure.empty() || has_verdict_of_others); }
};

struct Recording {
  fs::path folder;
  /// The user's folder that the catalogue's files are relative to, and their script.
  std::string origin;
  std::string script;
  /// Of the script's text, which both sides must share.
  std::string digest;
  /// The scratch folder, whose name may show in the program's output.
  std::string scratch;
  double seconds = 0;
  /// What cut the script short; empty if nothing did.
  std::string interruption;
  std::vector<TestRecord> tests;
  /// Which of the script's statements run the program.
  std::vector<bool> statements;
  std::shared_ptr<trace::Catalogue> catalogue;

  const TestRecord* test(int number) const;
  /// Null if the program did not run. Throws if one of its runs could not be recorded.
  std::shared_ptr<trace::Trace> open(const TestRecord& test) const;
};

bool is_recording(const fs::path& folder);
Recording load_recording(const fs::path& folder);
/// Throws if something other than a recording is there.
void require_replaceable(const fs::path& folder);
/// Moves the recording to the folder, in place of an earlier one.
void save_recording(Recording& recording, const fs::path& folder);

}  // namespace assay::port
