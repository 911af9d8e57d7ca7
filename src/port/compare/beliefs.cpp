#include "port/compare/beliefs.h"

namespace assay::port {

using Kind = Symptom::Kind;

void Beliefs::learn(const Flow& flow, const Alignment& alignment) {
  if (!flow.is_clean) {
    return;
  }
  for (const Symptom& symptom : alignment.compared) {
    ++clean_[symptom].compared;
  }
  for (const auto& [symptom, difference] : alignment.differences) {
    ++clean_[symptom].differed;
    if (symptom.kind == Kind::Extra || symptom.kind == Kind::Missing) {
      ++clean_counts_[symptom.kind == Kind::Extra ? pairs_[symptom.subject].c : symptom.subject]
            .differed;
    }
  }
  for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
    matched_[pair].first += alignment.matched[pair].first;
    matched_[pair].second += alignment.matched[pair].second;
    clean_counts_[pairs_[pair].c].compared += alignment.matched[pair].second > 0 ? 1 : 0;
  }
}

double Beliefs::in_link(const Symptom& symptom) const {
  const Pair& pair = pairs_[symptom.subject];
  const Link& link = (symptom.kind == Kind::Input ? pair.inputs : pair.outputs)[symptom.detail];
  // Without agreeing values, names alone say more of a result than of an argument.
  const double prior =
      link.support > 0 ? link.prior : link.prior * (symptom.kind == Kind::Input ? 0.75 : 0.85);
  const double belief = 1 - (1 - link.support) * (1 - prior);
  const auto clean = clean_.find(symptom);
  if (clean == clean_.end() || clean->second.compared == 0) {
    return belief * 0.9;
  }
  const auto [compared, differed] = clean->second;
  if (differed == 0) {
    return 1 - (1 - belief) / (1 + 0.3 * std::min(compared, 5));
  }
  // A fault can be at work in a test that passes, if nothing looks at what it spoils.
  const double agreeing = 1 - static_cast<double>(differed) / (compared + 1);
  if (link.prior >= 0.55 && (link.mapping.empty() || link.support > 0.9)) {
    return std::max(belief, 0.75) * (0.7 + 0.25 * agreeing);
  }
  if (link.rust.is_result() && link.support > 0.95 && agreeing > 0.5) {
    return agreeing * 0.8;
  }
  const bool is_hash = link.c.kind == Column::Kind::Edges || link.c.kind == Column::Kind::Whole;
  return belief * (is_hash && link.support > 0.7 && !link.rust.leaf->is_guessed &&
                           link.rust.leaf->kind != trace::Leaf::Kind::Text
                       ? 0.3 + 0.5 * agreeing
                   : link.prior > 0.3 ? 0.4 * agreeing * agreeing
                                      : 0.1 * agreeing * agreeing * agreeing);
}

double Beliefs::in_count(const Symptom& symptom) const {
  const std::uint32_t function =
      symptom.kind == Kind::Extra ? pairs_[symptom.subject].c : symptom.subject;
  const auto counts = clean_counts_.find(function);
  const Record record = counts == clean_counts_.end() ? Record{} : counts->second;
  const Pair& pair = *std::ranges::find(pairs_, function, &Pair::c);
  if (clean_.contains(symptom) || !pair.is_frame()) {
    return 0;
  }
  if (record.differed > 0) {
    return 0.1;
  }
  return record.compared == 0 ? 0.45 * pair.confidence : record.compared < 3 ? 0.5 : 0.7;
}

double Beliefs::in(const Symptom& symptom, const Flow& flow) const {
  constexpr int panic_status = 101;
  const trace::format::ProcessHead& port = flow.rust.run->head;
  const bool has_died = port.ending != trace::format::Ending::Exited || port.status == panic_status;
  switch (symptom.kind) {
    case Kind::Input:
    case Kind::Output:
      return in_link(symptom);
    case Kind::Extra:
    case Kind::Missing:
      return in_count(symptom);
    case Kind::Unreturned:
      return !flow.departure.is_in_ending ? 0.02 : has_died ? 0.98 : 0.6;
    case Kind::Printing:
      return 0.95;
    default:
      // Standard error is not compared, but a script may look at it.
      return !flow.departure.description.empty() ? 1 : port.status != 0 ? 0.3 : 0.1;
  }
}

double Beliefs::matched_share(std::uint32_t pair) const {
  return static_cast<double>(matched_[pair].second + 1) /
         static_cast<double>(matched_[pair].first + 1);
}

}  // namespace assay::port
