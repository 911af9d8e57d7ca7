// The steps of a flow.
#include <algorithm>

#include "base/interrupt.h"
#include "lang/move/proof/encoder.h"

namespace assay::move::proof {

namespace {

using Kind = Step::Kind;

constexpr std::size_t most_steps = 300'000;
constexpr int deepest_nesting = 150;

Term magnitude(Term value) {
  const Term zero = value->owner->number(0);
  return choice(value < zero, zero - value, value);
}

}  // namespace

const Routine& Encoder::routine_of(const Function& function) {
  const auto [known, is_new] = patched_.try_emplace(&function);
  if (is_new && patch_ != nullptr) {
    known->second = library_.patched(function, *patch_);
  }
  const Routine& routine = known->second ? *known->second : library_.routine(function);
  record_.seen.insert(&function);
  for (const Expansion& expansion : std::span(routine.flow->expansions).subspan(1)) {
    record_.seen.insert(expansion.function);
  }
  return routine;
}

void Encoder::run_body(Call& call) {
  const Nesting nesting(depth_);
  if (depth_ > deepest_nesting) {
    throw Unsupported("calls that nest so deeply", call.span);
  }
  Frame frame{&routine_of(*call.function), call.types, state_.cells.size(), frame_};
  const Flow& flow = frame.flow();
  frame_ = &frame;
  state_.cells.resize(frame.base + flow.registers.size());
  for (Register at = 0; at < call.arguments.size(); ++at) {
    assign({at}, call.arguments[at]);
  }
  frame.entry = flow.specs.empty() ? State() : state_;
  frame.waiting.resize(flow.order.size());
  frame.waiting[0].push_back(std::move(state_));
  run_blocks(0, flow.order.size() - 1);
  frame_ = frame.caller;
  if (frame.returned.empty()) {
    state_ = {{truth(false)}, std::vector<Symbolic>(frame.base)};
    return;
  }
  state_ = merge(std::move(frame.returned));
  call.results.assign(state_.cells.begin() + static_cast<std::ptrdiff_t>(frame.base),
                      state_.cells.end());
  state_.cells.resize(frame.base);
}

void Encoder::run_blocks(std::size_t first, std::size_t last) {
  for (std::size_t at = first; at <= last; ++at) {
    const auto loop = frame_->routine->loops.find(at);
    if (loop == frame_->routine->loops.end()) {
      run_block(at);
    } else if (!frame_->waiting[at].empty()) {
      run_loop(at, loop->second);
      at = loop->second;
    }
  }
}

void Encoder::enter(std::size_t position) {
  throw_if_interrupted();
  state_ = merge(std::exchange(frame_->waiting[position], {}));
  const Flow& flow = frame_->flow();
  const Block& block = flow.blocks[flow.order[position]];
  frame_->live.clear();
  std::ranges::copy_if(block.live_in, std::inserter(frame_->live, frame_->live.end()),
                       [&](Register one) { return flow.registers[one].type->is_mutable(); });
}

void Encoder::run_block(std::size_t position) {
  if (frame_->waiting[position].empty()) {
    return;
  }
  enter(position);
  for (const Step& step : frame_->flow().blocks[frame_->flow().order[position]].steps) {
    if (is_dead()) {
      return;
    }
    try {
      if (++steps_ > most_steps) {
        throw Unsupported("so much code, once its calls are expanded");
      }
      step.ends_block() ? end_block(step) : run_step(step);
    } catch (Unsupported& failure) {
      failure.span = failure.span ? failure.span : step.span;
      throw;
    }
  }
}

void Encoder::go_to(BlockId block, Term condition) {
  State before = state_;
  const std::set<Register> live = frame_->live;
  narrow(condition);
  if (!is_dead()) {
    const Flow& flow = frame_->flow();
    const std::vector<Register>& needed = flow.blocks[block].live_in;
    for (const Register one : live) {
      if (!std::ranges::binary_search(needed, one)) {
        release(one);
      }
    }
    frame_->waiting[frame_->routine->positions[block]].push_back(std::move(state_));
  }
  state_ = std::move(before);
  frame_->live = live;
}

void Encoder::end_block(const Step& step) {
  if (step.kind == Kind::Jump) {
    return go_to(step.next[0], truth(true));
  }
  if (step.kind == Kind::Branch || step.kind == Kind::BranchVariant) {
    const Term subject = value_of(source(step, 0))->term;
    const Term holds =
        step.kind == Kind::Branch ? subject : smt::equal(subject, number(step.index));
    // A function that a spec calls loses its assertions.
    const Step& failing = frame_->flow().blocks[step.next[1]].steps.back();
    const bool is_dropped = pure_depth_ > 0 && failing.kind == Kind::Abort &&
                            failing.span.text().starts_with("assert!");
    go_to(step.next[0], is_dropped ? truth(true) : holds);
    return go_to(step.next[1], is_dropped ? truth(false) : !holds);
  }
  if (step.kind == Kind::Abort && pure_depth_ == 0) {
    return abort_if(truth(true), source(step, 0)->term);
  }
  std::vector<Symbolic> results;
  for (const Type* type : flattened(frame_->function().result)) {
    results.push_back(step.kind == Kind::Abort ? theory_.unspecified(library_.types().substitute(
                                                     type, frame_->type_arguments))
                                               : source(step, results.size()));
    results.back() =
        pure_depth_ > 0 && !type->is_mutable() ? value_of(results.back()) : results.back();
  }
  state_.cells.resize(frame_->base);
  std::ranges::move(results, std::back_inserter(state_.cells));
  frame_->returned.push_back(std::move(state_));
}

const Type* Encoder::type_of(const Operand& operand) const {
  return library_.types().substitute(frame_->flow().type_of(operand), frame_->type_arguments);
}

Symbolic Encoder::source(const Step& step, std::size_t position) const {
  const Symbolic& value = state_.cells[frame_->base + step.sources[position].reg];
  if (!value) {
    throw Unsupported("a variable with no value");
  }
  return value;
}

void Encoder::assign(const Operand& target, Symbolic value) {
  const std::size_t cell = frame_->base + target.reg;
  state_.cells[cell] =
      frame_->flow().type_of(target)->is_mutable() ? std::move(value) : value_of(value);
  writes_.push_back({.cell = cell});
}

void Encoder::run_step(const Step& step) {
  if (step.kind == Kind::Nothing) {
    if (step.index > 0 && is_checking()) {
      run_spec(frame_->flow().specs[step.index - 1]);
    }
  } else if (step.kind == Kind::Write) {
    write(source(step, 0), value_of(source(step, 1)));
  } else if (step.kind == Kind::Unpack) {
    unpack(step);
  } else if (step.kind == Kind::Call || step.kind >= Kind::Length) {
    call_from_code(step);
  } else if (const Symbolic value = compute(step); value && !is_dead()) {
    assign(step.targets[0], value);
  }
  if (!is_dead()) {
    note_deaths(step);
  }
}

void Encoder::note_deaths(const Step& step) {
  for (const Operand& target : step.targets) {
    if (frame_->flow().type_of(target)->is_mutable()) {
      frame_->live.insert(target.reg);
    }
  }
  for (const Operand& one : step.sources) {
    if (one.is_last && std::ranges::count(step.targets, one.reg, &Operand::reg) == 0) {
      release(one.reg);
    }
  }
  for (const Operand& target : step.targets) {
    if (target.is_last) {
      release(target.reg);
    }
  }
}

/// When the last reference into a variable or a resource goes, its invariants must hold again.
void Encoder::release(Register reference) {
  if (frame_->live.erase(reference) == 0 || !is_checking()) {
    return;
  }
  const auto targets_of = [&](Register one) {
    const Symbolic& value = state_.cells[frame_->base + one];
    return value ? value->targets : std::vector<Target>();
  };
  for (const Target& target : targets_of(reference)) {
    Term ends = target.guard;
    for (const Register other : frame_->live) {
      for (const Target& held : targets_of(other)) {
        ends = held.has_root_of(target) ? ends && !held.guard : ends;
      }
    }
    if (ends.is_false() || (target.resource == nullptr && target.cell < frame_->base)) {
      continue;
    }
    if (is_outermost()) {
      check_value(root_of(target, state_), ends, true);
    }
    if (target.resource != nullptr) {
      State before{.memory = state_.memory};
      before.memory[storage_of(target.resource)] = target.before;
      note_update(before, ends);
    }
  }
}

Symbolic Encoder::compute(const Step& step) {
  if (step.kind >= Kind::BorrowGlobal) {
    return use_storage(step);
  }
  const Type* type = step.targets.empty() ? &types::unit : type_of(step.targets[0]);
  switch (step.kind) {
    case Kind::Constant:
      return theory_.constant(type, frame_->flow().constants[step.index]);
    case Kind::Assign:
    case Kind::Copy:
    case Kind::Move:
    case Kind::Freeze:
    case Kind::Read:
      return source(step, 0);
    case Kind::BorrowLocal:
      return type->is_mutable() ? reference(type, {.cell = frame_->base + step.sources[0].reg,
                                                   .before = source(step, 0)})
                                : source(step, 0);
    case Kind::BorrowField:
      return borrow_field(step);
    case Kind::Not:
      return Theory::scalar(type, !source(step, 0)->term);
    case Kind::Compare:
      return comparison(step);
    case Kind::Arithmetic:
    case Kind::Negate:
    case Kind::Cast:
      return arithmetic(step, type);
    case Kind::Pack:
      break;
    default:
      throw Unsupported("function values");
  }
  std::vector<Symbolic> items;
  while (items.size() < step.sources.size()) {
    items.push_back(source(step, items.size()));
  }
  if (type->is(Type::Kind::Vector)) {
    return theory_.vector(type, std::move(items));
  }
  Symbolic made = theory_.pack(type, step.index, items);
  note_change(type, false);
  if (is_outermost()) {
    check_value(made, truth(true), false);
  }
  return made;
}

Symbolic Encoder::arithmetic(const Step& step, const Type* type) {
  const Term left = source(step, 0)->term;
  const Term right = source(step, step.sources.size() - 1)->term;
  const Term zero = number(0);
  const unsigned bits = bits_of(type->width);
  const bool divides = step.op == Operator::Divide || step.op == Operator::Remainder;
  Term result = step.kind == Kind::Negate ? zero - left : left;
  if (pure_depth_ > 0 && step.kind == Kind::Arithmetic && !is_signed(type->width)) {
    return Theory::scalar(type, spec_arithmetic(step.op, left, right, type));
  }
  fail_if(divides             ? smt::equal(right, zero)
          : is_shift(step.op) ? number(bits) <= right
                              : truth(false),
          Status::ArithmeticError);
  if (divides && is_signed(type->width)) {
    // Move rounds towards zero, and fails on the least value modulo -1 too.
    const Term quotient = magnitude(left) / magnitude(right);
    result = choice(smt::equal(left < zero, right < zero), quotient, zero - quotient);
    fail_if(!within(result, range_of(type->width)), Status::ArithmeticError);
    result = step.op == Operator::Divide ? result : left - result * right;
  } else if (step.kind == Kind::Arithmetic) {
    result = theory_.compute(step.op, left, right, bits - 1);
  }
  if (step.op == Operator::ShiftLeft) {
    result = theory_.compute(Operator::Remainder, result, number(smt::power_of_two(bits)), bits);
  } else if (step.op == Operator::Subtract && !is_signed(type->width)) {
    fail_if(left < right, Status::ArithmeticError);
  } else if (step.op < Operator::Divide) {
    const smt::Range range = range_of(type->width);
    const bool may_fall = is_signed(type->width) || is_signed(type_of(step.sources[0])->width);
    fail_if(may_fall ? !within(result, range) : number(range.most) < result,
            Status::ArithmeticError);
  }
  return Theory::scalar(type, result);
}

/// -1, 0 or 1, as `cmp::compare` orders them.
Term Encoder::order(const Symbolic& left, const Symbolic& right) {
  if (left->form == Datum::Form::Map || left->type->is(Type::Kind::Parameter)) {
    throw Unsupported("ordering values of a type parameter or a map");
  }
  const auto rank = [&](Term one) {
    return one->sort.is_truth ? choice(one, number(1), number(0)) : one;
  };
  const Term by_term = choice(rank(left->term) < rank(right->term), number(-1),
                              choice(smt::equal(left->term, right->term), number(0), number(1)));
  const auto first_of = [&](Term one, Term other) {
    return choice(smt::equal(one, number(0)), other, one);
  };
  if (left->form == Datum::Form::Vector) {
    const Term shorter = choice(left->term < right->term, left->term, right->term);
    const Term first = theory_.terms().apply("mismatch" + key_of(left->type), {},
                                             theory_.leaves(std::array{left, right}));
    const auto agree = [&](Term at) {
      return theory_.equal(theory_.at(left, at), theory_.at(right, at));
    };
    theory_.define(is_index(first, shorter + 1) && implies(first < shorter, !agree(first)) &&
                   theory_.for_each_index(number(0), first, agree));
    return choice(first < shorter, order(theory_.at(left, first), theory_.at(right, first)),
                  by_term);
  }
  Term result = by_term;
  const std::vector<Slot> slots = theory_.slots_of(left->type);
  for (std::size_t at = 0; at < left->fields.size(); ++at) {
    result = choice(smt::equal(left->term, number(slots[at].variant)),
                    first_of(result, order(left->fields[at], right->fields[at])), result);
  }
  return result;
}

Symbolic Encoder::comparison(const Step& step) {
  return Theory::scalar(&types::boolean,
                        compare(step.op, value_of(source(step, 0)), value_of(source(step, 1))));
}

Term Encoder::compare(Operator op, const Symbolic& left, const Symbolic& right) {
  if (op == Operator::Equal || op == Operator::NotEqual) {
    const Term same = theory_.equal(left, right);
    return op == Operator::Equal ? same : !same;
  }
  const bool is_number = left->form == Datum::Form::Scalar && !left->term->sort.is_truth &&
                         !left->type->is(Type::Kind::Parameter);
  return is_number ? Theory::compare(op, left->term, right->term)
                   : Theory::compare(op, order(left, right), number(0));
}

Symbolic Encoder::borrow_field(const Step& step) {
  const Type* type = type_of(step.sources[0])->element();
  const Target::Hop hop{theory_.slots_named(type, step.field, type_of(step.targets[0])->element())};
  const Symbolic owner = source(step, 0);
  if (type->structure->variants.size() > 1) {
    Term has_it = truth(false);
    for (const std::size_t slot : hop.slots) {
      has_it =
          has_it || smt::equal(value_of(owner)->term, number(theory_.slots_of(type)[slot].variant));
    }
    fail_if(!has_it, Status::VariantMismatch);
  }
  return extend(owner, hop);
}

void Encoder::unpack(const Step& step) {
  const Symbolic whole = value_of(source(step, 0));
  if (whole->form != Datum::Form::Record) {
    throw Unsupported("taking an intrinsic struct apart");
  }
  fail_if(!smt::equal(whole->term, number(step.index)), Status::VariantMismatch);
  const std::vector<Slot> slots = theory_.slots_of(whole->type);
  const auto first = std::ranges::find(slots, step.index, &Slot::variant) - slots.begin();
  for (std::size_t at = 0; at < step.targets.size(); ++at) {
    assign(step.targets[at], whole->fields[first + at]);
  }
}

}  // namespace assay::move::proof
