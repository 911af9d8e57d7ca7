// Loops are compared in step: both start a loop with the same values, and one pass takes any same
// values to the same values, or out of the loop in both. Failing that they are unrolled, which is a
// proof only if no input goes round more often.
#include "lang/move/proof/compare.h"

#include <algorithm>

#include "lang/move/proof/prover.h"
#include "lang/move/proof/witness.h"

namespace assay::move::proof {

namespace {

using smt::Answer;

/// Enough for a loop over the bits of a word.
constexpr unsigned most_passes = 66;
constexpr unsigned few_passes = 9;

/// Whether it is worth going round its loops several times as often.
bool is_small(Encoder& encoder) {
  constexpr std::size_t most_terms = 1200;
  return encoder.theory().terms().size() < most_terms;
}

Term end_differently(Encoder& encoder, const Ending& one, const Ending& other) {
  const Term fail_alike = smt::equal(one.code, other.code) && smt::equal(one.location, other.location);
  return (one.returns && other.aborts) || (one.aborts && other.returns) || (one.aborts && other.aborts && !fail_alike) ||
         (one.returns && other.returns && !encoder.leave_the_same(one, other));
}

Term fall_out_of_step(Theory& theory, std::span<const Cut> one, std::span<const Cut> other) {
  Term differs = theory.truth(one.size() != other.size());
  for (std::size_t at = 0; at < one.size() && !differs.is_true(); ++at) {
    const std::vector<Symbolic>& left = one[at].values;
    const std::vector<Symbolic>& right = other[at].values;
    if (one[at].name != other[at].name || !std::ranges::equal(left, right, {}, &Datum::type, &Datum::type)) {
      return theory.truth(true);
    }
    differs = differs || !smt::equal(one[at].reached, other[at].reached);
    for (std::size_t value = 0; value < left.size(); ++value) {
      differs = differs || (one[at].reached && !theory.equal(left[value], right[value]));
    }
  }
  return differs;
}

}  // namespace

Mutated::Mutated(const Patch& patch, Machine& machine) : function_(patch.function()), machine_(machine), installed_(patch, machine) {
  if (function_.is_inline && stands_alone(function_)) {
    const Program& program = machine.program();
    Uses uses;
    alone_ = program.recompile(function_, [&](const Function& one) -> const Body& { return patch.body_of(one); }, uses);
    machine.replace(function_, alone_.code.get());
  }
}

Mutated::~Mutated() {
  machine_.reset();
  machine_.replace(function_, nullptr);
}

bool stands_alone(const Function& function) {
  return std::ranges::none_of(function.parameters, [](const Field& one) { return one.type->is(Type::Kind::Function); });
}

Comparer::Attempt Comparer::try_to_prove(const Patch& patch, const Encoder::Options& options) const {
  Attempt attempt;
  obstacle_to([&] {
    Encoder encoder(library_, patch.function(), library_.own_parameters(patch.function()), options);
    Encoder::Record& record = encoder.record();
    const Ending original = encoder.run(nullptr);
    const std::vector<Cut> cuts = std::exchange(record.cuts, {});
    const Ending mutant = encoder.run(&patch);
    if (!encoder.aliasing_instances().empty()) {
      return;
    }
    const Term differs = end_differently(encoder, original, mutant);
    const Term is_out_of_step = fall_out_of_step(encoder.theory(), cuts, record.cuts);
    const smt::Solution solution = solver_.solve(
        {encoder.theory().facts() && record.known && record.guesses, {differs, record.is_cut_short, record.breaks_guess, is_out_of_step}}, time_);
    attempt.is_proof = solution.answer == Answer::Unsat;
    attempt.blames_loops = options.passes ? solution.answer == Answer::Sat && solution.goal > 0 && is_small(encoder)
                                          : !cuts.empty() || !record.cuts.empty();
  });
  return attempt;
}

bool Comparer::proves_equivalent(const Patch& patch) const {
  constexpr auto code = Encoder::Reading::Code;
  Attempt last{.blames_loops = stands_alone(patch.function())};
  for (const Encoder::Options& options : {Encoder::Options{code}, {.reading = code, .guesses = true},
                                          {.reading = code, .passes = few_passes}, {.reading = code, .passes = most_passes}}) {
    last = last.blames_loops && !last.is_proof ? try_to_prove(patch, options) : last;
  }
  return last.is_proof;
}

std::optional<Difference> Comparer::tell_apart(const Function& function, const Patch& patch, Encoder::Reading reading, Machine& machine) const {
  std::optional<Difference> found;
  bool goes_on = stands_alone(function);
  for (const auto& [bound, passes] : {std::pair(2U, 3U), {8U, few_passes}, {8U, most_passes}}) {
    const auto attempt = [&, bound = bound, passes = passes] {
      Encoder encoder(library_, function, library_.own_parameters(function), {reading, bound, passes});
      const Encoder::Record& record = encoder.record();
      const Ending original = encoder.run(nullptr);
      const Term is_too_long = record.is_cut_short;
      const Ending mutant = encoder.run(&patch);
      Witness witness(encoder, original);
      // The mutant may never end, which the VM will show.
      const std::vector<Term> goals{end_differently(encoder, original, mutant), record.is_cut_short};
      const smt::Solution solution = solver_.solve(
          {encoder.theory().facts() && record.premises && record.known && !is_too_long, goals, witness.wanted()}, time_);
      goes_on = solution.answer != Answer::Unknown && (passes < few_passes || (!record.is_cut_short.is_false() && is_small(encoder)));
      witness.take(solution);
      const auto input = solution.answer == Answer::Sat ? witness.input() : std::nullopt;
      if (!input) {
        return;
      }
      const Effect before = try_on(machine, function, *input);
      const Mutated mutated(patch, machine);
      const Effect after = try_on(machine, function, *input);
      if (before.is_telling() && !before.is_endless() && after.is_telling() && !are_alike(before, after)) {
        found = {*input, fmt::format("with {}, the original {}, and the mutant {}", witness.describe(),
                                     describe(library_.types(), function, *input, before),
                                     describe(library_.types(), function, *input, after))};
      }
    };
    if (!goes_on || obstacle_to(attempt) || found) {
      break;
    }
  }
  return found;
}

}  // namespace assay::move::proof
