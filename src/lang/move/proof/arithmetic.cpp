// Move's operators on unbounded integers, kept linear wherever an operand is a constant.
#include "lang/move/proof/theory.h"

namespace assay::move::proof {

using smt::power_of_two;

namespace {

/// One of several constants, as a shift of a constant gives.
bool is_table(Term term) {
  while (term->op == smt::Op::Choice && term->operands[1].is_constant()) {
    term = term->operands[2];
  }
  return term.is_constant();
}

/// a * b / c is a if b is c, and no more if b is less. Z3 seldom finds that for itself.
Term cancellation(Term product, Term divisor) {
  const Term zero = divisor->owner->number(0);
  Term all = divisor->owner->truth(true);
  for (std::size_t at = 0; product->op == smt::Op::Multiply && !divisor.is_constant() && at < 2;
       ++at) {
    const Term kept = product->operands[at];
    const Term other = product->operands[1 - at];
    all = all &&
          implies(zero < divisor && smt::equal(other, divisor),
                  smt::equal(product / divisor, kept)) &&
          implies(zero < divisor && zero <= kept && other <= divisor, product / divisor <= kept);
  }
  return all;
}

}  // namespace

Term Theory::compare(Operator op, Term left, Term right) {
  switch (op) {
    case Operator::Less:
      return left < right;
    case Operator::LessEqual:
      return left <= right;
    case Operator::Greater:
      return right < left;
    default:
      return right <= left;
  }
}

Term Theory::shift(Operator op, Term left, Term right, unsigned width) {
  const auto by = [&](unsigned bits) {
    const Term factor = number(power_of_two(bits));
    return op == Operator::ShiftLeft ? left * factor : left / factor;
  };
  constexpr unsigned longest_shift = 1024;
  if (right.is_constant() && right->value >= 0 && right->value <= longest_shift) {
    return by(static_cast<unsigned>(right->value));
  }
  // Code aborts past the width, and a spec says nothing there.
  const bool is_within = width < 256 || within(right, {0, width}).is_true();
  Term shifted =
      is_within ? by(0) : terms_.apply(fmt::format("shift{}", name_of(op)), {}, {left, right});
  for (unsigned bits = width + 1; bits-- > 0;) {
    const Term is_it = smt::equal(right, number(bits));
    shifted = is_it.is_false() ? shifted : choice(is_it, by(bits), shifted);
  }
  return shifted;
}

Term Theory::bit_and(Term left, Term right) {
  constexpr int most_runs = 4;
  if (left.is_constant()) {
    std::swap(left, right);
  }
  if (left == right) {
    return left;
  }
  if (right.is_constant() && right->value >= 0) {
    Term sum = number(0);
    Number mask = right->value;
    for (int runs = 0; mask != 0 && runs < most_runs; ++runs) {
      const Number lowest = power_of_two(static_cast<unsigned>(lsb(mask)));
      const Number past = power_of_two(static_cast<unsigned>(lsb(mask + lowest)));
      sum = sum + left / number(lowest) % number(past / lowest) * number(lowest);
      mask -= past - lowest;
    }
    if (mask == 0) {
      return sum;
    }
  }
  const Term both = terms_.make(smt::Op::BitAnd, {left, right});
  // Built so, the first part is not folded away by the range that it states.
  const Term is_negative =
      both.is_constant() ? truth(false) : terms_.make(smt::Op::Less, {both, number(0)});
  define(implies(number(0) <= left && number(0) <= right,
                 !is_negative && both <= left && both <= right));
  return both;
}

Term Theory::compute(Operator op, Term left, Term right, unsigned width) {
  const bool is_bitwise = op >= Operator::BitAnd && op <= Operator::BitXor;
  if (is_bitwise && !left.is_constant() && is_table(left) &&
      (right.is_constant() || !is_table(right))) {
    std::swap(left, right);
  }
  const bool is_left = op == Operator::Remainder && right.is_constant();
  if (const Term table = is_left ? left : right;
      (is_left || is_bitwise) && !table.is_constant() && is_table(table) &&
      (is_left || left.is_constant() || !is_table(left))) {
    const auto with = [&](Term row) {
      return is_left ? compute(op, row, right, width) : compute(op, left, row, width);
    };
    const Term first = with(table->operands[1]);
    return choice(table->operands[0], first, with(table->operands[2]));
  }
  switch (op) {
    case Operator::Add:
      return left + right;
    case Operator::Subtract:
      return left - right;
    case Operator::Multiply:
      return left * right;
    case Operator::Divide:
      define(cancellation(left, right));
      return left / right;
    case Operator::Remainder:
      return left % right;
    case Operator::BitAnd:
      return bit_and(left, right);
    case Operator::BitOr:
    case Operator::BitXor: {
      const Term both = bit_and(left, right);
      const bool is_or = op == Operator::BitOr;
      return both->op == smt::Op::BitAnd && both != left && both != right
                 ? terms_.make(is_or ? smt::Op::BitOr : smt::Op::BitXor, {left, right})
                 : left + right - both * number(is_or ? 1 : 2);
    }
    default:
      return shift(op, left, right, width);
  }
}

}  // namespace assay::move::proof
