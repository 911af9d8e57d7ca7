#include "verify/division.h"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>

namespace assay::verify {
namespace {

/// Starting a prover costs about as much as checking this many bytes.
constexpr std::uintmax_t start_in_bytes = 4000;

using Indexes = std::vector<std::size_t>;

/// Deals files to shards by their sizes, which every shard sees alike. A shard must compile all
/// that its files import, so a group goes to as few shards as will hold it.
class Dealer {
 public:
  Dealer(std::span<const Task> tasks, unsigned count)
      : tasks_(tasks), hands_(count, Hand{boost::dynamic_bitset<>(tasks.size())}) {
    for (const Task& task : tasks) {
      std::error_code unreadable;
      const std::uintmax_t size = fs::file_size(task.unit->path, unreadable);
      weights_.push_back(start_in_bytes + (unreadable ? 0 : size));
    }
  }

  /// The groups of one language: a byte of another may cost anything.
  void deal(std::vector<Indexes> groups) {
    std::uintmax_t total = 0;
    for (const Indexes& group : groups) {
      total += weight_of(group);
    }
    for (Hand& hand : hands_) {
      hand.earlier += std::exchange(hand.load, 0);
    }
    std::ranges::stable_sort(groups, std::greater(), [&](auto& one) { return weight_of(one); });
    for (const Indexes& group : groups) {
      Indexes chosen(hands_.size());
      std::iota(chosen.begin(), chosen.end(), 0);
      std::ranges::stable_sort(chosen, {}, [&](std::size_t at) {
        return std::pair(hands_[at].load, hands_[at].earlier);
      });
      // Less than a tenth over its share is better than compiling the imports again.
      const std::uintmax_t tenths = weight_of(group) * hands_.size() * 10 / total;
      chosen.resize(std::max<std::size_t>((tenths + 9) / 10, 1));
      deal_among(group, chosen);
    }
  }

  bool is_own(std::size_t task, unsigned hand) const {
    const auto owner = owners_.find(task);
    return owner != owners_.end() && owner->second == hand;
  }
  bool is_needed(std::size_t task, unsigned hand) const { return hands_[hand].needed[task]; }

  void give(std::size_t task, std::size_t hand) {
    for (const std::size_t added : missing_for(task, hands_[hand].needed)) {
      hands_[hand].needed.set(added);
      hands_[hand].load += weights_[added];
    }
  }

 private:
  struct Hand {
    boost::dynamic_bitset<> needed;
    std::uintmax_t load = 0;
    std::uintmax_t earlier = 0;
  };

  std::uintmax_t weight_of(const Indexes& tasks) const {
    return std::transform_reduce(tasks.begin(), tasks.end(), std::uintmax_t{0}, std::plus(),
                                 [&](std::size_t at) { return weights_[at]; });
  }

  /// The task and all that it imports, but for those in `have`.
  Indexes missing_for(std::size_t task, boost::dynamic_bitset<> have) const {
    Indexes found;
    if (!have.test_set(task)) {
      found.push_back(task);
    }
    for (std::size_t next = 0; next < found.size(); ++next) {
      std::ranges::copy_if(tasks_[found[next]].imports, std::back_inserter(found),
                           [&](std::size_t import) { return !have.test_set(import); });
    }
    return found;
  }

  /// Those that nothing imports go first, since the rest then come with them.
  void deal_among(Indexes group, const Indexes& chosen) {
    std::erase_if(group, [&](std::size_t at) { return !tasks_[at].unit->requested; });
    std::ranges::stable_sort(group, std::greater(), [&](std::size_t at) {
      return std::pair(tasks_[at].importers.empty(), weights_[at]);
    });
    for (const std::size_t task : group) {
      const std::size_t best = std::ranges::min(chosen, {}, [&](std::size_t at) {
        const Hand& hand = hands_[at];
        return std::pair(!hand.needed[task], hand.load + weight_of(missing_for(task, hand.needed)));
      });
      give(task, best);
      owners_[task] = best;
    }
  }

  std::span<const Task> tasks_;
  std::vector<std::uintmax_t> weights_;
  std::vector<Hand> hands_;
  std::map<std::size_t, std::size_t> owners_;
};

}  // namespace

std::vector<std::size_t> groups_of(std::span<const Task> tasks) {
  boost::disjoint_sets_with_storage<> sets(tasks.size());
  std::map<std::pair<const Language*, fs::path>, std::size_t> projects;
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    const Task& task = tasks[index];
    if (!task.unit->project.empty()) {
      sets.union_set(
          index, projects.try_emplace({task.language, task.unit->project}, index).first->second);
    }
    for (const std::size_t import : task.imports) {
      sets.union_set(index, import);
    }
  }
  Indexes groups(tasks.size());
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    groups[index] = sets.find_set(index);
  }
  return groups;
}

void divide(std::span<Task> tasks, shard::Shard shard, const Task* challenge) {
  if (shard.count == 1) {
    return;
  }
  const Indexes numbers = groups_of(tasks);
  std::map<std::string_view, std::map<std::size_t, Indexes>> by_language;
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    by_language[tasks[index].language->name][numbers[index]].push_back(index);
  }
  Dealer dealer(tasks, shard.count);
  for (const auto& [language, numbered] : by_language) {
    const auto groups = numbered | std::views::values;
    dealer.deal({groups.begin(), groups.end()});
  }
  if (challenge != nullptr) {
    dealer.give(challenge - tasks.data(), shard.index - 1);
  }
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    tasks[index].is_own = dealer.is_own(index, shard.index - 1);
    tasks[index].is_needed = dealer.is_needed(index, shard.index - 1);
  }
}

}  // namespace assay::verify
