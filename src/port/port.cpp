#include "port/port.h"

#include <sstream>

#include "base/text.h"
#include "port/findings.h"
#include "port/show.h"

namespace assay::port {
namespace {

constexpr std::uint64_t most_calls_in_text = 5000;

Recorded::Side save(Recording& recording, const fs::path& folder, std::string_view kind,
                    std::vector<report::Finding>& findings) {
  save_recording(recording, folder);
  Recorded::Side side{folder, recording.tests.size(), count_calls(recording)};
  for (const TestRecord& test : recording.tests) {
    if (const auto trace = recording.open(test)) {
      side.bytes += trace->bytes();
      std::ostringstream text;
      print_tree(*trace, {.most_calls = most_calls_in_text}, text);
      replace_file(folder / fmt::format("test{}_{}_flow.txt", test.number, kind), text.view());
    }
  }
  std::ranges::move(findings_of(recording), std::back_inserter(findings));
  return side;
}

}  // namespace

void require(const Options& options, Needs needs) {
  const settings::PortSettings& port = options.settings.port;
  for (const auto& [is_missing, flag] :
       {std::pair(needs.c && port.c.empty(), "--c DIR"),
        {needs.rust && port.rust.empty(), "--rust DIR"},
        {port.tests.empty(), "--tests SCRIPT"},
        {needs.program && port.program.empty(), "--program PATH"}}) {
    if (is_missing) {
      throw Error("this needs {}, or the same under [port] in assay.toml", flag);
    }
  }
  for (const fs::path& folder : {port.c, port.rust}) {
    if (!folder.empty() && !fs::is_directory(folder)) {
      throw Error("{} is not a folder", folder.string());
    }
  }
  if (trim(read_script(port.tests)).empty()) {
    throw Error("{} is empty", port.tests.string());
  }
}

void require_baseline(const Recording& golden) {
  const auto passes = [](const TestRecord& test) {
    return test.passes() || (test.has_ended && !test.instability.empty());
  };
  if (std::ranges::none_of(golden.tests, passes)) {
    const TestRecord& first = golden.tests.at(0);
    throw Error(
        "no test passes on the C program, so there is nothing to hold the port to.\n{}:{}: {}\n{}",
        golden.script, std::max(first.line, 1), first.failure, first.log);
  }
}

Comparison compare_steadily(Recorder& recorder, Recording& golden, const Recording& port,
                            bool wants_flows) {
  const Options& options = recorder.bench().options();
  if (!options.settings.port.c.empty() &&
      std::ranges::any_of(judge(golden, port, options.settings.port.allows_any_order).flows,
                          &Flow::may_blame)) {
    recorder.repeat_original(golden);
  }
  return compare(golden, port, options, wants_flows);
}

Comparison check(const Options& options, bool wants_flows) {
  require(options, {.c = true, .rust = true});
  Recorder recorder(options);
  Trial golden = recorder.record_original();
  require_baseline(golden.recording);
  const Trial port = recorder.record_port(&golden.recording);
  return compare_steadily(recorder, golden.recording, port.recording, wants_flows);
}

Recorded record(const Options& options, const fs::path& flows) {
  const settings::PortSettings& given = options.settings.port;
  require(options, {.c = given.rust.empty()});
  require_replaceable(flows / "c");
  require_replaceable(flows / "rust");
  Recorder recorder(options);
  Recorded recorded;
  std::optional<Recording> golden;
  if (!given.c.empty()) {
    Trial trial = recorder.record_original();
    require_baseline(trial.recording);
    recorded.sides.push_back(save(trial.recording, flows / "c", "golden", recorded.findings));
    golden = std::move(trial.recording);
    add_unreached(unreached_in(*golden), recorded.findings);
  } else if (is_recording(flows / "c")) {
    golden = load_recording(flows / "c");
    recorder.adopt(*golden);
  }
  if (!given.rust.empty()) {
    Trial trial = recorder.record_port(golden ? &*golden : nullptr);
    recorded.sides.push_back(save(trial.recording, flows / "rust", "port", recorded.findings));
  }
  return recorded;
}

Comparison compare_saved(const Options& options, const fs::path& golden_folder,
                         const fs::path& port_folder, bool wants_flows) {
  Recording golden = load_recording(golden_folder);
  if (options.settings.port.rust.empty()) {
    if (!is_recording(port_folder)) {
      throw Error(
          "there are no flows of the port in {}; give --rust, here or to `assay port record`",
          port_folder.string());
    }
    return compare(golden, load_recording(port_folder), options, wants_flows);
  }
  require(options, {});
  Recorder recorder(options);
  recorder.adopt(golden);
  const Trial port = recorder.record_port(&golden);
  return compare_steadily(recorder, golden, port.recording, wants_flows);
}

}  // namespace assay::port
