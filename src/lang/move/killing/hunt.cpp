#include "lang/move/killing/hunt.h"

#include <algorithm>

#include "base/interrupt.h"
#include "lang/move/killing/inventor.h"
#include "lang/move/killing/writer.h"
#include "lang/move/proof/compare.h"
#include "report/progress.h"

namespace assay::move::killing {

namespace {

constexpr std::size_t first_inventions = 400;
constexpr std::size_t later_inventions = 600;
/// A mutant that has not ended this often is not tried on the rest, which would be slow.
constexpr std::size_t most_endless = 8;

/// A scenario, and what the original does in it.
struct Candidate {
  Scenario scenario;
  Playback playback;
  std::optional<Observation> observation;
  std::set<std::size_t> kills;
};

/// The search for the mutants of one function, through calls of one function.
class Search {
 public:
  Search(const Hunt& hunt, const proof::Library& library, const Function& target,
         std::span<const Function* const> tests, std::span<Quarry> quarry,
         std::span<const std::size_t> own)
      : hunt_(hunt),
        target_(target),
        quarry_(quarry),
        original_(library.program(), proof::trial_options()),
        mutant_(library.program(), proof::trial_options()),
        inventor_(library, target, tests, hunt.settings.seed.value_or(0), original_),
        comparer_(library, hunt.solver, hunt.time) {
    for (const std::size_t one : own) {
      patches_.emplace(one, patch_of(hunt.graph, quarry[one]));
    }
  }

  std::vector<Draft> run() {
    for (std::size_t count = 0; count < first_inventions; ++count) {
      if (auto candidate = candidate_of(inventor_.invent(false))) {
        candidates_.push_back(*std::move(candidate));
      }
    }
    for (const std::size_t one : patches_ | std::views::keys) {
      try_on(one, candidates_);
    }
    for (const std::size_t one : patches_ | std::views::keys) {
      throw_if_interrupted();
      if (!is_killed(one) && !hunt_.solver.is_out_of_time()) {
        look_harder(one);
      }
    }
    return drafts();
  }

 private:
  bool is_killed(std::size_t one) const {
    return std::ranges::any_of(
        candidates_, [&](const Candidate& candidate) { return candidate.kills.contains(one); });
  }

  std::optional<Candidate> candidate_of(std::optional<Scenario> scenario) {
    if (!scenario) {
      return std::nullopt;
    }
    Playback playback = play(*scenario, original_);
    const bool is_usable = playback.begun == scenario->actions.size() &&
                           playback.effect.is_telling() && !playback.effect.is_endless();
    return is_usable ? std::optional(Candidate{*std::move(scenario), std::move(playback)})
                     : std::nullopt;
  }

  const Observation& observation_of(Candidate& candidate) {
    return candidate.observation
               ? *candidate.observation
               : candidate.observation.emplace(observe(candidate.scenario, original_));
  }

  void try_on(std::size_t one, std::span<Candidate> candidates) {
    const proof::Mutated mutated(*patches_.at(one), mutant_);
    std::size_t endless = 0;
    for (Candidate& candidate : candidates) {
      const proof::Effect& before = candidate.playback.effect;
      const Playback after = play(candidate.scenario, mutant_);
      if (!after.effect.is_telling() || are_alike(before, after.effect)) {
        continue;
      }
      const auto shows = [&] {
        const std::vector<std::string> seen = observe(candidate.scenario, mutant_).checks;
        return std::ranges::any_of(observation_of(candidate).checks, [&](const std::string& check) {
          return std::ranges::count(seen, check) == 0;
        });
      };
      if (before.failure || after.effect.failure || shows()) {
        candidate.kills.insert(one);
      }
      if (after.effect.is_endless() && ++endless == most_endless) {
        break;
      }
    }
  }

  /// Keeps it, and tries it on the other mutants too, if it kills this one.
  bool adopt(std::size_t one, std::optional<Scenario> scenario) {
    auto candidate = candidate_of(std::move(scenario));
    if (candidate) {
      try_on(one, {&*candidate, 1});
    }
    if (!candidate || candidate->kills.empty()) {
      return false;
    }
    for (const std::size_t other : patches_ | std::views::keys) {
      try_on(other, {&*candidate, 1});
    }
    candidates_.push_back(*std::move(candidate));
    return true;
  }

  bool invent_for(std::size_t one, bool may_pack) {
    for (std::size_t count = 0; count < later_inventions; ++count) {
      if (adopt(one, inventor_.invent(may_pack))) {
        return true;
      }
    }
    return false;
  }

  /// What the package's own functions can set up comes before what is made by hand.
  void look_harder(std::size_t one) {
    const Patch& patch = *patches_.at(one);
    if (comparer_.proves_equivalent(patch)) {
      quarry_[one].is_equivalent = true;
      return;
    }
    if (const auto found = comparer_.tell_apart(target_, patch, mutant_)) {
      quarry_[one].difference = found->text;
      inventor_.favour(found->input);
      if (adopt(one, inventor_.arrange(found->input, false)) || invent_for(one, false) ||
          adopt(one, inventor_.arrange(found->input, true))) {
        return;
      }
    }
    if (!invent_for(one, false)) {
      invent_for(one, true);
    }
  }

  /// Takes the scenario in the place of the candidate's own, if it kills as much.
  bool replace(Candidate& candidate, std::optional<Scenario> scenario) {
    auto other = candidate_of(std::move(scenario));
    const bool is_as_good = other && std::ranges::all_of(candidate.kills, [&](std::size_t one) {
                              try_on(one, {&*other, 1});
                              return other->kills.contains(one);
                            });
    if (is_as_good) {
      candidate = *std::move(other);
    }
    return is_as_good;
  }

  /// Fewer actions, and rounder numbers.
  void simplify(Candidate& candidate) {
    for (std::size_t at = candidate.scenario.actions.size() - 1; at-- > 0;) {
      replace(candidate, candidate.scenario.without(at));
    }
    for (std::size_t at = 0; at < candidate.scenario.actions.size(); ++at) {
      for (std::size_t position = 0; position < candidate.scenario.actions[at].arguments.size();
           ++position) {
        for (const std::uint64_t round : {1, 2, 10, 100, 1000, 1'000'000}) {
          Scenario other = candidate.scenario;
          Argument& argument = other.actions[at].arguments[position];
          const bool is_rounder = argument.type->is(Type::Kind::Integer) && !argument.variable &&
                                  Integer::of(round) < argument.literal.number;
          argument.literal.number = Integer::of(round);
          if (!is_rounder || replace(candidate, std::move(other))) {
            break;
          }
        }
      }
    }
  }

  std::string difference_in(const Candidate& candidate, std::size_t one) {
    const proof::Mutated mutated(*patches_.at(one), mutant_);
    const Program& program = original_.program();
    const auto outcome = [&](const Playback& playback) {
      return describe(program.model().types(), target_, playback.input, playback.effect);
    };
    return fmt::format("in `{}`, the original {}, and the mutant {}",
                       brief_text(program, candidate.scenario), outcome(candidate.playback),
                       outcome(play(candidate.scenario, mutant_)));
  }

  std::vector<Draft> drafts() {
    std::ranges::stable_sort(candidates_, {},
                             [](const Candidate& one) { return one.scenario.actions.size(); });
    std::vector<std::set<std::size_t>> kills;
    std::ranges::transform(candidates_, std::back_inserter(kills), &Candidate::kills);
    std::vector<Draft> all;
    for (const std::size_t at : fewest_that_kill(kills)) {
      Candidate& chosen = candidates_[at];
      simplify(chosen);
      all.push_back(
          {&target_,
           test_text(original_.program(), chosen.scenario, chosen.playback, observation_of(chosen)),
           chosen.kills});
      for (const std::size_t one : chosen.kills) {
        quarry_[one].difference = difference_in(chosen, one);
      }
    }
    return all;
  }

  const Hunt& hunt_;
  const Function& target_;
  std::span<Quarry> quarry_;
  std::map<std::size_t, std::unique_ptr<Patch>> patches_;
  Machine original_;
  Machine mutant_;
  Inventor inventor_;
  proof::Comparer comparer_;
  std::vector<Candidate> candidates_;
};

const Function& function_named(const CallGraph& graph, const std::string& name) {
  return **std::ranges::find_if(graph.functions(), [&](const Function* one) {
    return name.ends_with(one->name.text()) && full_name(*one) == name;
  });
}

/// The function itself or, if it takes a lambda, some that inline it.
std::vector<const Function*> targets_for(const CallGraph& graph, const Function& function) {
  constexpr std::size_t most_hosts = 3;
  std::vector<const Function*> targets;
  std::ranges::copy_if(graph.hosts_of(function), std::back_inserter(targets),
                       [](const Function* host) {
                         return !is_for_tests(*host) && is_callable(*host, *host->module);
                       });
  targets.resize(std::min(targets.size(), most_hosts));
  return proof::stands_alone(function) ? std::vector{&function} : targets;
}

}  // namespace

std::unique_ptr<Patch> patch_of(const CallGraph& graph, const Quarry& quarry) {
  const Function& function = function_named(graph, quarry.function);
  const std::uint32_t begin = function.body.begin + quarry.offset;
  return std::make_unique<Patch>(
      graph, function, Span{function.body.source, begin, begin + quarry.size}, quarry.replacement);
}

std::vector<Draft> draft_tests(const Hunt& hunt, std::span<Quarry> quarry) {
  const proof::Library library(hunt.suite.program());
  std::map<const Function*, std::vector<const Function*>> tests_of;
  for (const UnitTest& test : hunt.suite.tests()) {
    for (const Function* reached : hunt.graph.reach_of(*test.function)) {
      tests_of[reached].push_back(test.function);
    }
  }
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t at = 0; at < quarry.size(); ++at) {
    (at > 0 && quarry[at].function == quarry[at - 1].function ? groups.back()
                                                              : groups.emplace_back())
        .push_back(at);
  }
  std::vector<std::vector<Draft>> drafts(groups.size());
  report::Progress progress("explain", quarry.size());
  hunt.workers.for_each(groups.size(), [&](std::size_t at) {
    std::vector<std::size_t> left = groups[at];
    const Function& function = function_named(hunt.graph, quarry[left[0]].function);
    const auto tests = tests_of.find(&function);
    for (const Function* target : targets_for(hunt.graph, function)) {
      if (!left.empty() && !hunt.solver.is_out_of_time()) {
        Search search(hunt, library, *target,
                      tests == tests_of.end() ? std::vector<const Function*>() : tests->second,
                      quarry, left);
        std::ranges::move(search.run(), std::back_inserter(drafts[at]));
      }
      std::erase_if(left, [&](std::size_t one) { return !quarry[one].difference.empty(); });
    }
    progress.advance(static_cast<double>(groups[at].size()));
  });
  std::vector<Draft> all;
  std::ranges::move(drafts | std::views::join, std::back_inserter(all));
  return all;
}

}  // namespace assay::move::killing
