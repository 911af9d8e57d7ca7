#include "mine/rank.h"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>

#include "mutate/p_models.h"

namespace assay::mine {
namespace {

using Mutants = boost::dynamic_bitset<>;

/// A larger model has a seeded sample of its mutants tried.
constexpr std::size_t most_mutants = 400;
constexpr std::size_t most_classics = 6;

/// Searches for a set cover smaller than the one in hand, for a fixed number of tries.
class CoverSearch {
 public:
  CoverSearch(const Candidates& candidates, std::size_t count, Candidates known)
      : candidates_(candidates), killers_(count), best_(std::move(known)) {
    Mutants open(count);
    for (std::size_t at = 0; at < candidates.size(); ++at) {
      Mutants& kills = kills_.emplace_back(count);
      for (const std::size_t mutant : candidates[at]->kills) {
        kills.set(mutant);
        killers_[mutant].push_back(at);
      }
      open |= kills;
    }
    extend(open);
  }

  const Candidates& best() const { return best_; }

 private:
  void extend(const Mutants& open) {
    if (open.none()) {
      best_ = path_;
      return;
    }
    std::size_t hardest = open.find_first();
    for (std::size_t at = hardest; at != Mutants::npos; at = open.find_next(at)) {
      hardest = killers_[at].size() < killers_[hardest].size() ? at : hardest;
    }
    std::vector<std::pair<std::size_t, std::size_t>> options;
    for (const std::size_t killer : killers_[hardest]) {
      options.emplace_back((open - kills_[killer]).count(), killer);
    }
    std::ranges::sort(options);
    for (const auto& [left, killer] : options) {
      if (path_.size() + (left == 0 ? 1 : 2) >= best_.size() || tries_left_ == 0) {
        return;
      }
      --tries_left_;
      path_.push_back(candidates_[killer]);
      extend(open - kills_[killer]);
      path_.pop_back();
    }
  }

  const Candidates& candidates_;
  std::vector<Mutants> kills_;
  std::vector<std::vector<std::size_t>> killers_;
  Candidates path_;
  Candidates best_;
  std::size_t tries_left_ = 100'000;
};

/// Takes candidates one by one, each time the one whose kills are worth most.
class Picker {
 public:
  Picker(Candidates rest, const std::vector<bool>& is_missed) : rest_(std::move(rest)) {
    std::ranges::transform(is_missed, std::back_inserter(worth_),
                           [](bool missed) { return missed ? 1.5 : 1.0; });
  }

  /// What it kills keeps this share of its worth.
  void take(Candidate* candidate, double share) {
    taken.push_back(candidate);
    std::erase(rest_, candidate);
    for (const std::size_t mutant : candidate->kills) {
      worth_[mutant] *= share;
    }
  }

  void pass_over(bool (*is_unwanted)(const Candidate*)) { std::erase_if(rest_, is_unwanted); }

  /// Null if none is left.
  Candidate* best(bool must_be_classic = false) const {
    const auto found = std::ranges::max_element(rest_, {}, [&](const Candidate* one) {
      return std::pair(must_be_classic && one->is_classic, worth_of(*one));
    });
    return found == rest_.end() || (must_be_classic && !(*found)->is_classic) ? nullptr : *found;
  }

  double worth_of(const Candidate& candidate) const {
    double sum = 0;
    for (const std::size_t mutant : candidate.kills) {
      sum += worth_[mutant];
    }
    return sum;
  }

  Candidates taken;

 private:
  Candidates rest_;
  std::vector<double> worth_;
};

/// A stalled run fails every liveness invariant at once, so one beyond the cover adds nothing.
bool is_padding(const Candidate* candidate) {
  return candidate->origin == Origin::Traces && !candidate->is_classic &&
         (candidate->is_liveness || candidate->kills.empty());
}

Candidates smallest_cover(const Candidates& candidates, const std::vector<bool>& is_missed,
                          std::size_t most) {
  Picker greedy(candidates, is_missed);
  for (Candidate* next = greedy.best(); next != nullptr && greedy.worth_of(*next) > 0;
       next = greedy.best()) {
    greedy.take(next, 0);
  }
  const Candidates cover = CoverSearch(candidates, is_missed.size(), greedy.taken).best();
  return cover.size() <= most
             ? cover
             : Candidates(greedy.taken.begin(),
                          greedy.taken.begin() + static_cast<std::ptrdiff_t>(most));
}

}  // namespace

mutate::Result try_on_mutants(const std::shared_ptr<const p::Model>& model,
                              const Candidates& candidates, const p::Plan& plan,
                              const mutate::Options& options) {
  const std::vector<Source> sources = sources_of(candidates);
  mutate::ModelTrial trial{plan, {sources}, true};
  std::ranges::transform(candidates, std::back_inserter(trial.guests.names), &Candidate::spec);
  std::size_t count = 1;
  for (const p::Part& part : parts_to_mutate(*model)) {
    count += part.edits.size();
  }
  mutate::Options own = options;
  own.matrix = own.keep_going = true;
  own.selection.percent_dropped =
      count <= most_mutants ? 0 : 100 - std::max<std::size_t>(1, 100 * most_mutants / count);
  return run_mutants(
      {&model->project().path, 1},
      [&](const fs::path&, Workers& workers) { return make_subject(model, trial, own, workers); },
      own);
}

void credit_kills(Ranking& ranking, const Candidates& candidates) {
  std::map<std::string_view, Candidate*> by_spec;
  for (Candidate* candidate : candidates) {
    if (!candidate->is(Verdict::Invalid)) {
      by_spec[candidate->spec] = candidate;
    }
  }
  std::erase_if(ranking.trial.mutants,
                [](const mutate::Mutant& one) { return one.is(mutate::Status::Invalid); });
  for (mutate::Mutant& mutant : ranking.trial.mutants) {
    std::vector<std::string>& killers = mutant.judgement.killers;
    const auto is_candidate = [&](const std::string& name) { return by_spec.contains(name); };
    std::erase_if(killers, [&](const std::string& name) {
      return is_candidate(name) && !by_spec[name]->is(Verdict::Holds);
    });
    const bool is_missed = std::ranges::all_of(killers, is_candidate);
    for (const std::string& name : killers | std::views::filter(is_candidate)) {
      by_spec[name]->kills.push_back(ranking.is_missed.size());
      by_spec[name]->new_kills += is_missed ? 1 : 0;
    }
    ranking.is_missed.push_back(is_missed);
  }
}

Candidates select(const Candidates& candidates, const std::vector<bool>& is_missed,
                  std::size_t most) {
  // A fault that one invariant catches in a sample, a second may catch in other schedules.
  constexpr double share = 0.3;

  Picker picker(candidates, is_missed);
  for (Candidate* candidate : candidates) {
    candidate->is_chosen = false;
  }
  for (Candidate* candidate : smallest_cover(candidates, is_missed, most)) {
    candidate->is_chosen = true;
    picker.take(candidate, share);
  }
  if (most < candidates.size() && !picker.taken.empty()) {
    picker.pass_over(is_padding);
  }
  const std::size_t classics_end = picker.taken.size() + most_classics;
  while (picker.taken.size() < most && picker.best() != nullptr) {
    Candidate* classic = picker.taken.size() < classics_end ? picker.best(true) : nullptr;
    picker.take(classic != nullptr ? classic : picker.best(), share);
  }
  std::ranges::stable_sort(picker.taken, std::greater(), [](const Candidate* one) {
    return std::pair(one->new_kills, one->kills.size());
  });
  return picker.taken;
}

}  // namespace assay::mine
