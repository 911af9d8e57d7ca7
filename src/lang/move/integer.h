// Move's integers and their operators, exact at every width. Constant folding uses these, and so
// does the VM wherever a machine word will not do.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::move {

enum class Width : std::uint8_t { U8, U16, U32, U64, U128, U256, I8, I16, I32, I64, I128, I256 };
inline constexpr int width_count = 12;

constexpr bool is_signed(Width width) { return width >= Width::I8; }
constexpr unsigned bits_of(Width width) { return 8U << (static_cast<unsigned>(width) % 6); }
std::string_view name_of(Width width);
std::optional<Width> width_named(std::string_view name);

enum class Operator : std::uint8_t {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  And,
  Or,
  Range,
  Implies,
  Iff,
};

constexpr bool is_arithmetic(Operator op) {
  return op >= Operator::Add && op <= Operator::ShiftRight;
}
constexpr bool is_shift(Operator op) {
  return op == Operator::ShiftLeft || op == Operator::ShiftRight;
}
constexpr bool is_comparison(Operator op) {
  return op >= Operator::Equal && op <= Operator::GreaterEqual;
}
std::string_view name_of(Operator op);
/// Whether a comparison is true of operands in this order.
bool holds(Operator comparison, std::strong_ordering order);

/// Also holds addresses, and booleans as 0 and 1.
struct Integer {
  using Limbs = std::array<std::uint64_t, 4>;

  /// The magnitude, least significant first.
  Limbs limbs{};
  /// Never set for zero.
  bool negative = false;

  static Integer of(std::uint64_t word) { return {{word}}; }
  bool is_word() const { return !negative && (limbs[1] | limbs[2] | limbs[3]) == 0; }
  Integer negated() const { return {limbs, !negative && limbs != Limbs{}}; }

  friend bool operator==(const Integer&, const Integer&) = default;
  friend std::strong_ordering operator<=>(const Integer& left, const Integer& right);
};

/// Decimal, or hexadecimal after `0x`, with any underscores. Nothing past 256 bits.
std::optional<Integer> parse_number(std::string_view text);
/// Hexadecimal, with or without `0x`.
std::optional<Integer> parse_address(std::string_view text);

bool fits(const Integer& value, Width width);
Integer least(Width width);
Integer greatest(Width width);
/// Nothing on an arithmetic error.
std::optional<Integer> apply(Operator op, Width width, const Integer& left, const Integer& right);

std::string to_decimal(const Integer& value);
/// With `0x`, and no leading zeros.
std::string to_hexadecimal(const Integer& value);
/// Two's complement, least significant byte first.
std::string to_bytes(const Integer& value, Width width);
Integer from_bytes(std::string_view bytes, Width width);
std::string address_to_bytes(const Integer& address);
Integer address_from_bytes(std::string_view bytes);

}  // namespace assay::move
