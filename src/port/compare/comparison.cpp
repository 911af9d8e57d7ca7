#include "port/compare/comparison.h"

#include "base/error.h"
#include "port/compare/suspects.h"

namespace assay::port {
namespace {

template <typename Visit>
void for_each_run(const Recording& recording, const Visit& visit) {
  for (const TestRecord& test : recording.tests) {
    if (const auto trace = recording.open(test)) {
      std::ranges::for_each(trace->runs(), visit);
    }
  }
}

std::vector<bool> reached_in(const Recording& recording) {
  std::vector<bool> reached(recording.catalogue->functions.size());
  for_each_run(recording, [&](const trace::Run& run) {
    for (std::size_t function = 0;
         run.catalogue == recording.catalogue && function < reached.size(); ++function) {
      reached[function] = reached[function] || run.reached[function];
    }
  });
  return reached;
}

/// Otherwise the C program would pass for its own port.
void require_rust(const Recording& port) {
  const std::vector<bool> reached = reached_in(port);
  for (std::size_t function = 0; function < reached.size(); ++function) {
    if (reached[function] && port.catalogue->functions[function].is_rust) {
      return;
    }
  }
  throw Error("no test reached any Rust function, so nothing is known of the port");
}

}  // namespace

std::vector<Origin> unreached_in(const Recording& golden) {
  const std::vector<bool> reached = reached_in(golden);
  std::map<std::pair<std::string, int>, std::pair<bool, const trace::Function*>> by_place;
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const trace::Function& function = golden.catalogue->functions[index];
    auto& [is_reached, own] = by_place[{function.file, function.line}];
    is_reached |= reached[index];
    own = &function;
  }
  std::vector<Origin> unreached;
  for (const auto& [is_reached, function] : by_place | std::views::values) {
    if (!is_reached) {
      unreached.push_back(origin_of(*function, golden));
    }
  }
  return unreached;
}

std::uint64_t count_calls(const Recording& recording) {
  std::uint64_t calls = 0;
  for_each_run(recording, [&](const trace::Run& run) { calls += run.calls(); });
  return calls;
}

Comparison compare(const Recording& golden, const Recording& port, const Options& options,
                   bool wants_flows) {
  Verdicts verdicts = judge(golden, port, options.settings.port.allows_any_order);
  std::erase_if(verdicts.flows, [&](const Flow& flow) {
    return flow.c.run->catalogue != golden.catalogue || flow.rust.run->catalogue != port.catalogue;
  });
  Comparison comparison{.tests = std::move(verdicts.tests),
                        .caveats = std::move(verdicts.caveats),
                        .unreached = unreached_in(golden),
                        .catalogues = {golden.catalogue, port.catalogue},
                        .script = golden.script,
                        .c_calls = count_calls(golden),
                        .rust_calls = count_calls(port)};
  if (std::ranges::all_of(comparison.tests,
                          [](const Verdict& test) { return test.result == TestResult::Pass; })) {
    require_rust(port);
  }
  if (std::ranges::any_of(verdicts.flows, &Flow::may_blame) || wants_flows ||
      !options.settings.port.pairs.empty()) {
    investigate(golden, port, verdicts.flows, options.settings, wants_flows, comparison);
  }
  return comparison;
}

}  // namespace assay::port
