#include "port/record/behaviour.h"

#include <re2/re2.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"

namespace assay::port {
namespace {

using trace::format::Ending;
using trace::format::ProcessHead;

bool end_alike(const ProcessHead& left, const ProcessHead& right) {
  return left.ending == right.ending && left.status == right.status;
}

void note_variation(const Behaviour& first, const Behaviour& second, Variation& variation,
                    std::string& instability) {
  const ProcessHead& one = first.run->head;
  const ProcessHead& other = second.run->head;
  variation.in_files |= one.files_sum != other.files_sum;
  if (one.broken_writes + other.broken_writes > 0) {
    // How far it got before its reader left is a race, and no fault of the test.
    variation.in_ending = variation.in_all_output = true;
    return;
  }
  if (!end_alike(one, other)) {
    variation.in_ending = true;
    instability = fmt::format("once it {}, and once it {}", trace::describe_ending(one),
                              trace::describe_ending(other));
  }
  variation.in_all_output |=
      first.lines.size() != second.lines.size() || one.later_output_sum != other.later_output_sum;
  for (std::size_t line = 0; line < std::min(first.lines.size(), second.lines.size()); ++line) {
    if (first.lines[line] != second.lines[line]) {
      variation.in_lines.insert(line);
    }
  }
  if (variation.in_all_output || !variation.in_lines.empty()) {
    instability = "its output changes from run to run";
  }
}

std::uint64_t start_of_line(std::string_view text, std::size_t line) {
  std::size_t start = 0;
  for (; line > 0; --line) {
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  }
  return start;
}

std::string quoted_from(const Behaviour& behaviour, std::size_t line, std::size_t column) {
  if (line >= behaviour.lines.size()) {
    return "nothing";
  }
  constexpr std::size_t lead = 60;
  const std::size_t start = column - std::min(column, lead);
  return fmt::format("{}{:?}", start == 0 ? "" : "...",
                     shorten(behaviour.lines[line].substr(start), 2 * lead));
}

}  // namespace

Behaviour behaviour_of(const Recording& recording, const trace::Trace& trace,
                       const trace::Run& run) {
  static const RE2 temporary(R"(/tmp\.[0-9A-Za-z]{10})", RE2::Latin1);
  Behaviour behaviour{&run, trace.output(run)};
  std::string masked = boost::replace_all_copy(behaviour.output, recording.scratch, "/scratch");
  RE2::GlobalReplace(&masked, temporary, "/tmp.XXXXXXXXXX");
  for (std::string_view rest = masked; !rest.empty();
       rest.remove_prefix(behaviour.lines.back().size())) {
    behaviour.lines.emplace_back(rest.substr(0, start_of_line(rest, 1)));
  }
  return behaviour;
}

void note_variations(Recording& golden, const Recording& again, std::span<const int> test_of) {
  for (TestRecord& test : golden.tests) {
    std::vector<std::shared_ptr<trace::Trace>> traces;
    std::vector<Behaviour> repeats;
    bool has_failed = false;
    for (std::size_t index = 0; index < again.tests.size(); ++index) {
      const TestRecord& part = again.tests[index];
      if ((test_of.empty() ? part.number : test_of[index]) != test.number) {
        continue;
      }
      has_failed |= !part.failure.empty();
      if (const auto trace = traces.emplace_back(again.open(part))) {
        for (const trace::Run& run : trace->runs()) {
          repeats.push_back(behaviour_of(again, *trace, run));
        }
      }
    }
    const auto trace = golden.open(test);
    test.variations.resize(trace ? trace->runs().size() : 0);
    if (has_failed == test.failure.empty()) {
      test.instability = "the script passed it once and failed it once";
    }
    if (repeats.size() != test.variations.size()) {
      test.instability = "the program does not always run the same number of times";
      std::ranges::fill(test.variations, Variation{true, true, true});
      continue;
    }
    for (std::size_t run = 0; run < repeats.size(); ++run) {
      note_variation(behaviour_of(golden, *trace, trace->runs()[run]), repeats[run],
                     test.variations[run], test.instability);
    }
  }
}

Departure departure_of(const Behaviour& original, const Behaviour& port,
                       const Variation& variation) {
  const ProcessHead& one = original.run->head;
  const ProcessHead& other = port.run->head;
  Departure departure;
  // A program that was killed, or became another, has no ending to hold the port to.
  const bool is_settled = one.ending == Ending::Exited || one.ending == Ending::Faulted;
  const bool were_heard = one.broken_writes + other.broken_writes == 0;
  const bool both_crash =
      one.ending == Ending::Faulted && (other.ending != Ending::Exited || other.status != 0);
  departure.is_in_ending =
      (is_settled && were_heard && !variation.in_ending && !end_alike(one, other) && !both_crash) ||
      (other.ending == Ending::TimedOut && one.ending != Ending::TimedOut);
  if (departure.is_in_ending) {
    departure.description = fmt::format("the C program {}, and the port {}",
                                        trace::describe_ending(one), trace::describe_ending(other));
  }
  if (one.ending != Ending::Exited || variation.in_all_output || !original.is_output_whole() ||
      !port.is_output_whole()) {
    return departure;
  }
  for (std::size_t line = 0; line < std::max(original.lines.size(), port.lines.size()); ++line) {
    const bool are_both = line < std::min(original.lines.size(), port.lines.size());
    if (are_both &&
        (original.lines[line] == port.lines[line] || variation.in_lines.contains(line))) {
      continue;
    }
    const std::size_t column =
        are_both ? std::ranges::mismatch(original.lines[line], port.lines[line]).in1 -
                       original.lines[line].begin()
                 : 0;
    departure.offsets = {start_of_line(original.output, line) + column,
                         start_of_line(port.output, line) + column};
    departure.description +=
        fmt::format("{}line {} of the output is {} in C, and {} in the port",
                    departure.is_in_ending ? "; " : "", line + 1,
                    quoted_from(original, line, column), quoted_from(port, line, column));
    return departure;
  }
  if (!departure.is_in_ending && one.later_output_sum != other.later_output_sum) {
    departure.description = fmt::format("the output differs after its first {} MiB",
                                        trace::format::most_kept_output >> 20);
  }
  return departure;
}

}  // namespace assay::port
