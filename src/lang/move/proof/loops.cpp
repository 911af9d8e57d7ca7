// A loop is unrolled, or else cut at its head: what it changes is forgotten, and one pass stands
// for all.
#include <algorithm>

#include "lang/move/proof/encoder.h"

namespace assay::move::proof {

namespace {

bool covers(const Target& held, const Target& written) {
  return held.has_root_of(written) && held.path.size() <= written.path.size() &&
         std::equal(held.path.begin(), held.path.end(), written.path.begin());
}

}  // namespace

std::vector<Encoder::Clause> Encoder::invariants_at(std::size_t head) {
  const Flow& flow = frame_->flow();
  std::vector<Clause> found;
  for (std::size_t at = head; at < flow.order.size(); ++at) {
    for (const Step& step : flow.blocks[flow.order[at]].steps) {
      const bool goes_on = step.kind == Step::Kind::Jump &&
                           frame_->routine->positions[step.next[0]] == at + 1 &&
                           !frame_->routine->loops.contains(at + 1);
      if (step.kind != Step::Kind::Nothing && !goes_on) {
        return found;
      }
      if (step.index > 0) {
        const InnerSpec& spec = flow.specs[step.index - 1];
        frame_->loop_specs.insert(spec.block);
        std::ranges::copy_if(clauses_of(spec), std::back_inserter(found),
                             [](const Clause& one) { return one.is(SpecMember::Kind::Invariant); });
      }
    }
  }
  return found;
}

void Encoder::run_loop(std::size_t head, std::size_t last) {
  const Function& function = frame_->function();
  if (pure_depth_ > 0 || intrinsic_depth_ > 0) {
    throw Unsupported(fmt::format("the loop in {}, which {}", short_name(function),
                                  pure_depth_ > 0 ? "a spec calls" : "is intrinsic"),
                      function.name);
  }
  if (!has_specs()) {
    if (options_.passes) {
      unroll(head, last, *options_.passes);
    } else if (!unroll_if_fixed(head, last)) {
      cut(head, last, {});
    }
    return;
  }
  enter(head);
  frame_->waiting[head].push_back(state_);
  const std::vector<Clause> invariants = invariants_at(head);
  auto passes = invariants.empty() ? number_in(library_.pragma(function, "unroll")) : std::nullopt;
  for (const Clause& clause : invariants) {
    passes = passes ? passes : number_in(find_attribute(clause.member->properties, "unroll"));
  }
  if (!passes) {
    return cut(head, last, invariants);
  }
  const Term before = record_.is_cut_short;
  unroll(head, last, *passes);
  if (record_.is_cut_short != before) {
    rely({fmt::format("unroll in {}", short_name(function)),
          fmt::format("runs of more than {} passes are left out", *passes), function.name});
  }
}

Encoder::Snapshot Encoder::snapshot() const {
  return {record_, *frame_, aborts_.size(), events_.size(), loops_cut_};
}

void Encoder::restore(const Snapshot& snapshot) {
  // Storage is found only when it is first read.
  std::vector<Found> found = std::move(record_.found);
  record_ = snapshot.record;
  record_.found = std::move(found);
  *frame_ = snapshot.frame;
  aborts_.resize(snapshot.aborts);
  events_.resize(snapshot.events);
  loops_cut_ = snapshot.loops_cut;
}

/// For a loop that makes the same few passes on every input.
bool Encoder::unroll_if_fixed(std::size_t head, std::size_t last) {
  constexpr int most_passes = 9;
  const Snapshot before = snapshot();
  const auto exits = [&] {
    return std::ranges::distance(frame_->waiting | std::views::drop(last + 1) | std::views::join) +
           std::ssize(frame_->returned);
  };
  const auto earlier_exits = exits();
  for (int pass = 0; pass < most_passes && exits() == earlier_exits; ++pass) {
    run_block(head);
    run_blocks(head + 1, last);
    if (frame_->waiting[head].empty()) {
      return true;
    }
  }
  restore(before);
  return false;
}

void Encoder::unroll(std::size_t head, std::size_t last, std::uint64_t passes) {
  for (std::uint64_t pass = 0; pass <= passes && !frame_->waiting[head].empty(); ++pass) {
    run_block(head);
    run_blocks(head + 1, last);
  }
  for (const State& state : std::exchange(frame_->waiting[head], {})) {
    record_.is_cut_short = record_.is_cut_short || all_of(state.path);
  }
}

std::vector<Symbolic> Encoder::values_of(std::span<const Change> changes) {
  std::vector<Symbolic> values;
  for (const Change& change : changes) {
    values.push_back(change.storage.empty() ? read(change.target, state_)
                                            : memory(change.storage, state_));
  }
  return values;
}

void Encoder::forget(std::span<const Change> changes, const std::string& name) {
  for (std::size_t at = 0; at < changes.size(); ++at) {
    const Change& change = changes[at];
    const std::string own = fmt::format("{}.{}", name, at);
    if (change.storage.empty()) {
      write(change.target, theory_.any(read(change.target, state_)->type, own));
    } else {
      replace_memory(change.storage, any_memory(change.storage, own));
    }
  }
}

/// A write through a reference that is held across the loop changes only what that refers to.
bool Encoder::find_changes(const State& head, const State& back, std::span<const Target> held,
                           std::size_t first_write, std::vector<Change>& changes) {
  const std::size_t known = changes.size();
  const auto add = [&](Change change) {
    change.target.guard = truth(true);
    if (std::ranges::none_of(changes, [&](const Change& one) {
          return one.storage.empty() ? change.storage.empty() && covers(one.target, change.target)
                                     : one.storage == (change.target.resource != nullptr
                                                           ? storage_of(change.target.resource)
                                                           : change.storage);
        })) {
      changes.push_back(std::move(change));
    }
  };
  std::set<std::string> explained;
  for (const Target& written : std::span(writes_).subspan(first_write)) {
    const std::string storage = written.resource != nullptr ? storage_of(written.resource) : "";
    if (storage.empty() ? written.cell >= head.cells.size() || !head.cells[written.cell] ||
                              head.cells[written.cell] == back.cells[written.cell]
                        : memory(storage, head) == memory(storage, back)) {
      continue;
    }
    if (storage.empty() && head.cells[written.cell]->form == Datum::Form::Reference) {
      throw Unsupported("a loop that points a mutable reference elsewhere",
                        frame_->function().name);
    }
    const auto through =
        std::ranges::find_if(held, [&](const Target& one) { return covers(one, written); });
    add(through != held.end() ? Change{*through} : Change{{.cell = written.cell}, storage});
    explained.insert(storage);
  }
  for (const auto& [name, value] : back.memory) {
    if (value != memory(name, head) && !explained.contains(name)) {
      add({{}, name});
    }
  }
  return changes.size() > known;
}

/// What is forgotten is taken to keep the invariants of its type, so that is checked too.
void Encoder::check_loop(std::span<const Clause> invariants, std::span<const Change> changes,
                         const std::string& name, std::string_view when) {
  for (const Clause& clause : invariants) {
    require(holds(clause, {&state_, &frame_->entry, truth(true)}),
            fmt::format("this loop invariant does not hold {}", when), clause.member->span);
  }
  for (const Change& change : is_outermost() ? changes : std::span<const Change>()) {
    if (change.storage.empty()) {
      check_value(read(change.target, state_), truth(true), true);
    } else if (const Storage& storage = storage_.at(change.storage);
               may_be_broken_ && storage.ghost.member == nullptr && has_invariants(storage.type)) {
      // A reference to one of several resources may be held across the loop.
      const Entry entry =
          resource(storage.type, theory_.any(&types::address, theory_.fresh_name())->term, state_);
      check_value(entry.value, entry.is_present, true);
    }
  }
  if (!has_specs()) {
    record_.cuts.push_back({name, here(), values_of(changes)});
  }
}

void Encoder::cut(std::size_t head, std::size_t last, std::span<const Clause> invariants) {
  State first = merge(std::exchange(frame_->waiting[head], {}));
  const Flow& flow = frame_->flow();
  const std::vector<Register>& live = flow.blocks[flow.order[head]].live_in;
  std::vector<Target> held;
  for (Register one = 0; one < flow.registers.size(); ++one) {
    Symbolic& cell = first.cells[frame_->base + one];
    if (cell && cell->targets.size() == 1 && std::ranges::binary_search(live, one)) {
      held.push_back(cell->targets[0]);
    }
  }
  std::ranges::stable_sort(held, std::greater(), [](const Target& one) { return one.path.size(); });
  // Two runs of one function give the same names, by which they can be compared pass for pass.
  const std::string name = fmt::format("loop{}", loops_cut_++);
  const Snapshot before = snapshot();
  const std::size_t older = theory_.terms().size();
  // A pass may skip a write because a value is known, so passes are made until none finds more.
  std::vector<Change> changes;
  while (true) {
    state_ = first;
    check_loop(invariants, changes, name, "on entry");
    const std::vector<Symbolic> starts = values_of(changes);
    forget(changes, name);
    for (const Clause& clause : invariants) {
      assume(holds(clause, {&state_, &frame_->entry, truth(true)}));
    }
    const State during = state_;
    const std::vector<Symbolic> middles = values_of(changes);
    const std::size_t first_write = writes_.size();
    frame_->waiting[head].push_back(state_);
    run_block(head);
    run_blocks(head + 1, last);
    if (frame_->waiting[head].empty()) {
      break;
    }
    state_ = merge(std::exchange(frame_->waiting[head], {}));
    if (!find_changes(during, state_, held, first_write, changes)) {
      check_loop(invariants, changes, name, "after a pass");
      if (!has_specs()) {
        record_.cuts.back().before = middles;
      }
      guess_limit(starts, middles, values_of(changes), during.path, older);
      break;
    }
    restore(before);
  }
  if (std::ranges::any_of(changes, [&](const Change& one) {
        return !keepers_.empty() &&
               (!one.storage.empty() || has_invariants(read(one.target, first)->type));
      })) {
    rely_on_keepers();
  }
  record_.abstraction = "a loop is known only by its invariants";
}

/// Without specs, `while (i < n)` is guessed to keep `i <= n` if it starts so, whichever moves.
void Encoder::guess_limit(std::span<const Symbolic> starts, std::span<const Symbolic> middles,
                          std::span<const Symbolic> ends, std::span<const Term> path,
                          std::size_t older) {
  if (has_specs() || !options_.guesses || patch_ != nullptr || state_.path.size() <= path.size()) {
    return;
  }
  const Term test = state_.path[path.size()];
  for (std::size_t at = 0; test->op == smt::Op::Less && at < middles.size(); ++at) {
    const bool rises = middles[at]->term == test->operands[0];
    const Term limit = test->operands[rises ? 1 : 0];
    const auto is_within = [&](const Symbolic& value) {
      return rises ? value->term <= limit : limit <= value->term;
    };
    if (middles[at]->form == Datum::Form::Scalar &&
        (rises || middles[at]->term == test->operands[1]) &&
        (limit.is_constant() || limit.id() < older)) {
      record_.guesses =
          record_.guesses && implies(all_of(path) && is_within(starts[at]), is_within(middles[at]));
      record_.breaks_guess =
          record_.breaks_guess || (here() && is_within(starts[at]) && !is_within(ends[at]));
    }
  }
}

}  // namespace assay::move::proof
