#include "verify/history.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "verify/languages.h"

namespace assay::verify {
namespace {

using report::Tone;

constexpr std::string_view limit = "limit";
constexpr std::size_t fewest_answers_for_advice = 3;
/// Solvers' times have long tails, and machines differ.
constexpr double timeout_margin = 3;

ProverRecord record_of(std::span<const store::Sample> samples) {
  ProverRecord record{.language = samples.back().language,
                      .prover = samples.back().prover,
                      .version = samples.back().version,
                      .runs = samples.size()};
  std::vector<double> times;
  for (const store::Sample& sample : samples) {
    record.proved += sample.outcome == name_of(Verdict::Proved) ? 1 : 0;
    record.limits_met += sample.outcome == limit ? 1 : 0;
    record.peak_memory = std::max<std::uint64_t>(record.peak_memory, sample.memory);
    record.best_trust = std::max(record.best_trust, sample.trust);
    if (sample.outcome != limit && sample.outcome != name_of(Verdict::Unknown)) {
      times.push_back(sample.seconds);
    }
  }
  std::ranges::sort(times);
  record.answered = times.size();
  if (!times.empty()) {
    record.median_seconds = times[times.size() / 2];
    record.longest_seconds = times.back();
  }
  if (times.size() >= fewest_answers_for_advice) {
    record.suggested_timeout =
        std::max(1.0, std::ceil(timeout_margin * times[times.size() * 99 / 100]));
  }
  return record;
}

bool dominates(const ProverRecord& one, const ProverRecord& other) {
  const auto costs = [](const ProverRecord& record) {
    return std::tuple(record.median_seconds, record.peak_memory, record.best_trust);
  };
  return one.language == other.language && one.answered > 0 && costs(one) != costs(other) &&
         one.median_seconds <= other.median_seconds && one.peak_memory <= other.peak_memory &&
         one.best_trust >= other.best_trust;
}

class HistoryReport : public report::Report {
 public:
  explicit HistoryReport(std::vector<ProverRecord> records) : records_(std::move(records)) {}

  std::string_view job() const override { return "report"; }
  std::span<const report::Finding> findings() const override { return {}; }

  void write_fields(report::JsonWriter& json) const override {
    json.objects_field("provers", records_, [&](const ProverRecord& record) {
      json.field("prover", record.language);
      json.field("name", record.prover);
      json.field("version", record.version);
      json.field("runs", record.runs);
      json.field("answered", record.answered);
      json.field("proved", record.proved);
      json.field("limits_met", record.limits_met);
      json.field("success_rate", record.success_rate());
      json.field("median_seconds", record.median_seconds);
      json.field("longest_seconds", record.longest_seconds);
      json.field("peak_memory", record.peak_memory);
      json.field("trust", record.best_trust);
      json.field("suggested_timeout", record.suggested_timeout);
      json.field("pareto", record.on_pareto_front);
    });
  }

  void print_summary(report::Terminal& terminal) const override {
    if (records_.empty()) {
      terminal.line("There is no history yet. `assay verify` adds each file that it checks.");
      return;
    }
    constexpr std::string_view row = "  {:<10}{:<24}{:>5}{:>10}{:>8}{:>11}{:>10}{:>7}{:>11}";
    terminal.line(fmt::format(row, "language", "prover", "runs", "answered", "proved", "median",
                              "memory", "trust", "--timeout"),
                  Tone::Strong);
    for (const ProverRecord& one : records_) {
      terminal
          .write(fmt::format(
              row, one.language, one.version, one.runs,
              fmt::format("{:.0f}%", 100 * one.success_rate()), one.proved,
              one.answered > 0 ? fmt::format("{:.3f} s", one.median_seconds) : "-",
              one.peak_memory > 0 ? fmt::format("{} MiB", (one.peak_memory >> 20) + 1) : "-",
              one.best_trust, one.suggested_timeout ? fmt::to_string(*one.suggested_timeout) : "-"))
          .line(one.on_pareto_front ? "  *" : "", Tone::Good);
    }
    terminal.line();
    terminal.line("* On its language's Pareto front over time, memory and trust.", Tone::Faint);
  }

 private:
  std::vector<ProverRecord> records_;
};

}  // namespace

Effort effort_of(const Checked& checked) {
  Effort effort{.tool = checked.tool,
                .verdict = checked.claims.empty() ? Verdict::Vacuous : Verdict::Proved};
  for (const Claim& claim : checked.claims) {
    effort.verdict = std::max(effort.verdict, claim.verdict);
  }
  for (const Problem& problem : checked.problems) {
    effort.verdict = std::max(effort.verdict, problem.verdict);
    effort.met_limit = effort.met_limit || problem.rule == limit;
  }
  effort.trust = effort.verdict == Verdict::Proved ? checked.trust : trust_not_proved;
  return effort;
}

void add_samples(const FileResult& file, std::uint64_t memory,
                 std::vector<store::Sample>& samples) {
  if (file.from_cache || file.checked.tool.empty()) {
    return;
  }
  std::vector<Effort> efforts = file.checked.efforts;
  if (efforts.empty()) {
    Effort& effort = efforts.emplace_back(effort_of(file.checked));
    effort.seconds = file.seconds;
    effort.memory = memory;
  }
  for (const Effort& effort : efforts) {
    // Why3 names itself before its solver, but not under --cross-check.
    constexpr std::string_view with = " with ";
    const std::string tool =
        effort.tool.substr(contains(effort.tool, with) ? effort.tool.find(with) + with.size() : 0);
    samples.push_back({.language = std::string(file.language->name),
                       .prover = tool.substr(0, tool.find(' ')),
                       .version = tool,
                       .outcome = std::string(effort.met_limit ? limit : name_of(effort.verdict)),
                       .trust = std::min(effort.trust, file.checked.trust),
                       .seconds = effort.seconds,
                       .memory = static_cast<std::int64_t>(effort.memory)});
  }
}

std::vector<ProverRecord> summarise(std::span<const store::Sample> samples) {
  std::vector<ProverRecord> records;
  for (auto first = samples.begin(); first != samples.end();) {
    const auto last = std::find_if(first, samples.end(), [&](const store::Sample& sample) {
      return sample.language != first->language || sample.prover != first->prover;
    });
    records.push_back(record_of({first, last}));
    first = last;
  }
  for (ProverRecord& record : records) {
    record.on_pareto_front =
        record.answered > 0 && std::ranges::none_of(records, [&](const ProverRecord& other) {
          return dominates(other, record);
        });
  }
  std::ranges::stable_sort(records, {}, [](const ProverRecord& record) {
    return std::tuple(record.language, -record.success_rate(), record.median_seconds);
  });
  return records;
}

std::unique_ptr<report::Report> report_history() {
  store::Store store(store::cache_folder());
  std::vector<ProverRecord> records = summarise(store.history());
  if (const std::string trouble = store.trouble(); !trouble.empty()) {
    throw Error("cannot read the history: {}", trouble);
  }
  return std::make_unique<HistoryReport>(std::move(records));
}

}  // namespace assay::verify
