#include "verify/why3/solving.h"

#include <algorithm>
#include <mutex>
#include <set>

namespace assay::verify::why3 {
namespace {

using process::Seconds;
using Batch = std::vector<std::size_t>;

constexpr std::size_t largest_batch = 16;

/// They do not depend on `-j`, so neither do the answers.
std::vector<Batch> batches_of(std::span<const Job> jobs) {
  std::map<const Backend*, std::vector<std::size_t>> by_backend;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    by_backend[jobs[i].backend].push_back(i);
  }
  std::vector<Batch> batches;
  for (const auto& [backend, indices] : by_backend) {
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (i % largest_batch == 0) {
        batches.emplace_back();
      }
      batches.back().push_back(indices[i]);
    }
  }
  return batches;
}

class Solving {
 public:
  Solving(Context& context, const Workshop& workshop, std::span<const Job> jobs)
      : context_(context),
        workshop_(workshop),
        jobs_(jobs),
        responses_(jobs.size(), {.detail = "the file's time was up before this goal was tried"}) {}

  std::vector<Response> finish() && {
    const std::vector<Batch> batches = batches_of(jobs_);
    context_.workers().for_each(batches.size(), [&](std::size_t i) {
      // Reading the tasks takes time too, and z3 sometimes overruns its own limit.
      const Seconds time = brief_time * (2 * batches[i].size() + 4);
      run(batches[i], time, brief_time);
    });
    context_.workers().for_each(jobs_.size(), [&](std::size_t i) { try_alone(i); });
    return std::move(responses_);
  }

 private:
  void try_alone(std::size_t i) {
    const Job& job = jobs_[i];
    const auto& answer = responses_[i].answer;
    if (answer && (answer != smt::Answer::Unknown || job.time <= brief_time)) {
      return;
    }
    if (const std::scoped_lock lock(mutex_); lost_.contains(job.group)) {
      return;
    }
    const Seconds before = workshop_.time_left();
    run({i}, job.time, std::nullopt);
    responses_[i].elapsed = before - workshop_.time_left();
    if (job.group && answer != smt::Answer::Unsat) {
      const std::scoped_lock lock(mutex_);
      lost_.insert(job.group);
    }
  }

  void run(const Batch& batch, Seconds time, std::optional<Seconds> query_time) {
    if (workshop_.time_left() <= Seconds{}) {
      return;
    }
    const smt::Solver solver = workshop_.solver(*jobs_[batch.front()].backend, time);
    smt::Script script;
    std::vector<std::optional<Asked>> asked;
    for (const std::size_t i : batch) {
      asked.push_back(add_task(script, solver.name, read_file(jobs_[i].task), jobs_[i].question));
    }
    const smt::Settings settings{.print_models = jobs_[batch.front()].question.wants_model,
                                 .query_time = query_time};
    const smt::Transcript transcript = script.reply_count() == 0
                                           ? smt::Transcript{}
                                           : smt::run(context_.sandbox(), solver, script, settings);
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const std::optional<Asked>& one = asked[at];
      responses_[batch[at]] =
          one ? response_to(*one, transcript) : Response{.answer = smt::Answer::Sat};
    }
  }

  Context& context_;
  const Workshop& workshop_;
  std::span<const Job> jobs_;
  std::vector<Response> responses_;
  std::mutex mutex_;
  std::set<std::optional<std::size_t>> lost_;
};

}  // namespace

std::vector<Response> solve_all(Context& context, const Workshop& workshop,
                                std::span<const Job> jobs) {
  return Solving(context, workshop, jobs).finish();
}

}  // namespace assay::verify::why3
