#include "lang/move/proof/prover.h"

#include <algorithm>

#include "lang/move/proof/witness.h"
#include "lang/move/syntax/lexer.h"
#include "report/progress.h"
#include "report/refusal.h"

namespace assay::move::proof {

namespace {

using smt::Answer;
using Verdict = Proof::Verdict;

constexpr std::size_t most_instances = 24;
constexpr unsigned short_length = 3;
constexpr unsigned longer_length = 10;
/// The Move Prover's time limit, past which an estimate makes it skip a function.
constexpr std::uint64_t usual_seconds = 40;
/// The first try gets this share of the time, since a short counterexample may be much quicker.
constexpr double first_share = 0.1;

/// A module among the tests may use what is `#[test_only]` without being marked so itself.
std::vector<Package> without_tests(std::vector<Package> packages) {
  for (Package& package : packages) {
    std::erase_if(package.sources, [&](const Source& source) {
      return is_within(source.file(), package.folder / "tests") && !mentions_specs(source.file());
    });
  }
  return packages;
}

Proof refutation(const Obligation& obligation) {
  return {Verdict::Refuted, obligation.message, obligation.span};
}

/// Adds the VM's word on a counterexample, and withdraws one that cannot be real.
void confirm(const Library& library, Encoder& encoder, const Witness& witness,
             const Obligation& broken, Proof& proof) {
  const auto input = witness.input();
  proof.evidence = "counterexample: " + witness.describe();
  if (!input) {
    proof.evidence += "\nnot run, since it holds a map, a long vector or several unknown types";
    return;
  }
  Machine machine(library.program(), trial_options());
  const Effect effect = try_on(machine, encoder.function(), *input);
  if (!effect.is_telling()) {
    proof.evidence +=
        "\nnot run, since " + effect.failure.value_or(Failure(Status::Unsupported)).detail;
    return;
  }
  const std::string ran = describe(library.types(), encoder.function(), *input, effect);
  const auto agrees =
      broken.is_at_exit && !effect.is_endless() ? witness.foretold(effect) : std::nullopt;
  const std::string& abstraction = encoder.record().abstraction;
  if (!agrees || *agrees) {
    proof.evidence += fmt::format(
        "\n{}: it {}",
        agrees ? "confirmed in the VM" : "in the VM, which does not check this condition", ran);
  } else if (!abstraction.empty()) {
    proof.evidence += fmt::format("\nnot confirmed, since {}; in the VM it {}", abstraction, ran);
  } else {
    proof.verdict = Verdict::Unknown;
    proof.reason = "the solver's counterexample did not reproduce in the VM, where it " + ran;
  }
}

/// Replaces each reliance on a proof by what that proof rests on.
std::vector<Reliance> undischarged(const Function& start,
                                   const std::map<const Function*, Proof>& proofs) {
  std::vector<Reliance> left;
  std::set<std::string> known;
  for (std::vector<const Function*> waiting{&start}; !waiting.empty();) {
    const Proof& next = proofs.at(waiting.back());
    waiting.pop_back();
    for (Reliance reliance : next.reliances) {
      if (!known.insert(reliance.name).second) {
        continue;
      }
      if (reliance.function != nullptr && proofs.at(reliance.function).verdict <= Verdict::Proved) {
        waiting.push_back(reliance.function);
        continue;
      }
      reliance.detail += reliance.function != nullptr ? ", and is not proved" : "";
      left.push_back(std::move(reliance));
    }
  }
  return left;
}

}  // namespace

std::optional<Unsupported> obstacle_to(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const Unsupported& failure) {
    return failure;
  } catch (const smt::TooManyTerms&) {
    return Unsupported("so large a formula");
  } catch (const TypeTooLarge&) {
    return Unsupported("so large a type");
  } catch (const std::out_of_range&) {
    return Unsupported("an intrinsic or a native that is declared in an unusual way");
  }
  return std::nullopt;
}

Specified::Specified(std::vector<Package> packages, const move::Options& options, Workers& workers)
    : program_(without_tests(std::move(packages)),
               {options.version.value_or(Version::Latest), false, true}, diagnostics_),
      library_(program_) {
  check_root(program_, workers, diagnostics_);
  report::require_none(diagnostics_);
}

std::vector<const Function*> Specified::functions() const {
  std::vector<const Function*> all;
  for (const Module& module :
       program_.model().modules() | std::views::filter(&Module::is_in_root)) {
    for (const Function& function : module.functions) {
      if (!function.is_native && (!function.is_inline || library_.has_own_specs(function))) {
        all.push_back(&function);
      }
    }
  }
  return all;
}

bool mentions_specs(const fs::path& file) {
  const Source source(file);
  for (Lexeme next = lex(source.text(), 0); next.token != Token::End;
       next = lex(source.text(), next.end)) {
    // What cannot be read may hold some.
    if (next.token == Token::Spec || next.token == Token::Invariant ||
        next.token == Token::Unclosed) {
      return true;
    }
  }
  return false;
}

std::string_view name_of(Proof::Verdict verdict) {
  constexpr std::array names{"empty", "proved", "vacuous", "refuted", "unknown"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::optional<std::set<const Function*>> sight_of(const Library& library,
                                                  const Function& function) {
  std::optional<std::set<const Function*>> seen;
  obstacle_to([&] {
    Encoder encoder(library, function, library.own_parameters(function), {});
    encoder.run(nullptr);
    seen = std::move(encoder.record().seen);
  });
  return seen;
}

bool has_specs(const fs::path& package) {
  return std::ranges::any_of(std::array{"sources", "scripts", "tests"}, [&](const char* folder) {
    return fs::is_directory(package / folder) &&
           std::ranges::any_of(move_files_in(package / folder), mentions_specs);
  });
}

std::string reason_of(const Proof& proof) {
  if (proof.verdict != Verdict::Unknown || !proof.span) {
    return proof.reason;
  }
  const Place place = proof.span.place();
  return fmt::format("{} ({}:{})", proof.reason, fs::path(place.file).filename().string(),
                     place.line);
}

std::string Prover::reason_to_skip(const Function& function) const {
  const auto estimate = number_in(library_.pragma(function, "verify_duration_estimate"));
  const auto limit = number_in(library_.pragma(function, "timeout"));
  if (!library_.says(function, "verify", true)) {
    return "verify = false";
  }
  if (estimate >
      limit.value_or(std::max(usual_seconds, static_cast<std::uint64_t>(time_.count())))) {
    return "verify_duration_estimate";
  }
  return library_.says(function, "intrinsic") ||
                 library_.map_role(*function.module, function.name.text()).first != nullptr
             ? "intrinsic"
             : "";
}

smt::Solution Prover::solve(Encoder& encoder, std::vector<Term> wanted, process::Seconds time,
                            bool trusts) const {
  const Encoder::Record& record = encoder.record();
  smt::Query query{encoder.theory().facts() && record.premises, {}, std::move(wanted)};
  query.facts = trusts ? query.facts && record.trusted : query.facts;
  std::ranges::transform(record.obligations, std::back_inserter(query.goals),
                         &Obligation::violation);
  return solver_.solve(query, time);
}

std::optional<Proof> Prover::refute(const Function& function, const Instance& types,
                                    const Patch* patch, std::optional<unsigned> bound,
                                    process::Seconds time) const {
  std::optional<Proof> found;
  obstacle_to([&] {
    Encoder encoder(library_, function, types, {.bound = bound});
    const Ending ending = encoder.run(patch);
    std::optional<Witness> witness;
    if (patch == nullptr) {
      witness.emplace(encoder, ending);
    }
    const smt::Solution solution =
        solve(encoder, witness ? witness->wanted() : std::vector<Term>(), time);
    if (solution.answer == Answer::Sat && encoder.record().approximation.empty()) {
      const Obligation& broken = encoder.record().obligations[solution.goal];
      found = refutation(broken);
      if (witness) {
        witness->take(solution);
        confirm(library_, encoder, *witness, broken, *found);
      }
    }
  });
  return found;
}

std::string Prover::vacuity_of(Encoder& encoder, const Ending& ending) const {
  const Encoder::Record& record = encoder.record();
  const Term facts = encoder.theory().facts() && record.trusted && record.premises;
  const auto is_impossible = [&](Term goal) {
    return solver_.solve({facts, {goal}}, time_ * first_share / 2).answer == Answer::Unsat;
  };
  const Term ends = record.promises_result ? ending.returns : ending.returns || ending.aborts;
  if (!is_impossible(record.known && ends)) {
    return {};
  }
  if (is_impossible(encoder.theory().truth(true))) {
    return "its preconditions and the invariants contradict each other, so no call meets them";
  }
  return record.promises_result ? "it never returns, so its postconditions say nothing" : "";
}

Proof Prover::prove_instance(const Function& function, const Instance& types, const Patch* patch,
                             bool is_first, std::vector<Instance>& others) const {
  Encoder encoder(library_, function, types, {});
  const Ending ending = encoder.run(patch);
  others = encoder.aliasing_instances();
  const Encoder::Record& record = encoder.record();
  Proof proof{.verdict = record.obligations.empty() ? Verdict::Empty : Verdict::Proved,
              .reliances = record.reliances,
              .seen = record.seen};
  const bool needs_no_trust =
      record.trusts.empty() ||
      solve(encoder, {}, time_ * first_share, false).answer == Answer::Unsat;
  smt::Solution solution = needs_no_trust && !record.trusts.empty()
                               ? smt::Solution{Answer::Unsat}
                               : solve(encoder, {}, time_ * first_share);
  const auto is_refuted = [&] {
    return solution.answer == Answer::Sat && record.approximation.empty();
  };
  std::optional<Proof> refuted;
  if (solution.answer != Answer::Unsat && (patch == nullptr || !is_refuted())) {
    refuted = refute(function, types, patch, short_length, time_ * first_share * 2);
  }
  if (!refuted && solution.answer == Answer::Unknown) {
    solution = solve(encoder, {}, time_);
  }
  if (!refuted && solution.answer != Answer::Unsat && (patch == nullptr || !is_refuted())) {
    refuted = refute(function, types, patch, longer_length, time_ * first_share * 2);
  }
  if (!refuted && is_refuted()) {
    refuted = patch == nullptr ? refute(function, types, patch, std::nullopt, time_) : std::nullopt;
    refuted = refuted.value_or(refutation(record.obligations[solution.goal]));
  }
  if (refuted || solution.answer != Answer::Unsat) {
    proof = refuted.value_or(
        Proof{.reason = solution.answer == Answer::Sat ? record.approximation : solution.reason});
    proof.seen = record.seen;
    return proof;
  }
  if (!needs_no_trust) {
    std::ranges::copy(record.trusts, std::back_inserter(proof.reliances));
  }
  if (patch == nullptr && proof.verdict == Verdict::Proved && is_first) {
    proof.reason = vacuity_of(encoder, ending);
    proof.verdict = proof.reason.empty() ? Verdict::Proved : Verdict::Vacuous;
  }
  return proof;
}

Proof Prover::prove(const Function& function, const Patch* patch) const {
  if (solver_.is_out_of_time() &&
      (library_.has_own_specs(function) || library_.has_shared_specs())) {
    return {Verdict::Unknown, "the time budget ran out"};
  }
  std::vector<Instance> instances{library_.own_parameters(function)};
  Proof whole{Verdict::Empty};
  const auto obstacle = obstacle_to([&] {
    for (std::size_t at = 0; at < instances.size() && whole.verdict <= Verdict::Proved; ++at) {
      std::vector<Instance> others;
      Proof part = prove_instance(function, instances[at], patch, at == 0, others);
      std::ranges::move(whole.reliances, std::back_inserter(part.reliances));
      part.seen.merge(whole.seen);
      part.verdict = std::max(part.verdict, whole.verdict);
      whole = std::move(part);
      for (Instance& other : others) {
        if (std::ranges::count(instances, other) == 0) {
          instances.push_back(std::move(other));
        }
      }
      if (instances.size() > most_instances) {
        throw Unsupported("so many ways for type arguments to coincide");
      }
    }
  });
  if (obstacle && !library_.has_own_specs(function) && !library_.has_shared_specs()) {
    return {Verdict::Empty};
  }
  return obstacle
             ? Proof{Verdict::Unknown, fmt::format("assay does not support {}", obstacle->what()),
                     obstacle->span}
             : whole;
}

std::map<const Function*, Proof> Prover::prove_all(std::span<const Function* const> functions,
                                                   Workers& workers) const {
  std::map<const Function*, Proof> proofs;
  for (std::vector<const Function*> round(functions.begin(), functions.end()); !round.empty();) {
    std::ranges::for_each(round, [&](const Function* one) { proofs[one] = {}; });
    report::Progress progress("prove", round.size());
    workers.for_each(round.size(), [&](std::size_t at) {
      if (reason_to_skip(*round[at]).empty()) {
        proofs.at(round[at]) = prove(*round[at]);
      }
      progress.advance();
    });
    std::set<const Function*> needed;
    for (const Function* function : round) {
      for (const Reliance& reliance : proofs.at(function).reliances) {
        if (reliance.function != nullptr && !proofs.contains(reliance.function)) {
          needed.insert(reliance.function);
        }
      }
    }
    round.assign(needed.begin(), needed.end());
  }
  std::map<const Function*, Proof> settled;
  for (const Function* function : functions) {
    (settled[function] = proofs.at(function)).reliances = undischarged(*function, proofs);
  }
  return settled;
}

}  // namespace assay::move::proof
