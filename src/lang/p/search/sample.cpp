// Schedules run in batches on any thread, but count in the order of their numbers, so the result
// does not depend on how many threads there are.
#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "lang/p/search/explore.h"

namespace assay::p {
namespace {

constexpr std::uint64_t steps_in_batch = 20'000;
constexpr std::uint64_t pilot_schedules = 4;

struct Tally {
  std::uint64_t steps = 0;
  Fate fate = Fate::Finished;
};

class Sampling {
 public:
  Sampling(const Program& program, const Test& test, const Search& search,
           Clock::time_point deadline, const OnProgress& on_progress, Exploration& result)
      : program_(program),
        test_(test),
        search_(search),
        deadline_(deadline),
        on_progress_(on_progress),
        result_(result),
        most_schedules_(search.schedules == 0U
                            ? Runner::never / 2
                            : search.schedules.value_or(Search::default_schedules)),
        most_steps_(search.schedules ? Runner::never : Search::default_steps),
        next_(search.first_schedule),
        end_(most_schedules_),
        first_visits_(program.sites.size(), Runner::never) {
    result.schedules = search.first_schedule;
  }

  void run(Workers& workers) {
    if (search_.strategy.kind == Strategy::Kind::Mix ||
        search_.strategy.kind == Strategy::Kind::Pct ||
        search_.strategy.kind == Strategy::Kind::FairPct) {
      Runner pilot(program_, test_, search_.memory, deadline_);
      length_ = typical_length(pilot, search_);
    }
    workers.for_each(std::min<std::uint64_t>(workers.count(), most_schedules_),
                     [&](std::size_t) { work(); });
    for (std::size_t site = 0; site < first_visits_.size(); ++site) {
      result_.reached[site] = first_visits_[site] < result_.schedules;
    }
    if (has_stopped_) {
      Runner runner(program_, test_, search_.memory, Clock::time_point::max());
      Sampler sampler(search_.strategy, search_.bounds, search_.seed, length_);
      const std::uint64_t number = result_.schedules - 1;
      Rules rules = sampler.rules_for(number);
      rules.decisions = &result_.schedule.decisions;
      result_.stop = runner.run(sampler.chooser_for(number), rules);
      result_.schedule.is_fair = strategy_for(search_.strategy, number).is_fair();
      result_.schedule.most_temperature = rules.most_temperature;
    }
  }

 private:
  void work() {
    Runner runner(program_, test_, search_.memory, deadline_);
    Sampler sampler(search_.strategy, search_.bounds, search_.seed, length_);
    std::uint64_t size = 1;
    for (std::uint64_t first = next_.fetch_add(size); first < end_; first = next_.fetch_add(size)) {
      std::vector<Tally> batch;
      std::uint64_t steps = 1;
      for (std::uint64_t number = first; number < first + size && number < end_; ++number) {
        const Ending ending =
            runner.run(sampler.chooser_for(number), sampler.rules_for(number), number);
        batch.push_back({ending.steps, ending.fate});
        steps += ending.steps;
        if (ending.fate > Fate::CutOff) {
          const std::scoped_lock lock(mutex_);
          end_ = std::min<std::uint64_t>(end_, number + 1);
        }
      }
      size = std::clamp<std::uint64_t>(size * steps_in_batch / steps, 1, size * 2);
      commit(first, std::move(batch));
    }
    const std::scoped_lock lock(mutex_);
    std::ranges::transform(first_visits_, runner.first_visits(), first_visits_.begin(),
                           std::ranges::min);
  }

  void commit(std::uint64_t first, std::vector<Tally> batch) {
    const std::scoped_lock lock(mutex_);
    const double before = share();
    waiting_.emplace(first, std::move(batch));
    while (auto next = waiting_.extract(result_.schedules)) {
      for (const Tally tally : next.mapped()) {
        if (result_.schedules < end_) {
          count(tally);
        }
      }
    }
    on_progress_(share() - before);
  }

  void count(Tally tally) {
    result_.is_out_of_time = tally.fate == Fate::OutOfTime;
    if (!result_.is_out_of_time) {
      ++result_.schedules;
      result_.steps += tally.steps;
      result_.cut_off += tally.fate == Fate::CutOff ? 1 : 0;
      has_stopped_ = tally.fate > Fate::OutOfTime;
    }
    if (tally.fate > Fate::CutOff || result_.steps >= most_steps_) {
      end_ = result_.schedules;
    }
  }

  double share() const {
    return std::min(
        1.0, std::max(static_cast<double>(result_.schedules - search_.first_schedule) /
                          static_cast<double>(most_schedules_ - search_.first_schedule),
                      static_cast<double>(result_.steps) / static_cast<double>(most_steps_)));
  }

  const Program& program_;
  const Test& test_;
  const Search& search_;
  Clock::time_point deadline_;
  const OnProgress& on_progress_;
  Exploration& result_;
  std::uint64_t most_schedules_;
  std::uint64_t most_steps_;
  std::uint64_t length_ = 1;
  std::atomic<std::uint64_t> next_;
  /// No schedule from this one on is wanted.
  std::atomic<std::uint64_t> end_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::vector<Tally>> waiting_;
  std::vector<std::uint64_t> first_visits_;
  bool has_stopped_ = false;
};

}  // namespace

std::uint64_t typical_length(Runner& runner, const Search& search) {
  Sampler pilot({Strategy::Kind::Random}, search.bounds, search.seed, 1);
  std::uint64_t length = 1;
  for (std::uint64_t number = 0; number < pilot_schedules; ++number) {
    const Ending ending = runner.run(pilot.chooser_for(number), search.bounds.rules(false));
    length = std::max(length, ending.steps);
    if (ending.fate > Fate::CutOff) {
      break;
    }
  }
  return length;
}

void sample(const Program& program, const Test& test, const Search& search,
            Clock::time_point deadline, Workers& workers, const OnProgress& on_progress,
            Exploration& result) {
  Sampling(program, test, search, deadline, on_progress, result).run(workers);
}

}  // namespace assay::p
