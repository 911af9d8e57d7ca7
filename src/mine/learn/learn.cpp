#include "mine/learn/learn.h"

#include <algorithm>

#include "mine/learn/implied.h"
#include "mine/learn/propose.h"

namespace assay::mine {
namespace {

/// Each must ride every mutant's schedules.
constexpr std::size_t most_invariants = 400;
constexpr std::size_t most_near = 3;

Candidate candidate_of(const Formula& formula, const Survey& surveyed, const p::Model& model) {
  Candidate candidate = statement_of(formula, surveyed.views);
  candidate.code = monitor_of(formula, surveyed.views, candidate);
  candidate.place = {model.project().path};
  return candidate;
}

/// Lower for one that is likelier to be what the author meant, and so wins a tie.
int dullness_of(const Formula& formula, const Survey& surveyed) {
  int dullness = formula.shape == Formula::Shape::NeverPreceded &&
                         formula.joins[0].rows.view != formula.trigger.view
                     ? 4
                     : 0;
  for (const Join& join : formula.joins) {
    dullness += join.keys.empty() ? 3 : 1;
    for (const Key& key : join.keys) {
      dullness += surveyed.views[join.rows.view].columns[key.own].name ==
                          surveyed.views[formula.trigger.view].columns[key.trigger].name
                      ? 0
                      : 1;
    }
  }
  return dullness;
}

/// Those violated where the system fails too come first, and then the rarest; one for each trigger.
std::vector<Formula> likeliest_bugs(std::span<const Proposals> proposals, const Survey& surveyed) {
  const auto order = [&](const std::pair<Formula, Evidence>& one) {
    return std::tuple(one.second.with_failure * 2 <= one.second.violations,
                      dullness_of(one.first, surveyed), one.second.violations);
  };
  std::vector<std::pair<Formula, Evidence>> best;
  for (const Proposals& own : proposals) {
    if (!own.near.empty()) {
      best.push_back(std::ranges::min(own.near, {}, order));
    }
  }
  std::ranges::stable_sort(best, {}, order);
  std::vector<Formula> formulas;
  std::ranges::copy(best | std::views::keys | std::views::take(most_near),
                    std::back_inserter(formulas));
  return formulas;
}

}  // namespace

Learned learn(const p::Model& model, const p::Plan& plan, Workers& workers,
              std::vector<report::Finding>& findings) {
  const Survey surveyed = survey(model.program());
  std::vector<Proposals> proposals =
      propose(surveyed, record(model.program(), plan, surveyed.views, workers), workers);
  Learned learned{.stages = {{"tried", 0}, {"true of the traces", 0}, {"implied by no others", 0}}};
  std::vector<std::vector<Formula>> lists;
  for (Proposals& own : proposals) {
    learned.stages[0].second += own.tried;
    learned.stages[1].second += lists.emplace_back(std::move(own.held)).size();
  }
  if (const std::string trouble = drop_implied(lists, surveyed.views); !trouble.empty()) {
    findings.push_back({"not-pruned",
                        report::Level::Note,
                        "invariants that others imply were kept: " + trouble,
                        {model.project().path}});
  }
  // Each trigger's best come first, so that a cut is shared among them.
  std::vector<std::tuple<bool, std::size_t, int, Candidate>> ordered;
  for (std::vector<Formula>& formulas : lists) {
    std::ranges::stable_sort(formulas, {},
                             [&](const Formula& one) { return dullness_of(one, surveyed); });
    for (std::size_t at = 0; at < formulas.size(); ++at) {
      Candidate candidate = candidate_of(formulas[at], surveyed, model);
      ordered.emplace_back(!candidate.is_classic, at, dullness_of(formulas[at], surveyed),
                           std::move(candidate));
    }
  }
  learned.stages[2].second = ordered.size();
  std::ranges::stable_sort(ordered, {},
                           [](auto& one) { return std::pair(std::get<0>(one), std::get<1>(one)); });
  ordered.resize(std::min(ordered.size(), most_invariants));
  std::ranges::stable_sort(ordered, {},
                           [](auto& one) { return std::pair(std::get<0>(one), std::get<2>(one)); });
  for (auto& one : ordered) {
    learned.invariants.push_back(std::move(std::get<3>(one)));
  }
  for (const Formula& formula : likeliest_bugs(proposals, surveyed)) {
    learned.near.push_back(candidate_of(formula, surveyed, model));
  }
  return learned;
}

}  // namespace assay::mine
