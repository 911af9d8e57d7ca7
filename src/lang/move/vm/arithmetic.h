#pragma once

#include "lang/move/vm/heap.h"

namespace assay::move {

/// The greatest value of an unsigned width, or of a word if that is less.
constexpr std::uint64_t word_limit(Width width) {
  return width >= Width::U64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits_of(width)) - 1;
}

/// False on an arithmetic error. For `std::uint64_t` or `__uint128_t`, whose bits `limit` may cut.
template <typename Word>
[[gnu::always_inline]] inline bool apply_to_words(Operator op, Word left, Word right, Word limit,
                                                  unsigned bits, Word& result) {
  switch (op) {
    case Operator::Add:
      return !__builtin_add_overflow(left, right, &result) && result <= limit;
    case Operator::Subtract:
      return !__builtin_sub_overflow(left, right, &result);
    case Operator::Multiply:
      return !__builtin_mul_overflow(left, right, &result) && result <= limit;
    case Operator::Divide:
      result = right == 0 ? 0 : left / right;
      return right != 0;
    case Operator::Remainder:
      result = right == 0 ? 0 : left % right;
      return right != 0;
    case Operator::BitAnd:
      result = left & right;
      return true;
    case Operator::BitOr:
      result = left | right;
      return true;
    case Operator::BitXor:
      result = left ^ right;
      return true;
    case Operator::ShiftLeft:
      result = right < bits ? (left << right) & limit : 0;
      return right < bits;
    default:
      result = right < bits ? left >> right : 0;
      return right < bits;
  }
}

[[noreturn]] void arithmetic_error(Operator op, Width width, const Integer& left,
                                   const Integer& right);
/// These throw on an arithmetic error.
Value compute(Heap& heap, Operator op, Width width, const Value& left, const Value& right);
Value cast(Heap& heap, const Integer& number, Width width);

}  // namespace assay::move
