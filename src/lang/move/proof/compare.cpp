// Loops are compared in step: both start a loop with the same values, and one pass takes any same
// values to the same values, or out of the loop in both. Failing that they are unrolled, and only
// the inputs that go round more often are left to be compared in step.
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

/// Whether a bound on sizes can have mattered.
bool has_collections(Encoder& encoder) {
  const Term facts = encoder.theory().facts();
  return !encoder.record().found.empty() ||
         std::ranges::any_of(smt::parts_of({&facts, 1}), [](Term one) {
           return one->op == smt::Op::Apply && !one->operands.empty();
         });
}

Term end_differently(Encoder& encoder, const Ending& one, const Ending& other) {
  const Term fail_alike =
      smt::equal(one.code, other.code) && smt::equal(one.location, other.location);
  return (one.returns && other.aborts) || (one.aborts && other.returns) ||
         (one.aborts && other.aborts && !fail_alike) ||
         (one.returns && other.returns && !encoder.leave_the_same(one, other));
}

Term substituted(Term whole, std::map<Term, Term, Term::Older> meanings) {
  for (const Term part : smt::parts_of({&whole, 1})) {
    std::vector<Term> operands;
    std::ranges::transform(part->operands, std::back_inserter(operands),
                           [&](Term one) { return meanings.at(one); });
    smt::Terms& terms = *part->owner;
    meanings.try_emplace(part, operands == part->operands ? part
                               : part->symbol != nullptr
                                   ? terms.apply(part->symbol->name, part->sort, operands)
                                   : terms.make(part->op, operands));
  }
  return meanings.at(whole);
}

/// The cut, and for the entry to a loop over numbers that holds no other, the state a pass later.
std::vector<Cut> starts_of(std::span<const Cut> cuts) {
  const Cut& entry = cuts[0];
  const auto is_scalar = [](const Symbolic& one) { return one->form == Datum::Form::Scalar; };
  if (cuts.size() < 2 || !entry.before.empty() || cuts[1].name != entry.name ||
      cuts[1].before.size() != entry.values.size() ||
      !std::ranges::all_of(entry.values, is_scalar)) {
    return {entry};
  }
  std::map<Term, Term, Term::Older> meanings;
  for (std::size_t at = 0; at < entry.values.size(); ++at) {
    meanings[cuts[1].before[at]->term] = entry.values[at]->term;
  }
  Cut later{entry.name, substituted(cuts[1].reached, meanings)};
  for (const Symbolic& value : cuts[1].values) {
    later.values.push_back(Theory::scalar(value->type, substituted(value->term, meanings)));
  }
  return {entry, later};
}

/// With `may_lag`, one may need a pass to get where the other starts.
Term fall_out_of_step(Theory& theory, std::span<const Cut> one, std::span<const Cut> other,
                      bool may_lag) {
  Term differs = theory.truth(one.size() != other.size());
  for (std::size_t at = 0; at < one.size() && !differs.is_true(); ++at) {
    if (one[at].name != other[at].name || one[at].before.size() != other[at].before.size() ||
        !std::ranges::equal(one[at].values, other[at].values, {}, &Datum::type, &Datum::type)) {
      return theory.truth(true);
    }
    Term meet = theory.truth(false);
    for (const Cut& left : starts_of(one.subspan(at, may_lag ? std::dynamic_extent : 1))) {
      for (const Cut& right : starts_of(other.subspan(at, may_lag ? std::dynamic_extent : 1))) {
        Term same = left.reached && right.reached;
        for (std::size_t value = 0; value < left.values.size(); ++value) {
          same = same && theory.equal(left.values[value], right.values[value]);
        }
        meet = meet || same;
      }
    }
    differs = differs || ((one[at].reached || other[at].reached) && !meet);
  }
  return differs;
}

}  // namespace

Mutated::Mutated(const Patch& patch, Machine& machine)
    : function_(patch.function()), machine_(machine), installed_(patch, machine) {
  if (function_.is_inline && stands_alone(function_)) {
    const Program& program = machine.program();
    Uses uses;
    alone_ = program.recompile(
        function_, [&](const Function& one) -> const Body& { return patch.body_of(one); }, uses);
    machine.replace(function_, alone_.code.get());
  }
}

Mutated::~Mutated() {
  machine_.reset();
  machine_.replace(function_, nullptr);
}

bool stands_alone(const Function& function) {
  return std::ranges::none_of(function.parameters,
                              [](const Field& one) { return one.type->is(Type::Kind::Function); });
}

Comparer::Attempt Comparer::try_to_prove(const Patch& patch,
                                         const Encoder::Options& options) const {
  Attempt attempt;
  obstacle_to([&] {
    Encoder encoder(library_, patch.function(), library_.own_parameters(patch.function()), options);
    Encoder::Record& record = encoder.record();
    Term differs_soon = encoder.theory().truth(false);
    Term goes_on = encoder.theory().truth(true);
    if (options.passes) {
      const Ending original = encoder.run(nullptr);
      differs_soon = end_differently(encoder, original, encoder.run(&patch));
      goes_on = std::exchange(record.is_cut_short, encoder.theory().truth(false));
      encoder.cut_loops();
    }
    const Ending original = encoder.run(nullptr);
    const std::vector<Cut> cuts = std::exchange(record.cuts, {});
    const Ending mutant = encoder.run(&patch);
    if (!encoder.aliasing_instances().empty()) {
      return;
    }
    const Term differs =
        end_differently(encoder, original, mutant) || record.is_cut_short || record.breaks_guess;
    const Term is_out_of_step =
        fall_out_of_step(encoder.theory(), cuts, record.cuts, !options.guesses);
    const smt::Solution solution =
        solver_.solve({encoder.theory().facts() && record.known && record.guesses,
                       {differs_soon, goes_on && (differs || is_out_of_step)}},
                      time_);
    attempt.is_proof = solution.answer == Answer::Unsat;
    attempt.blames_loops =
        options.passes ? solution.answer == Answer::Sat && solution.goal > 0 && is_small(encoder)
                       : !cuts.empty() || !record.cuts.empty();
  });
  return attempt;
}

bool Comparer::proves_equivalent(const Patch& patch) const {
  constexpr auto code = Encoder::Reading::Code;
  Attempt last{.blames_loops = stands_alone(patch.function())};
  for (const Encoder::Options& options : {Encoder::Options{code},
                                          {.reading = code, .guesses = true},
                                          {.reading = code, .passes = 2},
                                          {.reading = code, .passes = few_passes},
                                          {.reading = code, .passes = most_passes}}) {
    last = last.blames_loops && !last.is_proof ? try_to_prove(patch, options) : last;
  }
  return last.is_proof;
}

std::optional<Difference> Comparer::tell_apart(const Function& function, const Patch& patch,
                                               Machine& machine) const {
  auto any = search(function, patch, Encoder::Reading::Code, machine);
  if (!any || !library_.has_shared_specs()) {
    return any;
  }
  any->text += "; a precondition or an invariant may rule this input out";
  return search(function, patch, Encoder::Reading::CodeWithinSpecs, machine).value_or(*any);
}

std::optional<Difference> Comparer::search(const Function& function, const Patch& patch,
                                           Encoder::Reading reading, Machine& machine) const {
  std::optional<Difference> found;
  bool goes_on = stands_alone(function);
  for (const auto& [bound, passes] : {std::pair(2U, 3U), {8U, few_passes}, {8U, most_passes}}) {
    const auto attempt = [&, bound = bound, passes = passes] {
      Encoder encoder(library_, function, library_.own_parameters(function),
                      {reading, bound, passes});
      const Encoder::Record& record = encoder.record();
      const Ending original = encoder.run(nullptr);
      const Term is_too_long = record.is_cut_short;
      const Ending mutant = encoder.run(&patch);
      Witness witness(encoder, original);
      // The mutant may never end, which the VM will show.
      const std::vector<Term> goals{end_differently(encoder, original, mutant),
                                    record.is_cut_short};
      const smt::Solution solution = solver_.solve(
          {encoder.theory().facts() && record.premises && record.known && !is_too_long, goals,
           witness.wanted()},
          time_);
      const bool has_loops = !record.is_cut_short.is_false();
      goes_on = solution.answer != Answer::Unknown &&
                (passes < few_passes ? has_loops || has_collections(encoder)
                                     : has_loops && is_small(encoder));
      witness.take(solution);
      const auto input = solution.answer == Answer::Sat ? witness.input() : std::nullopt;
      if (!input) {
        return;
      }
      const Effect before = try_on(machine, function, *input);
      const Mutated mutated(patch, machine);
      const Effect after = try_on(machine, function, *input);
      if (before.is_telling() && !before.is_endless() && after.is_telling() &&
          !are_alike(before, after)) {
        found = {*input,
                 fmt::format("with {}, the original {}, and the mutant {}", witness.describe(),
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
