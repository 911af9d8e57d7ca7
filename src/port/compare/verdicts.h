// Which tests pass, and which of their threads are to be set side by side.
#pragma once

#include "port/record/behaviour.h"

namespace assay::port {

enum class TestResult : std::uint8_t { Pass, Fail, NotRun };

std::string_view name_of(TestResult result);

struct Verdict {
  int number = 0;
  int line = 0;
  std::string title;
  TestResult result = TestResult::Pass;
  /// Whose doing a failure is.
  enum class Cause : std::uint8_t { Port, Original, Instability } cause = Cause::Port;
  std::vector<std::string> reasons;
  std::string log;
};

struct Stream {
  std::shared_ptr<trace::Trace> trace;
  const trace::Run* run = nullptr;
  const trace::Thread* thread = nullptr;

  trace::EventReader events() const { return {*trace, *run, *thread}; }
};

/// One thread of one run, on both sides.
struct Flow {
  int test = 0;
  Stream c;
  Stream rust;
  /// Its test passes and it behaves as the original, so it shows what a right port looks like.
  bool is_clean = false;
  /// Whether a fault found here explains a failure.
  bool may_blame = false;
  /// It differs in what it prints, writes or returns, which may spoil the input of later runs.
  bool is_spoiling = false;
  Departure departure;
};

struct Verdicts {
  std::vector<Verdict> tests;
  std::vector<Flow> flows;
  /// What limits the evidence.
  std::set<std::string> caveats;
};

Verdicts judge(const Recording& golden, const Recording& port, bool allows_any_order);

}  // namespace assay::port
