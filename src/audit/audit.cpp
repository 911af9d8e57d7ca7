#include "audit/audit.h"

#include <algorithm>
#include <map>

#include "audit/jobs.h"
#include "audit/reach.h"
#include "base/budget.h"
#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "process/tool.h"

namespace assay::audit {
namespace {

using report::Document;
using report::Finding;
using report::Level;

bool is_wanted(const fs::path& file) {
  return std::ranges::any_of(jobs(), [&](const Job& job) { return job.wants(file); });
}

/// A job that gave no result.
struct Unfinished {
  std::string_view job;
  Finding finding;
};

/// What the audit says beside its jobs' documents.
class OwnReport : public report::Report {
 public:
  std::vector<Finding> own;
  std::vector<Unfinished> unfinished;
  std::vector<PassedOver> passed_over;

  std::string_view job() const override { return "audit"; }
  std::span<const Finding> findings() const override { return own; }
  void print_summary(report::Terminal& /*terminal*/) const override {}

  void write_fields(report::JsonWriter& json) const override {
    json.objects_field("unfinished", unfinished, [&](const Unfinished& one) {
      json.field("job", one.job);
      json.field("level", name_of(one.finding.level));
      json.field("reason", one.finding.message);
      json.field("next_step", one.finding.next_step);
    });
    report::write_passed_over(passed_over, json);
  }
};

class Audit {
 public:
  Audit(const fs::path& path, const fs::path& root, const Options& options)
      : options_(options), paths_{root, {}}, run_{.options = options, .path = path} {
    if (options.budget) {
      run_.end = Clock::now() + std::chrono::duration_cast<Clock::duration>(*options.budget);
    }
  }

  JobResult result() {
    const std::vector<std::vector<fs::path>> shares = share_out();
    for (std::size_t at = 0; at < shares.size(); ++at) {
      for (const fs::path& project : shares[at]) {
        if (can_recall(jobs()[at]) && !sources_.contains(project)) {
          sources_[project] = name_sources(project, options_.move.load);
        }
      }
    }
    {
      const auto budget = run_.end ? std::make_unique<Budget>(*run_.end) : nullptr;
      for (std::size_t at = 0; at < shares.size(); ++at) {
        if (!shares[at].empty()) {
          attempt(jobs()[at], shares[at]);
        }
      }
    }
    return gather();
  }

 private:
  /// For each job, what it is to run on.
  std::vector<std::vector<fs::path>> share_out() {
    Survey survey = fs::is_directory(run_.path)
                        ? survey_folder(run_.path, is_wanted, options_.settings.excluded)
                        : Survey{.files = {run_.path}};
    report_.passed_over = std::move(survey.passed_over);
    run_.files = std::move(survey.files);
    std::vector<std::vector<fs::path>> shares;
    for (const Job& job : jobs()) {
      shares.push_back(job.select(run_, report_.passed_over));
    }
    if (options_.since) {
      keep_affected(shares, *options_.since);
    }
    return shares;
  }

  void keep_affected(std::vector<std::vector<fs::path>>& shares, const std::string& revision) {
    std::vector<fs::path> stand_ins;
    std::ranges::copy(options_.move.load.dependencies | std::views::values,
                      std::back_inserter(stand_ins));
    const Reach reach(paths_.root, revision, stand_ins);
    std::set<fs::path> left_out;
    for (std::size_t at = 0; at < shares.size(); ++at) {
      const Job& job = jobs()[at];
      const auto is_touched = [&](const fs::path& one) { return reach.touches(one); };
      if (job.is_indivisible) {
        // No share holds a file that has gone, or one that says where imports lead.
        if (std::ranges::none_of(shares[at], is_touched) && !is_touched(run_.path)) {
          left_out.insert(shares[at].begin(), shares[at].end());
          shares[at].clear();
        }
        continue;
      }
      std::erase_if(shares[at], [&](const fs::path& one) {
        return !is_touched(one) && (left_out.insert(one), true);
      });
    }
    if (!left_out.empty()) {
      report_.own.push_back({"unaffected", Level::Note,
                             fmt::format("left out {} that no change since {} can affect",
                                         count_of(left_out.size(), "file"), revision),
                             Place{run_.path}});
    }
  }

  void attempt(const Job& job, std::span<const fs::path> share) {
    const auto fail = [&](Finding finding) {
      finding.place = {run_.path};
      report_.own.push_back(finding);
      report_.unfinished.push_back({job.name.substr(0, job.name.find(' ')), std::move(finding)});
    };
    const bool was_spent = is_budget_spent();
    try {
      if (std::optional<JobResult> result = recall_or_run(job, share)) {
        results_.push_back(*std::move(result));
      }
    } catch (const OutOfBudget&) {
      // With no result at all, there is no evidence for a pass.
      const bool gates = job.gates || options_.min_score || results_.empty();
      fail({.rule = budget_rule,
            .level = gates ? Level::Error : Level::Warning,
            .message =
                fmt::format("the budget ran out {} {}", was_spent ? "before" : "during", job.name),
            .next_step = budget_next_step});
    } catch (const std::exception& error) {
      fail({.rule = "cannot-run",
            .message = fmt::format("{} could not run: {}", job.name, error.what())});
    }
  }

  std::optional<JobResult> recall_or_run(const Job& job, std::span<const fs::path> share) {
    const auto run = [&]() -> std::optional<JobResult> {
      throw_if_interrupted();
      const auto result = job.run(share, run_);
      if (!result) {
        return std::nullopt;
      }
      return JobResult{document_of(*result, paths_),
                       options_.illustrates ? result->illustrate(paths_) : ""};
    };
    return can_recall(job) ? audit::recall_or_run(store_, key_for(job, share), start_, run) : run();
  }

  bool can_recall(const Job& job) const {
    return job.can_be_recalled && options_.use_cache &&
           options_.move.load.fetching == move::LoadOptions::Fetching::Never;
  }

  Digest key_for(const Job& job, std::span<const fs::path> share) {
    const settings::Settings& settings = options_.settings;
    std::string key =
        fmt::format("{} {} {} {}", settings.seed.value_or(0), settings.timeout.value_or(0),
                    settings.memory.value_or(0), options_.illustrates);
    for (const fs::path& project : share) {
      key += sources_.at(project);
    }
    const auto solver = process::find_tool("z3");
    return digest_parts({"audit", job.name, store_.fingerprint("/proc/self/exe"),
                         solver ? store_.fingerprint(solver->program) : "", paths_.root.native(),
                         environment_variable("MOVE_HOME").value_or(""), options_.signature, key});
  }

  JobResult gather() {
    if (results_.empty() && report_.own.empty()) {
      throw Error(
          "found nothing to check in {}: no proof, Move package, P project or graph of imports. A "
          "port needs --port{}",
          run_.path.string(),
          report::describe_passed_over(report_.passed_over, {fs::current_path(), {}}));
    }
    for (JobResult& result : results_) {
      for (const Document& one : report::list_in(result.document, "passed_over")) {
        report_.passed_over.push_back(
            {(paths_.root / report::text_in(one, "path")).lexically_normal(),
             report::text_in(one, "reason")});
      }
    }
    std::ranges::sort(report_.passed_over, {}, &PassedOver::path);
    JobResult whole{document_of(report_, paths_)};
    whole.document["jobs"] = Document::array();
    for (JobResult& result : results_) {
      std::ranges::copy(result.document.at("findings"),
                        std::back_inserter(whole.document["findings"]));
      whole.document["jobs"].push_back(std::move(result.document));
      whole.illustration += result.illustration;
    }
    return whole;
  }

  const Options& options_;
  report::PathStyle paths_;
  Run run_;
  store::Store store_{store::cache_folder()};
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  std::map<fs::path, Digest> sources_;
  OwnReport report_;
  std::vector<JobResult> results_;
};

}  // namespace

JobResult audit(const fs::path& path, const fs::path& root, const Options& options) {
  return Audit(path, root, options).result();
}

}  // namespace assay::audit
