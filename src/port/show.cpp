#include "port/show.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include "base/error.h"
#include "base/text.h"
#include "port/compare/excerpt.h"
#include "report/json_writer.h"
#include "report/terminal.h"

namespace assay::port {
namespace {

using trace::Event;

/// Gives each entry with its call, and each end with what came back. False if it stopped early.
template <typename Visit>
bool walk(trace::EventReader events, const View& view, std::uint64_t& calls, const Visit& visit) {
  std::vector<std::vector<Value>> inputs;
  while (const Event* event = events.next()) {
    if (event->kind == Event::Kind::Printed || event->depth >= view.depth) {
      continue;
    }
    const trace::Function& function = events.catalogue().functions[event->function];
    if (event->kind != Event::Kind::Entered) {
      visit(*event, function,
            event->kind == Event::Kind::Returned
                ? show_return(function, inputs[event->depth], event->values)
            : event->kind == Event::Kind::Abandoned ? "left by longjmp or a panic"
                                                    : "never returns");
    } else if (++calls > view.most_calls) {
      return false;
    } else {
      inputs.resize(std::max<std::size_t>(inputs.size(), event->depth + 1));
      inputs[event->depth].assign(event->values.begin(), event->values.end());
      visit(*event, function, show_call(function, event->values));
    }
  }
  return true;
}

std::string command_of(const trace::Run& run) {
  return fmt::to_string(fmt::join(run.arguments, " "));
}

}  // namespace

void print_tree(const trace::Trace& trace, const View& view, std::ostream& out) {
  constexpr std::uint32_t deepest_indent = 60;
  const auto print = [&](const Event& event, const trace::Function& function,
                         const std::string& text) {
    std::string line(2UL * std::min(event.depth, deepest_indent), ' ');
    line += event.kind == Event::Kind::Entered
                ? "-> " + text
                : fmt::format("<- {}{}{}", function.name, text.empty() ? "" : ": ", text);
    line += function.file.empty() ? "" : fmt::format("  [{}:{}]", function.file, function.line);
    const bool is_plain =
        std::ranges::all_of(line, [](char byte) { return byte >= ' ' && byte <= '~'; });
    out << (is_plain ? line : report::printable(line)) << '\n';
  };
  std::uint64_t calls = 0;
  for (const trace::Run& run : trace.runs()) {
    out << report::printable(fmt::format("# {}: {}; it {}", command_of(run),
                                         count_of(run.calls(), "call"),
                                         trace::describe_ending(run.head)))
        << '\n';
    for (const trace::Thread& thread : run.threads) {
      if (run.threads.size() > 1) {
        out << "# thread " << &thread - run.threads.data() + 1 << '\n';
      }
      if (!walk({trace, run, thread}, view, calls, print)) {
        out << fmt::format("# Only the first {} calls are here. `assay port show {}` has all.\n",
                           view.most_calls, report::printable(trace.file().filename().native()));
        return;
      }
    }
    if (run.head.gaps != 0) {
      out << "# This trace is cut short: " << describe_gaps(run) << '\n';
    }
  }
  if (trace.has_lost_process()) {
    out << "# This trace is cut short: a process could not be recorded\n";
  }
}

void write_perfetto(std::span<const fs::path> traces, const View& view, std::ostream& out) {
  std::uint64_t time = 0;
  std::uint64_t calls = 0;
  int process = 0;
  const auto write_event = [&](std::string_view phase, std::string_view name, std::size_t thread,
                               std::string_view key, std::string_view text) {
    out << (time++ == 0 ? "\n" : ",\n")
        << fmt::format(R"({{"ph":"{}","ts":{},"pid":{},"tid":{},"name":)", phase, time, process,
                       thread);
    report::JsonWriter(out, {}).value(name);
    out << fmt::format(R"(,"args":{{"{}":)", key);
    report::JsonWriter(out, {}).value(text);
    out << "}}";
  };
  out << R"({"schema":1,"job":"port","verb":"show","findings":[],"traceEvents":[)";
  for (const fs::path& file : traces) {
    const trace::Trace trace(file);
    for (const trace::Run& run : trace.runs()) {
      ++process;
      write_event("M", "process_name", 1, "name",
                  fmt::format("{}: {}{}", file.stem().string(), command_of(run),
                              run.head.gaps == 0 ? "" : " (cut short)"));
      for (std::size_t thread = 0; thread < run.threads.size(); ++thread) {
        walk({trace, run, run.threads[thread]}, view, calls,
             [&](const Event& event, const trace::Function& function, const std::string& text) {
               const bool is_entry = event.kind == Event::Kind::Entered;
               write_event(is_entry ? "B" : "E", function.name, thread + 1,
                           is_entry ? "call" : "result", text);
             });
      }
    }
  }
  out << "\n]}\n";
}

std::vector<fs::path> find_traces(const fs::path& path, int test) {
  if (!fs::is_directory(path)) {
    return {path};
  }
  static const RE2 name(R"(test(\d{1,6})_trace\.log)");
  std::map<int, fs::path> found;
  for (const fs::path& file : fs::directory_iterator(path)) {
    if (int number = 0;
        RE2::FullMatch(file.filename().native(), name, &number) && (test == 0 || test == number)) {
      found[number] = file;
    }
  }
  for (const char* inner : {"golden", "flow_results", "c", "rust"}) {
    const bool holds_flows = fs::exists(path / inner / "flows.json") ||
                             (std::string_view(inner).size() > 4 && fs::is_directory(path / inner));
    if (found.empty() && holds_flows) {
      return find_traces(path / inner, test);
    }
  }
  if (found.empty()) {
    throw Error("there is no trace{} in {}", test == 0 ? "" : fmt::format(" of test {}", test),
                path.string());
  }
  const auto files = found | std::views::values;
  return {files.begin(), files.end()};
}

}  // namespace assay::port
