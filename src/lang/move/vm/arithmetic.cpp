#include "lang/move/vm/arithmetic.h"

namespace assay::move {
namespace {

bool fits_two_words(const Integer& number) { return (number.limbs[2] | number.limbs[3]) == 0; }

__uint128_t two_words(const Integer& number) {
  return static_cast<__uint128_t>(number.limbs[1]) << 64 | number.limbs[0];
}

}  // namespace

void arithmetic_error(Operator op, Width width, const Integer& left, const Integer& right) {
  const bool divides = op == Operator::Divide || op == Operator::Remainder;
  const std::string fault = divides && right == Integer{} ? "divides by zero"
                            : is_shift(op) ? fmt::format("shifts a {} too far", name_of(width))
                                           : fmt::format("does not fit in {}", name_of(width));
  throw Failure(Status::ArithmeticError, fmt::format("{} {} {} {}", to_decimal(left), name_of(op),
                                                     to_decimal(right), fault));
}

Value compute(Heap& heap, Operator op, Width width, const Value& left, const Value& right) {
  const Integer first = left.number();
  const Integer second = right.number();
  // Most u256 arithmetic is on small numbers too. Where that fails, the exact way decides.
  const bool may_be_short =
      width == Width::U128 || (width == Width::U256 && op != Operator::ShiftLeft);
  if (__uint128_t result = 0;
      may_be_short && fits_two_words(first) && fits_two_words(second) &&
      apply_to_words(op, two_words(first), two_words(second), ~__uint128_t{0}, 128, result)) {
    const auto low = static_cast<std::uint64_t>(result);
    return result == low ? Value{low}
                         : heap.number({{low, static_cast<std::uint64_t>(result >> 64)}});
  }
  const std::optional<Integer> result = apply(op, width, first, second);
  if (!result) {
    arithmetic_error(op, width, first, second);
  }
  return heap.number(*result);
}

Value cast(Heap& heap, const Integer& number, Width width) {
  if (!fits(number, width)) {
    throw Failure(Status::ArithmeticError,
                  fmt::format("{} does not fit in {}", to_decimal(number), name_of(width)));
  }
  return heap.number(number);
}

}  // namespace assay::move
