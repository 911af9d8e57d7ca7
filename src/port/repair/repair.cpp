#include "port/repair/repair.h"

#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/survey.h"
#include "base/text.h"
#include "port/findings.h"
#include "port/port.h"
#include "port/repair/answer.h"

namespace assay::port {
namespace {

constexpr unsigned default_rounds = 5;
constexpr std::size_t suspects_shown = 3;
constexpr int most_source_lines = 600;

std::set<int> passing(const Comparison& comparison) {
  std::set<int> numbers;
  for (const Verdict& test : comparison.tests) {
    if (test.result == TestResult::Pass) {
      numbers.insert(test.number);
    }
  }
  return numbers;
}

class Repairer {
 public:
  Repairer(const Options& options, const RepairOptions& how)
      : port_(options.settings.port),
        agent_(how.agent),
        recorder_(options),
        golden_(recorder_.record_original()) {
    require_baseline(golden_.recording);
    const auto is_editable = [&](const fs::path& file) {
      const fs::path own = file.lexically_relative(port_.rust);
      return file.extension() == ".rs" && file.filename() != "build.rs" &&
             std::ranges::count(own, "tests") == 0 && *own.begin() != "target";
    };
    for (const fs::path& file : survey_folder(port_.rust, is_editable, {}).files) {
      originals_[file] = read_file(file);
      sources_[file] = boost::replace_all_copy(originals_[file], "\r\n", "\n");
    }
    result_.comparison = try_out(sources_);
  }

  bool has_work() const { return !result_.comparison.suspects.empty() && agent_.has_calls_left(); }

  void run_round() {
    const Suspect suspect = result_.comparison.suspects.front();
    const agent::Answer answer = agent_.ask("repair", prompt());
    if (!answer.fault.empty() && result_.rounds.empty()) {
      throw Error("the agent gave no answer: {}", answer.fault);
    }
    Round round{suspect.rust.name, false, "no answer: " + answer.fault};
    if (answer.fault.empty()) {
      round.outcome = consider(answer.text, suspect, round.is_kept);
      refusals_ = round.is_kept
                      ? ""
                      : refusals_ + fmt::format("\nAn earlier answer was {}\nIt was:\n{}\n",
                                                round.outcome, shorten(answer.text, 4000));
    }
    result_.rounds.push_back(std::move(round));
  }

  Repair finish(bool applies) {
    const fs::path root =
        is_within(port_.rust, fs::current_path()) ? fs::current_path() : port_.rust;
    const Edits edits = edits_for(best_);
    Workbench& bench = recorder_.bench();
    for (const auto& [file, text] : edits) {
      if (text == originals_[file]) {
        continue;
      }
      const std::string name = file.lexically_relative(root);
      bench.write(bench.folder() / "before", originals_[file]);
      bench.write(bench.folder() / "after", text);
      result_.diff +=
          bench
              .shell(bench.folder(),
                     fmt::format("diff -au --label {} --label {} before after",
                                 shell_quoted("a/" + name + (contains(name, " ") ? "\t" : "")),
                                 shell_quoted("b/" + name + (contains(name, " ") ? "\t" : ""))),
                     {})
              .out;
      if (applies && read_file(file) != originals_[file]) {
        throw Error("{} changed during the repair, so nothing is applied", file.string());
      }
    }
    for (const auto& [file, text] : applies ? edits : Edits()) {
      if (text != originals_[file]) {
        replace_file(file, text);
        result_.is_applied = true;
      }
    }
    if (!best_.empty() || first_) {
      result_.comparison = std::move(best_.empty() ? *first_ : best_comparison_);
    }
    return std::move(result_);
  }

 private:
  /// With each file's own line ends. A file that was ever edited is included, to undo that.
  Edits edits_for(const Sources& sources) {
    Edits edits;
    for (const auto& [file, text] : sources) {
      const std::string& original = originals_[file];
      const bool is_same = text == boost::replace_all_copy(original, "\r\n", "\n");
      if (!is_same || touched_.contains(file)) {
        touched_.insert(file);
        edits[file] = is_same                      ? original
                      : contains(original, "\r\n") ? boost::replace_all_copy(text, "\n", "\r\n")
                                                   : text;
      }
    }
    return edits;
  }

  Comparison try_out(const Sources& sources) {
    const Trial port = recorder_.record_port(&golden_.recording, edits_for(sources));
    return result_.comparison.tests.empty()
               ? compare_steadily(recorder_, golden_.recording, port.recording, false)
               : compare(golden_.recording, port.recording, recorder_.bench().options(), false);
  }

  std::string consider(const std::string& answer, const Suspect& suspect, bool& is_kept) {
    Sources edited;
    Comparison after;
    try {
      edited = apply_answer(answer, sources_, {suspect.rust.place.file, suspect.rust.place.line});
      if (edited == sources_) {
        return "refused: it changes nothing";
      }
      after = try_out(edited);
    } catch (const Error& error) {
      return fmt::format("refused: {}", error.what());
    }
    const std::set<int> had = passing(result_.comparison);
    const std::set<int> has = passing(after);
    std::vector<int> broken;
    std::ranges::set_difference(had, has, std::back_inserter(broken));
    if (!broken.empty()) {
      return fmt::format("rolled back: it breaks test {}", fmt::join(broken, ", "));
    }
    // With two faults in one test, mending the first shows only as a new suspect.
    const bool has_moved_on =
        !after.suspects.empty() && after.suspects.front().rust.name != suspect.rust.name;
    if (has == had && !has_moved_on) {
      return "rolled back: the same tests fail, with the same suspect";
    }
    is_kept = true;
    if (!first_) {
      first_ = result_.comparison;
    }
    sources_ = std::move(edited);
    result_.comparison = std::move(after);
    if (has == had) {
      return "kept for now: the same tests fail, with another suspect";
    }
    best_ = sources_;
    best_comparison_ = result_.comparison;
    return fmt::format("kept: {} more now pass", count_of(has.size() - had.size(), "test"));
  }

  std::string source_of(const Origin& function) {
    const fs::path file = function.place.file;
    if (function.name.empty() || !fs::is_regular_file(file) ||
        !is_within(fs::canonical(file), recorder_.bench().origin())) {
      return {};
    }
    const Source source(file, sources_.contains(file) ? sources_[file] : read_file(file));
    std::string text;
    for (int line = function.place.line;
         line <= std::min(function.last_line, function.place.line + most_source_lines); ++line) {
      text += fmt::format("{}\n", source.line(line));
    }
    return fmt::format("{}, at {}:{}\n```\n{}```\n", function.name,
                       file.lexically_relative(recorder_.bench().origin()).string(),
                       function.place.line, text);
  }

  std::string statements_of(int number) const {
    const Suite& suite = recorder_.suite();
    if (suite.form != Suite::Form::Statements) {
      const std::size_t start = suite.text.find(fmt::format("Test {} started", number));
      return suite.text.substr(start == std::string::npos ? 0 : start);
    }
    std::string text;
    for (std::size_t index = suite.tests.at(number - 1).first;
         index < suite.tests.at(number - 1).end; ++index) {
      text += suite.statements[index].text;
    }
    return text;
  }

  std::string prompt() {
    const Comparison& now = result_.comparison;
    const Verdict& test =
        *std::ranges::find(now.tests, now.suspects.front().test, &Verdict::number);
    std::string text = fmt::format(
        R"(A Rust port departs from its C original. Mend the Rust, so that it behaves as the C does.
Do not special-case the test, and add no `unsafe`. The tests and the C cannot be changed.
Answer with each Rust function or constant that you change, whole, in a fenced block; or with a unified diff.

Test {} fails: {}
```
{}
```
)",
        test.number, fmt::join(test.reasons, "; "), shorten(statements_of(test.number), 3000));
    for (const Suspect& suspect : now.suspects | std::views::take(suspects_shown)) {
      text += fmt::format("\nSuspect {}: {}\nCall path: {}\n{}\n\nC: {}\nRust: {}",
                          &suspect - now.suspects.data() + 1, suspect.evidence,
                          call_path_of(suspect), fmt::join(side_by_side(suspect.values), "\n"),
                          source_of(suspect.c), source_of(suspect.rust));
    }
    return text + refusals_;
  }

  const settings::PortSettings& port_;
  agent::Agent agent_;
  Recorder recorder_;
  Trial golden_;
  Sources originals_;
  /// With the edits that are kept so far, and as they stood when a test last came to pass.
  Sources sources_;
  Sources best_;
  Comparison best_comparison_;
  std::optional<Comparison> first_;
  std::set<fs::path> touched_;
  std::string refusals_;
  Repair result_;
};

}  // namespace

Repair repair(const Options& options, const RepairOptions& how) {
  require(options, {.c = true, .rust = true});
  if (!how.agent.names_agent()) {
    throw Error("this needs a language model: --agent 'COMMAND', or --endpoint and --model");
  }
  Repairer repairer(options, how);
  for (unsigned round = 0; round < how.rounds.value_or(default_rounds) && repairer.has_work();
       ++round) {
    repairer.run_round();
  }
  return repairer.finish(how.applies);
}

}  // namespace assay::port
