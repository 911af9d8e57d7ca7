#include "port/compare/suspects.h"

#include "base/parallel.h"
#include "port/compare/leads.h"

namespace assay::port {
namespace {

using Kind = Symptom::Kind;

constexpr std::size_t most_suspects = 5;
constexpr std::size_t most_shown_flows = 8;

class Investigation {
 public:
  Investigation(const Recording& golden, const Recording& port, std::span<const Flow> flows,
                const settings::Settings& settings)
      : golden_(golden),
        port_(port),
        flows_(flows),
        survey_(survey(flows, *golden.catalogue, *port.catalogue)),
        pairs_(pair_functions(survey_, settings.port.pairs)) {
    learn_links(survey_, pairs_);
    if (std::ranges::any_of(flows, &Flow::may_blame)) {
      leads_ = find_leads(survey_, pairs_, flows, settings.jobs.value_or(available_cores()));
    }
  }

  std::vector<Suspect> suspects() const {
    struct Case {
      double total = 0;
      double best = 0;
      const Lead* lead = nullptr;
      const Share* share = nullptr;
    };
    std::map<std::string, Case> cases;
    double total = 0;
    for (const Lead& lead : leads_) {
      for (const Share& share : lead.scene.shares) {
        const trace::Function& function = *survey_.rust[share.function].function;
        // The C that remains in a port has not changed.
        const double weight = lead.chance * share.weight * (function.is_rust ? 1 : 0.01);
        Case& own = cases[function.owner];
        own.total += weight;
        total += weight;
        if (weight > own.best) {
          own = {own.total, weight, &lead, &share};
        }
      }
    }
    std::vector<Case> ranked;
    std::ranges::copy_if(cases | std::views::values, std::back_inserter(ranked),
                         [&](const Case& one) { return one.total > 0.01 * total; });
    std::ranges::stable_sort(ranked, std::greater(), &Case::total);
    ranked.resize(std::min(ranked.size(), most_suspects));
    std::map<const Lead*, Suspect> scenes;
    std::vector<Suspect> suspects;
    for (const Case& one : ranked) {
      if (!scenes.contains(one.lead)) {
        scenes[one.lead] = present(*one.lead);
      }
      suspects.push_back(accuse(scenes[one.lead], *one.share));
      suspects.back().likelihood = one.total / total;
    }
    return suspects;
  }

  std::vector<std::pair<std::string, std::string>> names_of_pairs() const {
    std::set<std::pair<std::string, std::string>> names;
    for (const Pair& pair : pairs_) {
      names.emplace(survey_.c[pair.c].function->name, survey_.rust[pair.rust].function->name);
    }
    return {names.begin(), names.end()};
  }

  /// With no failure, the start of some runs.
  std::vector<AlignedFlow> aligned_flows() const {
    std::map<int, const Lead*> best;
    for (const Lead& lead : leads_) {
      const Lead*& own = best[lead.flow->test];
      own = own == nullptr || lead.chance > own->chance ? &lead : own;
    }
    std::vector<AlignedFlow> aligned;
    for (const auto& [test, lead] : best | std::views::take(most_shown_flows)) {
      aligned.push_back({test, present(*lead).evidence, lead->scene.rust_call,
                         rows_around(*lead->flow, pairs_, lead->scene.rust_call)});
    }
    for (const Flow& flow : flows_) {
      if (best.empty() && aligned.size() < most_shown_flows &&
          (aligned.empty() || aligned.back().test != flow.test)) {
        aligned.push_back({flow.test, "", 0, rows_around(flow, pairs_, 200)});
      }
    }
    return aligned;
  }

 private:
  const Link& link_of(const Symptom& symptom) const {
    return (symptom.kind == Kind::Input ? pairs_[symptom.subject].inputs
                                        : pairs_[symptom.subject].outputs)[symptom.detail];
  }

  static ValueRow row_of(const Link& link, bool is_output, const Invocation& c,
                         const Invocation& rust) {
    const std::span c_values(is_output ? c.outputs : c.inputs);
    const std::span rust_values(is_output ? rust.outputs : rust.inputs);
    const Value own = is_output ? output_of(link, c_values, c.has_returned) : link.c.in(c_values);
    const Agreement agreement = compare(link, own, link.rust.in(rust_values));
    const bool has_value = link.c.leaf != nullptr && own != never_returned;
    return {is_output,
            has_value ? link.c.leaf->path : "the call",
            agreement == Agreement::Unknown ? ""
            : has_value                     ? show_value(*link.c.leaf, c_values)
            : c.has_returned                ? "returned"
                                            : "never returned",
            link.rust.leaf->path,
            show_value(*link.rust.leaf, rust_values),
            agreement == Agreement::Different};
  }

  std::string describe(const Lead& lead, std::span<const Invocation> c,
                       std::span<const Invocation> rust) const {
    const Symptom& symptom = lead.difference.symptom;
    const std::string own = rust.empty() ? "the port" : rust.back().function->name;
    const std::string caller = rust.size() < 2 ? "the port" : rust[rust.size() - 2].function->name;
    if (symptom.kind <= Kind::Output && !c.empty() && !rust.empty()) {
      const ValueRow row =
          row_of(link_of(symptom), symptom.kind == Kind::Output, c.back(), rust.back());
      return symptom.kind == Kind::Input
                 ? fmt::format("{} calls {} with {} = {}, where the C has {} = {}", caller, own,
                               row.rust_name, row.rust_value, row.c_name, row.c_value)
                 : fmt::format("{} ends with {} = {}, where {} has {} = {}", own, row.rust_name,
                               row.rust_value, c.back().function->name, row.c_name, row.c_value);
    }
    switch (symptom.kind) {
      case Kind::Extra:
        return fmt::format("{} calls {}, where the C makes no such call", caller, own);
      case Kind::Missing:
        return fmt::format("the C calls {} here, and {} makes no such call",
                           survey_.c[symptom.subject].function->name, own);
      case Kind::Unreturned:
        return fmt::format("{} never returns, and the port {}", own,
                           trace::describe_ending(lead.flow->rust.run->head));
      default:
        return lead.flow->departure.description.empty()
                   ? "no value was seen to differ"
                   : "no earlier value was seen to differ, and " + lead.flow->departure.description;
    }
  }

  /// All but the suspect's own name.
  Suspect present(const Lead& lead) const {
    const std::vector<Invocation> c = path_to(lead.flow->c, lead.difference.c_call);
    const std::vector<Invocation> rust = path_to(lead.flow->rust, lead.scene.rust_call);
    Suspect suspect{.test = lead.flow->test, .evidence = describe(lead, c, rust)};
    for (const Invocation& call : rust) {
      suspect.call_path.push_back(call.function->name);
    }
    if (c.empty() || rust.empty()) {
      return suspect;
    }
    const Kind kind = lead.difference.symptom.kind;
    const bool is_about_caller = (kind == Kind::Input || kind == Kind::Missing) && c.size() > 1;
    suspect.c = origin_of(*c[c.size() - (is_about_caller ? 2 : 1)].function, golden_);
    const auto pair = std::ranges::find_if(pairs_, [&](const Pair& one) {
      return survey_.c[one.c].function == c.back().function &&
             survey_.rust[one.rust].function == rust.back().function;
    });
    if (pair == pairs_.end()) {
      suspect.values.push_back(
          {false, "", "", "the call", show_call(*rust.back().function, rust.back().inputs)});
      return suspect;
    }
    for (const bool is_output : {false, true}) {
      for (const Link& link : is_output ? pair->outputs : pair->inputs) {
        add_row(row_of(link, is_output, c.back(), rust.back()), is_output && !link.rust.is_result(),
                suspect.values);
      }
    }
    return suspect;
  }

  static void add_row(ValueRow row, bool only_if_differs, std::vector<ValueRow>& rows) {
    if (row.c_value.empty() || (only_if_differs && !row.differs)) {
      return;
    }
    // A sequence has a link for its length, and two for its items.
    const auto same = std::ranges::find_if(rows, [&](const ValueRow& other) {
      return other.is_output == row.is_output && other.rust_name == row.rust_name;
    });
    if (same == rows.end()) {
      rows.push_back(std::move(row));
    } else if (row.differs || !same->differs) {
      *same = std::move(row);
    }
  }

  Suspect accuse(Suspect suspect, const Share& share) const {
    const std::vector<trace::Function>& functions = port_.catalogue->functions;
    const trace::Function& own = functions[share.function];
    const auto owner = std::ranges::find(functions, own.owner, &trace::Function::name);
    suspect.rust =
        origin_of(own.name == own.owner || owner == functions.end() ? own : *owner, port_);
    suspect.rust.name = own.owner;
    const auto pair = std::ranges::find_if(
        pairs_, [&](const Pair& one) { return functions[one.rust].name == own.owner; });
    if (pair != pairs_.end()) {
      suspect.c = origin_of(golden_.catalogue->functions[pair->c], golden_);
    }
    suspect.evidence += share.role.empty() ? "" : "; " + share.role;
    return suspect;
  }

  const Recording& golden_;
  const Recording& port_;
  std::span<const Flow> flows_;
  Survey survey_;
  std::vector<Pair> pairs_;
  std::vector<Lead> leads_;
};

}  // namespace

Origin origin_of(const trace::Function& function, const Recording& recording) {
  return {function.name,
          {(fs::path(recording.origin) / function.file).lexically_normal(), function.line},
          function.last_line};
}

void investigate(const Recording& golden, const Recording& port, std::span<const Flow> flows,
                 const settings::Settings& settings, bool wants_flows, Comparison& comparison) {
  const Investigation investigation(golden, port, flows, settings);

  comparison.suspects = investigation.suspects();
  comparison.pairs = investigation.names_of_pairs();
  if (wants_flows) {
    comparison.flows = investigation.aligned_flows();
  }
}

}  // namespace assay::port
