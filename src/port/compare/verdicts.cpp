#include "port/compare/verdicts.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"

namespace assay::port {
namespace {

using Cause = Verdict::Cause;

std::string command_of(const trace::Run& run) {
  std::vector<std::string> words;
  std::ranges::transform(run.arguments, std::back_inserter(words),
                         [](const std::string& word) { return shell_quoted(shorten(word, 60)); });
  return shorten(fmt::to_string(fmt::join(words, " ")), 200);
}

bool are_reordered(const std::vector<std::string>& left, const std::vector<std::string>& right) {
  using Lines = std::multiset<std::string_view>;
  return left.size() == right.size() && left != right &&
         Lines(left.begin(), left.end()) == Lines(right.begin(), right.end());
}

std::set<trace::Value> first_values(const Stream& stream) {
  std::set<trace::Value> values;
  trace::EventReader events = stream.events();
  const trace::Event* event = nullptr;
  for (int count = 0; count < 16 && (event = events.next()) != nullptr; ++count) {
    values.insert(event->values.begin(), event->values.end());
  }
  return values;
}

/// Threads start in any order, so each takes the one whose first values are most like its own.
void add_threads(Flow flow, std::vector<Flow>& flows) {
  constexpr std::size_t most_threads = 64;
  const auto& own = flow.c.run->threads;
  const auto& others = flow.rust.run->threads;
  std::map<const trace::Thread*, std::set<trace::Value>> free;
  for (std::size_t index = 1; index < std::min(others.size(), most_threads); ++index) {
    free[&others[index]] = first_values({flow.rust.trace, flow.rust.run, &others[index]});
  }
  for (std::size_t index = 0; index < std::min({own.size(), others.size(), most_threads});
       ++index) {
    flow.c.thread = &own[index];
    flow.rust.thread = others.data();
    if (index > 0) {
      const std::set<trace::Value> values = first_values(flow.c);
      const auto best = std::ranges::max_element(free, {}, [&](const auto& other) {
        return std::ranges::count_if(other.second,
                                     [&](trace::Value value) { return values.contains(value); });
      });
      flow.rust.thread = best->first;
      free.erase(best);
      flow.departure.offsets.reset();
    }
    flows.push_back(flow);
  }
}

class Judge {
 public:
  Judge(const Recording& golden, const Recording& port, bool allows_any_order)
      : golden_(golden), port_(port), allows_any_order_(allows_any_order) {}

  Verdicts run() {
    std::vector<std::size_t> flow_ends;
    for (const TestRecord& original : golden_.tests) {
      verdicts_.tests.push_back(judge_test(original, port_.test(original.number)));
      flow_ends.push_back(verdicts_.flows.size());
    }
    for (const TestRecord& extra : port_.tests) {
      if (golden_.test(extra.number) == nullptr && !extra.failure.empty()) {
        verdicts_.tests.push_back({extra.number,
                                   extra.line,
                                   extra.title,
                                   TestResult::Fail,
                                   Cause::Port,
                                   {extra.failure},
                                   extra.log});
      }
    }
    // A run that passes may still write the file on which a later test fails.
    bool fails_later = false;
    for (std::size_t test = flow_ends.size(); test-- > 0;) {
      const Verdict& verdict = verdicts_.tests[test];
      const bool is_blamed = verdict.result == TestResult::Fail && verdict.cause == Cause::Port;
      const bool passes = verdict.result == TestResult::Pass;
      fails_later |= is_blamed;
      for (std::size_t index = test == 0 ? 0 : flow_ends[test - 1]; index < flow_ends[test];
           ++index) {
        Flow& flow = verdicts_.flows[index];
        flow.may_blame = is_blamed || (passes && fails_later && flow.is_spoiling);
        flow.is_clean = passes && !flow.is_spoiling;
      }
    }
    return std::move(verdicts_);
  }

 private:
  Verdict judge_test(const TestRecord& original, const TestRecord* ported) {
    Verdict verdict{original.number, original.line, original.title};
    const bool has_run = ported != nullptr && (ported->has_ended || !ported->failure.empty());
    if (has_run) {
      verdict.log = ported->log;
      const bool is_echo = original.has_verdict_of_others && ported->failure == original.failure;
      if (!ported->failure.empty() && !is_echo) {
        verdict.reasons.push_back(ported->failure);
      }
      if (verdict.reasons.empty() && ported->complaints.size() > original.complaints.size()) {
        verdict.reasons.push_back(
            "the script says: " +
            *std::ranges::mismatch(ported->complaints, original.complaints).in1);
      }
      compare_runs(original, *ported, verdict);
    }
    verdict.result = verdict.reasons.empty() ? TestResult::Pass : TestResult::Fail;
    if (!original.passes()) {
      verdict.result = verdict.result == TestResult::Fail || ported == nullptr ? TestResult::Fail
                                                                               : TestResult::NotRun;
      verdict.cause = original.instability.empty() ? Cause::Original : Cause::Instability;
      verdict.reasons = {"on the C program, " + (original.failure.empty()
                                                     ? "the script does not reach it"
                                                     : original.failure)};
      verdict.log = original.log;
    } else if (!has_run) {
      verdict.result = TestResult::NotRun;
      verdict.reasons = {port_.interruption.empty() ? "the script did not reach it"
                                                    : port_.interruption + " before it"};
    } else if (verdict.result == TestResult::Fail && !original.instability.empty()) {
      verdict.cause = Cause::Instability;
    }
    if (verdict.cause == Cause::Instability) {
      verdict.reasons.push_back("the C program differs from itself when repeated: " +
                                original.instability);
    }
    return verdict;
  }

  void compare_runs(const TestRecord& original, const TestRecord& ported, Verdict& verdict) {
    const auto c = golden_.open(original);
    const auto rust = port_.open(ported);
    const std::size_t own = c ? c->runs().size() : 0;
    const std::size_t others = rust ? rust->runs().size() : 0;
    for (std::size_t index = 0; index < std::min(own, others); ++index) {
      Flow flow{original.number, {c, &c->runs()[index]}, {rust, &rust->runs()[index]}};
      if (flow.c.run->arguments.size() != flow.rust.run->arguments.size()) {
        break;
      }
      const Variation variation =
          index < original.variations.size() ? original.variations[index] : Variation{};
      const Behaviour before = behaviour_of(golden_, *c, *flow.c.run);
      Behaviour after = behaviour_of(port_, *rust, *flow.rust.run);
      const bool is_reordered = are_reordered(before.lines, after.lines);
      if (is_reordered && allows_any_order_) {
        after.lines = before.lines;
      }
      flow.departure = departure_of(before, after, variation);
      const bool differs = !flow.departure.description.empty();
      flow.is_spoiling = differs || (!variation.in_files &&
                                     flow.c.run->head.files_sum != flow.rust.run->head.files_sum);
      if (differs && verdict.reasons.size() < 4) {
        verdict.reasons.push_back(fmt::format(
            "`{}`: {}{}", command_of(*flow.c.run), flow.departure.description,
            is_reordered && !allows_any_order_
                ? "; the lines are the same but for their order, which --any-order allows"
                : ""));
      }
      note_caveats(flow);
      add_threads(std::move(flow), verdicts_.flows);
    }
    if (own != others && verdict.reasons.empty() && original.instability.empty()) {
      verdict.reasons.push_back(fmt::format("the script runs the C program {}, and the port {}",
                                            count_of(own, "time"), count_of(others, "time")));
    }
  }

  void note_caveats(const Flow& flow) {
    if (flow.c.run->head.ending == trace::format::Ending::Unknown &&
        flow.c.run->head.broken_writes == 0) {
      verdicts_.caveats.insert(
          fmt::format("test {}: the C program ends by a signal or an exec, so only the script "
                      "checks how the port ends",
                      flow.test));
    }
    for (const auto& [side, run] : {std::pair("C program", flow.c.run), {"port", flow.rust.run}}) {
      if (const std::string gaps = describe_gaps(*run); !gaps.empty()) {
        verdicts_.caveats.insert(
            fmt::format("test {}: the {}'s trace is cut short: {}", flow.test, side, gaps));
      }
      if (run->head.has_unseen_output != 0) {
        verdicts_.caveats.insert(
            fmt::format("test {}: the {}'s output could not be seen, so only the script checks it",
                        flow.test, side));
      }
    }
  }

  const Recording& golden_;
  const Recording& port_;
  bool allows_any_order_;
  Verdicts verdicts_;
};

}  // namespace

std::string_view name_of(TestResult result) {
  return std::array{"pass", "fail", "not-run"}.at(static_cast<std::size_t>(result));
}

Verdicts judge(const Recording& golden, const Recording& port, bool allows_any_order) {
  if (golden.digest != port.digest) {
    throw Error("the two sides were recorded with different test scripts; record them again");
  }
  return Judge(golden, port, allows_any_order).run();
}

}  // namespace assay::port
