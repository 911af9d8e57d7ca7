#include "mutate/matrix.h"

#include <algorithm>
#include <map>

namespace assay::mutate {

std::vector<Contribution> contributions_of(const Result& result) {
  std::map<std::string_view, std::vector<std::size_t>> victims;
  for (const std::string& name : result.checks) {
    victims[name];
  }
  std::vector<std::size_t> killers_left;
  for (const Mutant& mutant : result.mutants) {
    for (const std::string& name : mutant.judgement.killers) {
      victims[name].push_back(killers_left.size());
    }
    killers_left.push_back(mutant.judgement.killers.size());
  }
  const auto sole_kills = [&](std::string_view name) -> std::size_t {
    return std::ranges::count_if(victims.at(name),
                                 [&](std::size_t at) { return killers_left[at] == 1; });
  };

  std::vector<Contribution> all;
  all.reserve(victims.size());
  for (const auto& [name, killed] : victims) {
    all.push_back({std::string(name), killed.size(), sole_kills(name)});
  }
  std::ranges::stable_sort(
      all, {}, [](const Contribution& one) { return std::pair(one.sole_kills, one.kills); });
  // Two checks may each be redundant only because of the other.
  for (Contribution& one : all) {
    one.is_removable = sole_kills(one.name) == 0;
    for (const std::size_t at : victims.at(one.name)) {
      killers_left[at] -= one.is_removable ? 1 : 0;
    }
  }
  return all;
}

}  // namespace assay::mutate
