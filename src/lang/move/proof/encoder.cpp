// States, references, and the outermost call.
#include "lang/move/proof/encoder.h"

#include <algorithm>

namespace assay::move::proof {

int failure_code(Status status, int minor) { return -(static_cast<int>(status) * 100 + minor); }

Encoder::Encoder(const Library& library, const Function& function,
                 std::vector<const Type*> type_arguments, const Options& options)
    : library_(library),
      function_(function),
      type_arguments_(std::move(type_arguments)),
      options_(options),
      theory_(library.types(),
              {options.bound,
               // Only a table hides all else of itself, as the order of its keys.
               [this](const Struct& one) {
                 return (has_specs() ||
                         (one.module->is_standard("table") && !one.module->is_in_root)) &&
                        library_.is_map(one);
               },
               [this](const Symbolic& value) {
                 return options_.reading == Reading::Code ? truth(true) : own_invariants(value);
               }}) {
  record_.premises = record_.trusted = record_.known = record_.guesses = truth(true);
  record_.is_cut_short = record_.breaks_guess = truth(false);
  for (const Field& parameter : function.parameters) {
    const Type* type = library.types().substitute(parameter.type, type_arguments_);
    const Symbolic value =
        theory_.any(type, fmt::format("argument{}", arguments_.size()), {}, true);
    arguments_.push_back(type->is_mutable() ? reference(type, {.cell = entry_.cells.size()})
                                            : value);
    if (type->is_mutable()) {
      entry_.cells.push_back(value);
    }
  }
}

Ending Encoder::run(const Patch* patch) {
  patch_ = patch;
  patched_.clear();
  aborts_.clear();
  loops_cut_ = 0;
  state_ = entry_;
  Call own{&function_, type_arguments_, arguments_, function_.name};
  const std::vector<Clause> contract =
      options_.reading == Reading::Code ? std::vector<Clause>() : contract_of(own, true);
  begin_own(contract);
  run_body(own);
  if (has_specs()) {
    end_own(contract);
  }
  if (options_.reading != Reading::Code) {
    assume_invariants();
    assume_axioms();
  }
  return ending(own.results);
}

Ending Encoder::ending(std::vector<Symbolic> results) {
  Ending made{here(), truth(false), number(0), number(0), std::move(results), state_};
  for (const Abort& abort : aborts_ | std::views::reverse) {
    const bool is_only = made.aborts.is_false();
    made.aborts = abort.when || made.aborts;
    made.code = is_only ? abort.code : choice(abort.when, abort.code, made.code);
    made.location = is_only ? number(abort.module->index)
                            : choice(abort.when, number(abort.module->index), made.location);
  }
  return made;
}

Term Encoder::leave_the_same(const Ending& left, const Ending& right) {
  if (left.returns.is_false() || right.returns.is_false()) {
    return truth(true);
  }
  Term same = truth(true);
  std::array states{left.state, right.state};
  for (std::size_t at = 0; at < left.results.size(); ++at) {
    const std::array results{left.results[at], right.results[at]};
    same = same && theory_.equal(value_of(results[0], states[0]), value_of(results[1], states[1]));
    // Where a reference leads shows in what a write through it changes.
    for (std::size_t side = 0; side < 2 && !results.at(side)->targets.empty(); ++side) {
      state_ = states.at(side);
      write(results.at(side),
            theory_.any(results[0]->type->element(), fmt::format("written{}", at)));
      states.at(side) = state_;
    }
  }
  for (std::size_t at = 0; at < entry_.cells.size(); ++at) {
    same = same && theory_.equal(states[0].cells[at], states[1].cells[at]);
  }
  const Term address = theory_.any(&types::address, "compared")->term;
  for (const auto& [name, storage] : std::map(storage_)) {
    if (states[0].memory.contains(name) || states[1].memory.contains(name)) {
      const Entry one = resource(storage.type, address, states[0]);
      const Entry other = resource(storage.type, address, states[1]);
      same = same && smt::equal(one.is_present, other.is_present) &&
             implies(one.is_present, theory_.equal(one.value, other.value));
    }
  }
  return same;
}

Symbolic Encoder::argument(std::size_t position, const State& state) {
  return value_of(arguments_[position], state);
}

Term Encoder::all_of(std::span<const Term> terms) {
  Term all = truth(true);
  for (const Term term : terms) {
    all = all && term;
  }
  return all;
}

void Encoder::narrow(Term condition) {
  if (!is_dead() && !condition.is_true() && std::ranges::count(state_.path, condition) == 0) {
    state_.path.push_back(std::ranges::count(state_.path, !condition) > 0 ? truth(false)
                                                                          : condition);
  }
}

void Encoder::assume(Term fact) {
  if (pure_depth_ == 0) {
    record_.known = record_.known && implies(here(), fact);
  }
}

void Encoder::require(Term condition, std::string message, Span span) {
  if (is_checking()) {
    record_.obligations.push_back(
        {record_.known && here() && !condition, std::move(message), span});
    assume(condition);
  }
}

/// A function that a spec calls has no aborts.
void Encoder::abort_if(Term condition, Term code, const Module* module) {
  if (pure_depth_ > 0 || condition.is_false()) {
    return;
  }
  aborts_.push_back(
      {here() && condition, code, module != nullptr ? module : frame_->function().module});
  narrow(!condition);
}

/// To a spec, every failure that is not an abort is `EXECUTION_FAILURE`.
void Encoder::fail_if(Term condition, Status status, int minor) {
  abort_if(condition, number(has_specs() ? -1 : failure_code(status, minor)));
}

void Encoder::rely(Reliance reliance) {
  if (std::ranges::count(record_.reliances, reliance.name, &Reliance::name) == 0) {
    record_.reliances.push_back(std::move(reliance));
  }
}

State Encoder::merge(std::vector<State> states) {
  State merged = std::move(states.back());
  states.pop_back();
  for (State& other : states | std::views::reverse) {
    const auto shared = static_cast<std::size_t>(
        std::ranges::mismatch(merged.path, other.path).in1 - merged.path.begin());
    const std::span<const Term> own_rest = std::span(merged.path).subspan(shared);
    const std::span<const Term> other_rest = std::span(other.path).subspan(shared);
    const Term either = all_of(own_rest) || all_of(other_rest);
    const bool forks = !own_rest.empty() && !other_rest.empty() && own_rest[0] == !other_rest[0];
    const Term is_other = forks ? other_rest[0] : all_of(other_rest);
    merged.path.resize(shared);
    if (!either.is_true()) {
      merged.path.push_back(either);
    }
    for (std::size_t at = 0; at < merged.cells.size(); ++at) {
      Symbolic& cell = merged.cells[at];
      cell = !cell              ? other.cells[at]
             : !other.cells[at] ? cell
                                : theory_.choose(is_other, other.cells[at], cell);
    }
    for (const std::string& name : other.memory | std::views::keys) {
      merged.memory.try_emplace(name, memory(name, merged));
    }
    for (auto& [name, value] : merged.memory) {
      value = theory_.choose(is_other, memory(name, other), value);
    }
  }
  return merged;
}

Symbolic Encoder::reference(const Type* type, Target target) {
  target.guard = truth(true);
  return std::make_shared<Datum>(
      Datum{.form = Datum::Form::Reference, .type = type, .targets = {std::move(target)}});
}

Symbolic Encoder::extend(const Symbolic& owner, const Target::Hop& hop) {
  if (owner->form != Datum::Form::Reference) {
    return theory_.get(owner, hop);
  }
  Datum longer = *owner;
  longer.type = library_.types().reference(theory_.get(value_of(owner), hop)->type, true);
  for (Target& target : longer.targets) {
    target.path.push_back(hop);
  }
  return std::make_shared<Datum>(std::move(longer));
}

Symbolic Encoder::root_of(const Target& target, const State& state) {
  Symbolic root = target.resource != nullptr
                      ? resource(target.resource, target.address, state).value
                  : target.cell < state.cells.size() ? state.cells[target.cell]
                                                     : nullptr;
  if (!root) {
    throw Unsupported("a spec that reads a variable where it has no value");
  }
  return root;
}

Symbolic Encoder::read(const Target& target, const State& state) {
  Symbolic value = root_of(target, state);
  for (const Target::Hop& hop : target.path) {
    value = theory_.get(value, hop);
  }
  return value;
}

Symbolic Encoder::value_of(const Symbolic& value, const State& state) {
  Symbolic found = value->targets.empty() ? value : nullptr;
  for (const Target& target : value->targets) {
    found = found ? theory_.choose(target.guard, read(target, state), found) : read(target, state);
  }
  return found;
}

void Encoder::write(const Target& target, const Symbolic& value) {
  std::vector<Symbolic> owners{root_of(target, state_)};
  for (const Target::Hop& hop : target.path) {
    owners.push_back(theory_.get(owners.back(), hop));
  }
  if (!target.path.empty()) {
    note_change(owners[0]->type, true);
  }
  Symbolic changed = value;
  for (std::size_t at = target.path.size(); at-- > 0;) {
    changed = theory_.set(owners[at], target.path[at], changed);
  }
  // The guard is put on the whole, since a path may lead nowhere where it does not hold.
  if (target.resource == nullptr) {
    state_.cells[target.cell] = theory_.choose(target.guard, changed, owners[0]);
  } else {
    const std::string name = storage_of(target.resource);
    const Symbolic before = memory(name, state_);
    state_.memory[name] = theory_.choose(
        target.guard,
        theory_.set(before, {.key = Theory::scalar(&types::address, target.address)}, changed),
        before);
  }
  writes_.push_back(target);
}

void Encoder::write(const Symbolic& reference, const Symbolic& value) {
  if (reference->targets.empty()) {
    throw Unsupported("a spec that calls a function with effects");
  }
  for (Target target : reference->targets) {
    target.guard = reference->targets.size() == 1 ? truth(true) : target.guard;
    write(target, value);
  }
}

}  // namespace assay::move::proof
