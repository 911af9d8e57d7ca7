#include "port/compare/leads.h"

#include <cmath>

#include "base/parallel.h"

namespace assay::port {
namespace {

using Kind = Symptom::Kind;

constexpr std::size_t most_examined_flows = 60;

std::vector<Lead> leads_of(const Flow& flow, const Alignment& alignment, const Beliefs& beliefs) {
  constexpr double least_belief = 0.09;
  std::vector<Lead> all;
  for (const auto& [symptom, difference] : alignment.differences) {
    if (const double belief = beliefs.in(symptom, flow); belief >= least_belief) {
      all.push_back({&flow, difference, 1 - std::pow(1 - belief, belief > 0.4 ? 1.4 : 1)});
    }
  }
  // Of those at one moment the likeliest speaks for all, and a value says more than a count.
  std::ranges::stable_sort(all, {}, [](const Lead& lead) {
    const Difference& own = lead.difference;
    const bool is_rare = own.rust_value > UINT16_MAX && own.rust_value != absent;
    return std::pair(own.time, -lead.chance - (own.symptom.kind <= Kind::Output ? 0.25 : 0) -
                                   (is_rare ? 0.1 : 0));
  });
  // A call that goes wrong from right inputs needs no earlier cause, so what came before it may be
  // only the port's own way of getting there.
  const auto proof = std::ranges::find_if(
      all, [](const Lead& lead) { return lead.difference.sound_since != 0 && lead.chance > 0.85; });
  double doubt = 0.35;
  for (Lead& lead : all) {
    if (proof != all.end() && lead.difference.time < proof->difference.sound_since &&
        lead.difference.sound_since == 0) {
      lead.chance *= std::exchange(doubt, doubt * 0.8);
    }
  }
  std::vector<Lead> leads;
  double rest = 1;
  for (Lead& lead : all) {
    if (rest > 0.03 && (leads.empty() || leads.back().difference.time != lead.difference.time)) {
      lead.chance *= rest;
      rest -= lead.chance;
      leads.push_back(lead);
    }
  }
  return leads;
}

/// A run that follows a spoiled one may only have been given the wrong input.
std::vector<Lead> weigh(std::vector<std::vector<Lead>>& found) {
  std::vector<Lead> all;
  int spoiled_test = -1;
  double weight = 1;
  for (std::vector<Lead>& leads : found) {
    if (leads.empty()) {
      continue;
    }
    const Flow& flow = *leads.front().flow;
    const double own =
        weight * (flow.test == spoiled_test ? 0.15 : 1) * (flow.is_spoiling ? 1 : 0.5);
    for (Lead& lead : leads) {
      lead.chance *= own;
      all.push_back(std::move(lead));
    }
    if (flow.is_spoiling) {
      spoiled_test = flow.test;
      weight *= flow.c.run->head.files_sum != flow.rust.run->head.files_sum ? 0.4 : 0.55;
    }
  }
  return all;
}

}  // namespace

std::vector<Lead> find_leads(const Survey& survey, std::span<const Pair> pairs,
                             std::span<const Flow> flows, unsigned jobs) {
  Workers workers(jobs);
  std::vector<const Flow*> chosen;
  std::ranges::copy_if(survey.flows, std::back_inserter(chosen), &Flow::is_clean);
  const std::size_t first_blamed = chosen.size();
  for (const Flow& flow : flows) {
    if (flow.may_blame &&
        (chosen.size() < first_blamed + most_examined_flows / 2 ||
         (flow.is_spoiling && chosen.size() < first_blamed + most_examined_flows))) {
      chosen.push_back(&flow);
    }
  }
  std::vector<Alignment> alignments(chosen.size());
  const Workers::Slot slot(workers);
  workers.for_each(chosen.size(),
                   [&](std::size_t index) { alignments[index] = align(*chosen[index], pairs); });
  Beliefs beliefs(pairs);
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    beliefs.learn(*chosen[index], alignments[index]);
  }
  const Blamer blamer(survey, pairs, beliefs, flows);
  std::vector<std::vector<Lead>> found(chosen.size() - first_blamed);
  workers.for_each(found.size(), [&](std::size_t index) {
    const Flow& flow = *chosen[first_blamed + index];
    found[index] = leads_of(flow, alignments[first_blamed + index], beliefs);
    std::vector<Difference> differences;
    std::ranges::transform(found[index], std::back_inserter(differences), &Lead::difference);
    std::vector<Scene> scenes = blamer.examine(flow, differences);
    for (std::size_t lead = 0; lead < scenes.size(); ++lead) {
      found[index][lead].scene = std::move(scenes[lead]);
    }
  });
  return weigh(found);
}

}  // namespace assay::port
