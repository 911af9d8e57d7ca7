#include "port/compare/comparison.h"

#include <cmath>

#include "base/error.h"
#include "base/parallel.h"
#include "port/compare/blame.h"

namespace assay::port {
namespace {

using Kind = Symptom::Kind;

constexpr std::size_t most_examined_flows = 60;
constexpr std::size_t most_suspects = 5;
constexpr std::size_t most_shown_flows = 8;

Origin origin_of(const trace::Function& function, const Recording& recording) {
  return {function.name,
          {(fs::path(recording.origin) / function.file).lexically_normal(), function.line},
          function.last_line};
}

/// A difference, and the chance that it is the first real one of its flow.
struct Lead {
  const Flow* flow;
  Difference difference;
  double chance;
  Scene scene;
};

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

class Investigation {
 public:
  Investigation(const Recording& golden, const Recording& port, std::span<const Flow> flows,
                const settings::Settings& settings)
      : golden_(golden),
        port_(port),
        flows_(flows),
        workers_(settings.jobs.value_or(available_cores())),
        survey_(survey(flows, *golden.catalogue, *port.catalogue)),
        pairs_(pair_functions(survey_, settings.port.pairs)) {
    learn_links(survey_, pairs_);
  }

  void find_leads() {
    std::vector<const Flow*> chosen;
    std::ranges::copy_if(survey_.flows, std::back_inserter(chosen), &Flow::is_clean);
    const std::size_t first_blamed = chosen.size();
    for (const Flow& flow : flows_) {
      if (flow.may_blame &&
          (chosen.size() < first_blamed + most_examined_flows / 2 ||
           (flow.is_spoiling && chosen.size() < first_blamed + most_examined_flows))) {
        chosen.push_back(&flow);
      }
    }
    std::vector<Alignment> alignments(chosen.size());
    const Workers::Slot slot(workers_);
    workers_.for_each(chosen.size(), [&](std::size_t index) {
      alignments[index] = align(*chosen[index], pairs_);
    });
    Beliefs beliefs(survey_, pairs_);
    for (std::size_t index = 0; index < chosen.size(); ++index) {
      beliefs.learn(*chosen[index], alignments[index]);
    }
    const Blamer blamer(survey_, pairs_, beliefs, flows_);
    std::vector<std::vector<Lead>> found(chosen.size() - first_blamed);
    workers_.for_each(found.size(), [&](std::size_t index) {
      const Flow& flow = *chosen[first_blamed + index];
      found[index] = leads_of(flow, alignments[first_blamed + index], beliefs);
      std::vector<Difference> differences;
      std::ranges::transform(found[index], std::back_inserter(differences), &Lead::difference);
      std::vector<Scene> scenes = blamer.examine(flow, differences);
      for (std::size_t lead = 0; lead < scenes.size(); ++lead) {
        found[index][lead].scene = std::move(scenes[lead]);
      }
    });
    weigh(found);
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
  /// A run that follows a spoiled one may only have been given the wrong input.
  void weigh(std::vector<std::vector<Lead>>& found) {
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
        leads_.push_back(std::move(lead));
      }
      if (flow.is_spoiling) {
        spoiled_test = flow.test;
        weight *= flow.c.run->head.files_sum != flow.rust.run->head.files_sum ? 0.4 : 0.55;
      }
    }
  }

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
  Workers workers_;
  Survey survey_;
  std::vector<Pair> pairs_;
  std::vector<Lead> leads_;
};

template <typename Visit>
void for_each_run(const Recording& recording, const Visit& visit) {
  for (const TestRecord& test : recording.tests) {
    if (const auto trace = recording.open(test)) {
      std::ranges::for_each(trace->runs(), visit);
    }
  }
}

std::vector<bool> reached_in(const Recording& recording) {
  std::vector<bool> reached(recording.catalogue->functions.size());
  for_each_run(recording, [&](const trace::Run& run) {
    for (std::size_t function = 0;
         run.catalogue == recording.catalogue && function < reached.size(); ++function) {
      reached[function] = reached[function] || run.reached[function];
    }
  });
  return reached;
}

/// Otherwise the C program would pass for its own port.
void require_rust(const Recording& port) {
  const std::vector<bool> reached = reached_in(port);
  for (std::size_t function = 0; function < reached.size(); ++function) {
    if (reached[function] && port.catalogue->functions[function].is_rust) {
      return;
    }
  }
  throw Error("no test reached any Rust function, so nothing is known of the port");
}

}  // namespace

std::vector<Origin> unreached_in(const Recording& golden) {
  const std::vector<bool> reached = reached_in(golden);
  std::map<std::pair<std::string, int>, std::pair<bool, const trace::Function*>> by_place;
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const trace::Function& function = golden.catalogue->functions[index];
    auto& [is_reached, own] = by_place[{function.file, function.line}];
    is_reached |= reached[index];
    own = &function;
  }
  std::vector<Origin> unreached;
  for (const auto& [is_reached, function] : by_place | std::views::values) {
    if (!is_reached) {
      unreached.push_back(origin_of(*function, golden));
    }
  }
  return unreached;
}

std::uint64_t count_calls(const Recording& recording) {
  std::uint64_t calls = 0;
  for_each_run(recording, [&](const trace::Run& run) { calls += run.calls(); });
  return calls;
}

Comparison compare(const Recording& golden, const Recording& port,
                   const settings::Settings& settings, bool wants_flows) {
  Verdicts verdicts = judge(golden, port);
  std::erase_if(verdicts.flows, [&](const Flow& flow) {
    return flow.c.run->catalogue != golden.catalogue || flow.rust.run->catalogue != port.catalogue;
  });
  Comparison comparison{.tests = std::move(verdicts.tests),
                        .caveats = std::move(verdicts.caveats),
                        .unreached = unreached_in(golden),
                        .catalogues = {golden.catalogue, port.catalogue},
                        .script = golden.script,
                        .c_calls = count_calls(golden),
                        .rust_calls = count_calls(port)};
  if (std::ranges::all_of(comparison.tests,
                          [](const Verdict& test) { return test.result == TestResult::Pass; })) {
    require_rust(port);
  }
  const bool is_blaming = std::ranges::any_of(verdicts.flows, &Flow::may_blame);
  if (!is_blaming && !wants_flows && settings.port.pairs.empty()) {
    return comparison;
  }
  Investigation investigation(golden, port, verdicts.flows, settings);
  if (is_blaming) {
    investigation.find_leads();
    comparison.suspects = investigation.suspects();
  }
  comparison.pairs = investigation.names_of_pairs();
  if (wants_flows) {
    comparison.flows = investigation.aligned_flows();
  }
  return comparison;
}

}  // namespace assay::port
