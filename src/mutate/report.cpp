#include "mutate/report.h"

#include <algorithm>

#include "base/diff.h"
#include "base/text.h"
#include "mutate/acceptance.h"
#include "mutate/findings.h"
#include "mutate/matrix.h"

namespace assay::mutate {
namespace {

using report::Terminal;
using report::Tone;

/// Past this many functions, a terminal lists only those with most left unkilled.
constexpr std::size_t most_rows = 60;
constexpr std::size_t most_unknown_shown = 3;
constexpr std::array columns{Status::Killed, Status::Survived, Status::Uncovered, Status::Unknown,
                             Status::Invalid};

Tone tone_of(const Tally& tally) {
  return tally.assured_score() == 1.0    ? Tone::Good
         : tally.of(Status::Killed) == 0 ? Tone::Bad
                                         : Tone::Doubtful;
}

void write_tally(const Tally& tally, report::JsonWriter& json) {
  json.field("score", tally.score());
  for (std::size_t at = 0; at < status_names.size(); ++at) {
    json.field(status_names.at(at), tally.of(static_cast<Status>(at)));
  }
}

class MutateReport : public report::Report {
 public:
  MutateReport(Result result, Options options)
      : result_(std::move(result)),
        options_(std::move(options)),
        tally_(tally_of(result_.mutants)),
        findings_(findings_of(result_, options_)) {}

  std::string_view job() const override { return "mutate"; }
  std::span<const report::Finding> findings() const override { return findings_; }

  void write_fields(report::JsonWriter& json) const override {
    write_tally(tally_, json);
    json.objects_field("scores", result_.scores, [&](const Score& one) {
      json.path_field("path", one.path);
      write_tally(one.tally, json);
    });
    json.field("against", options_.against_specs ? "specs" : "tests");
    json.field("cached", result_.recalled);
    json.field("root", json.root().native());
    json.objects_field("mutants", result_.mutants,
                       [&](const Mutant& mutant) { write(mutant, json); });
    if (options_.matrix) {
      json.objects_field("matrix", contributions_of(result_), [&](const Contribution& one) {
        json.field("name", one.name);
        json.field("kills", one.kills);
        json.field("sole_kills", one.sole_kills);
        json.field("removable", one.is_removable);
      });
    }
    report::write_passed_over(result_.passed_over, json);
  }

  void print_summary(Terminal& terminal) const override {
    report::print_passed_over(result_.passed_over, terminal);
    if (options_.only_generates) {
      terminal.write("mutate: ", Tone::Strong)
          .line(
              fmt::format("{} written, and none run", count_of(result_.mutants.size(), "mutant")));
      return;
    }
    if (!result_.mutants.empty()) {
      print_table(terminal);
      print_survivors(terminal);
      print_unknown(terminal);
    }
    if (options_.matrix) {
      print_matrix(terminal);
    }
    for (const Score& one :
         std::span(result_.scores).first(result_.scores.size() > 1 ? result_.scores.size() : 0)) {
      terminal.write(fmt::format("  {:>6}  ", as_percentage(one.tally.score())), tone_of(one.tally))
          .line(terminal.show(one.path));
    }
    print_totals(terminal);
  }

 private:
  void write(const Mutant& mutant, report::JsonWriter& json) const {
    const Judgement& judgement = mutant.judgement;
    json.place_fields(mutant.span.place());
    json.field("function", mutant.function);
    json.field("operator", mutant.operator_name);
    json.field("original", mutant.span.text());
    json.field("replacement", mutant.replacement);
    json.field("status", name_of(judgement.status));
    json.field("killed_by", judgement.killers.empty() ? "" : judgement.killers.front());
    json.field("killing_test", mutant.killing_test);
    json.field("difference", mutant.difference);
    json.field("reason", options_.only_generates ? "it was not run" : judgement.reason);
    json.field("accepted", mutant.is_accepted);
    json.field("diff", hunk_of(mutant.span, mutant.replacement, 0));
    if (options_.matrix) {
      json.array_field("killers", judgement.killers,
                       [&](const std::string& name) { json.value(name); });
    }
  }

  void print_table(Terminal& terminal) const {
    std::vector<std::pair<std::string_view, Tally>> rows;
    for (const std::span<const Mutant> function : by_function(result_.mutants)) {
      rows.emplace_back(function[0].function, tally_of(function));
    }
    const std::size_t all = rows.size();
    if (options_.most_shown != 0 && all > most_rows) {
      std::ranges::stable_sort(rows, std::greater(),
                               [](const auto& row) { return row.second.missed(); });
      rows.resize(most_rows);
    }
    const std::size_t width = std::ranges::max(rows | std::views::transform([](const auto& row) {
                                                 return std::max<std::size_t>(row.first.size(), 8);
                                               }));
    terminal.write(fmt::format("  {:<{}}", "function", width), Tone::Strong);
    for (const Status status : columns) {
      terminal.write(fmt::format(" {:>9}", name_of(status)), Tone::Strong);
    }
    terminal.line("   score", Tone::Strong);
    for (const auto& [name, tally] : rows) {
      terminal.write(fmt::format("  {:<{}}", name, width));
      for (const Status status : columns) {
        terminal.write(fmt::format(" {:>9}", tally.of(status)),
                       tally.of(status) == 0 ? Tone::Faint : Tone::Plain);
      }
      terminal.line(fmt::format("{:>8}", as_percentage(tally.score())), tone_of(tally));
    }
    print_cut(all - rows.size(), "more function", terminal);
    terminal.line();
  }

  void print_survivors(Terminal& terminal) const {
    std::vector<const Mutant*> survivors = ranked_survivors(result_.mutants);
    const std::size_t all = survivors.size();
    survivors.resize(options_.most_shown == 0 ? all : std::min(all, options_.most_shown));
    for (const Mutant* mutant : survivors) {
      terminal.write(terminal.show(mutant->span.place()) + ": ", Tone::Strong)
          .write("survived: ", Tone::Doubtful)
          .write(mutant->function)
          .line(fmt::format(" [{}]", mutant->operator_name), Tone::Faint);
      const std::string hunk = hunk_of(mutant->span, mutant->replacement, 0);
      terminal.diff(std::string_view(hunk).substr(hunk.find('\n') + 1));
      if (!mutant->wording.meaning.empty()) {
        terminal.line("    " + mutant->wording.meaning);
      }
      if (!mutant->difference.empty()) {
        terminal.write("    differs ", Tone::Faint).line(mutant->difference);
      }
      if (!mutant->killing_test.empty()) {
        terminal.write("    killed by the written test ", Tone::Faint).line(mutant->killing_test);
      }
      terminal.line();
    }
    print_cut(all - survivors.size(), "more survivor", terminal);
    if (all > 0) {
      terminal.line(
          "  To accept the first, put this above its line: " + acceptance_of(*survivors[0]),
          Tone::Faint);
      terminal.line();
    }
  }

  void print_unknown(Terminal& terminal) const {
    std::size_t seen = 0;
    for (const report::Finding& finding : findings_) {
      if (finding.rule == "mutant-unknown" &&
          (++seen <= most_unknown_shown || options_.most_shown == 0)) {
        terminal.finding(finding);
        terminal.line();
      }
    }
  }

  void print_matrix(Terminal& terminal) const {
    terminal.line(fmt::format("  {:>7} {:>7}  {}", "kills", "alone",
                              options_.against_specs ? "condition" : "test"),
                  Tone::Strong);
    for (const Contribution& one : contributions_of(result_)) {
      terminal.write(fmt::format("  {:>7} {:>7}  {}", one.kills, one.sole_kills, one.name))
          .line(one.is_removable      ? "  kills nothing that others don't"
                : one.sole_kills == 0 ? "  kills nothing that others don't, until those above go"
                                      : "",
                Tone::Doubtful);
    }
    if (tally_.of(Status::Unknown) > 0) {
      terminal.line("  Any of these may still kill an unknown mutant.", Tone::Doubtful);
    }
    terminal.line();
  }

  void print_totals(Terminal& terminal) const {
    const auto by_limit = std::ranges::count_if(result_.mutants, [](const Mutant& one) {
      return one.is(Status::Killed) && !one.judgement.reason.empty();
    });
    const auto aside = [](std::size_t count, std::string_view what) {
      return count == 0 ? "" : fmt::format(" ({} {})", count, what);
    };
    terminal.write(options_.against_specs ? "mutate against specs: " : "mutate: ", Tone::Strong)
        .write(tally_.score() ? "score " + as_percentage(tally_.score()) : "no score",
               tone_of(tally_))
        .write(fmt::format(", {} unknown; {} killed{}, {} survived{}, {} uncovered, {}{} invalid",
                           tally_.of(Status::Unknown), tally_.of(Status::Killed),
                           aside(by_limit, "by the step or memory limit"),
                           tally_.of(Status::Survived), aside(tally_.accepted(), "accepted"),
                           tally_.of(Status::Uncovered),
                           tally_.of(Status::Equivalent) == 0
                               ? ""
                               : fmt::format("{} equivalent, ", tally_.of(Status::Equivalent)),
                           tally_.of(Status::Invalid)))
        .line(
            fmt::format("  ({:.2f} s{})", result_.seconds,
                        result_.recalled == 0 ? "" : fmt::format(", {} cached", result_.recalled)),
            Tone::Faint);
  }

  static void print_cut(std::size_t count, std::string_view noun, Terminal& terminal) {
    if (count > 0) {
      terminal.line(
          fmt::format("  and {}; `assay mutate --top 0` shows all", count_of(count, noun)),
          Tone::Faint);
    }
  }

  Result result_;
  Options options_;
  Tally tally_;
  std::vector<report::Finding> findings_;
};

}  // namespace

std::unique_ptr<report::Report> make_report(Result result, const Options& options) {
  return std::make_unique<MutateReport>(std::move(result), options);
}

}  // namespace assay::mutate
