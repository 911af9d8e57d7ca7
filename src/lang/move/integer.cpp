#include "lang/move/integer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cassert>
#include <cstring>

namespace assay::move {
namespace {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(boost::multiprecision::limb_type) == sizeof(std::uint64_t));

/// Holds any product of two Move integers.
using Big = boost::multiprecision::int512_t;

constexpr std::array<std::string_view, width_count> width_names{
    "u8", "u16", "u32", "u64", "u128", "u256", "i8", "i16", "i32", "i64", "i128", "i256"};

Big widen(const Integer& value) {
  Big big;
  big.backend().resize(4, 4);
  std::ranges::copy(value.limbs, big.backend().limbs());
  big.backend().normalize();
  big.backend().sign(value.negative);
  return big;
}

std::optional<Integer> narrow(const Big& big) {
  Integer value{.negative = big.sign() < 0};
  if (big.backend().size() > value.limbs.size()) {
    return std::nullopt;
  }
  std::copy_n(big.backend().limbs(), big.backend().size(), value.limbs.begin());
  return value;
}

Integer all_ones(unsigned bits) {
  Integer value;
  for (std::uint64_t& limb : value.limbs) {
    limb = bits >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
    bits -= std::min(bits, 64U);
  }
  return value;
}

void complement(Integer::Limbs& limbs) {
  bool carry = true;
  for (std::uint64_t& limb : limbs) {
    limb = ~limb + (carry ? 1 : 0);
    carry = carry && limb == 0;
  }
}

std::optional<Integer> parse_digits(std::string_view text, unsigned base) {
  Integer value;
  bool any = false;
  for (const char letter : text) {
    if (letter == '_') {
      continue;
    }
    const std::size_t digit =
        std::string_view("0123456789abcdef").find(static_cast<char>(letter | 0x20));
    if (digit >= base || letter < '0') {
      return std::nullopt;
    }
    __uint128_t carry = digit;
    for (std::uint64_t& limb : value.limbs) {
      carry += static_cast<__uint128_t>(limb) * base;
      limb = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    if (carry != 0) {
      return std::nullopt;
    }
    any = true;
  }
  return any ? std::optional(value) : std::nullopt;
}

std::optional<Big> compute(Operator op, Width width, const Big& left, const Big& right) {
  if (op == Operator::Divide || op == Operator::Remainder) {
    // The least value divided by -1 overflows, and takes its remainder with it.
    if (right == 0 || (right == -1 && left == widen(least(width)))) {
      return std::nullopt;
    }
  } else if (is_shift(op) && right >= bits_of(width)) {
    return std::nullopt;
  }
  switch (op) {
    case Operator::Add:
      return left + right;
    case Operator::Subtract:
      return left - right;
    case Operator::Multiply:
      return left * right;
    case Operator::Divide:
      return left / right;
    case Operator::Remainder:
      return left % right;
    case Operator::BitAnd:
      return left & right;
    case Operator::BitOr:
      return left | right;
    case Operator::BitXor:
      return left ^ right;
    case Operator::ShiftLeft:
      return (left << right.convert_to<unsigned>()) & widen(greatest(width));
    default:
      assert(op == Operator::ShiftRight);
      return left >> right.convert_to<unsigned>();
  }
}

}  // namespace

std::string_view name_of(Width width) { return width_names.at(static_cast<std::size_t>(width)); }

std::optional<Width> width_named(std::string_view name) {
  const auto* found = std::ranges::find(width_names, name);
  return found == width_names.end()
             ? std::nullopt
             : std::optional(static_cast<Width>(found - width_names.begin()));
}

std::string_view name_of(Operator op) {
  constexpr std::array<std::string_view, 22> names{"",   "+",  "-",  "*",  "/",   "%",   "&",  "|",
                                                   "^",  "<<", ">>", "==", "!=",  "<",   "<=", ">",
                                                   ">=", "&&", "||", "..", "==>", "<==>"};
  return names.at(static_cast<std::size_t>(op));
}

bool holds(Operator comparison, std::strong_ordering order) {
  switch (comparison) {
    case Operator::Equal:
      return std::is_eq(order);
    case Operator::NotEqual:
      return std::is_neq(order);
    case Operator::Less:
      return std::is_lt(order);
    case Operator::LessEqual:
      return std::is_lteq(order);
    case Operator::Greater:
      return std::is_gt(order);
    default:
      return std::is_gteq(order);
  }
}

std::strong_ordering operator<=>(const Integer& left, const Integer& right) {
  if (left.negative != right.negative) {
    return right.negative <=> left.negative;
  }
  const Integer::Limbs& first = left.negative ? right.limbs : left.limbs;
  const Integer::Limbs& second = left.negative ? left.limbs : right.limbs;
  return std::lexicographical_compare_three_way(first.rbegin(), first.rend(), second.rbegin(),
                                                second.rend());
}

std::optional<Integer> parse_number(std::string_view text) {
  return text.starts_with("0x") ? parse_digits(text.substr(2), 16) : parse_digits(text, 10);
}

std::optional<Integer> parse_address(std::string_view text) {
  return parse_digits(text.substr(text.starts_with("0x") ? 2 : 0), 16);
}

Integer greatest(Width width) { return all_ones(bits_of(width) - (is_signed(width) ? 1 : 0)); }

Integer least(Width width) {
  Integer value{.negative = is_signed(width)};
  if (const unsigned top = bits_of(width) - 1; value.negative) {
    value.limbs.at(top / 64) = std::uint64_t{1} << (top % 64);
  }
  return value;
}

bool fits(const Integer& value, Width width) {
  return value.negative ? value >= least(width) : value <= greatest(width);
}

std::optional<Integer> apply(Operator op, Width width, const Integer& left, const Integer& right) {
  const std::optional<Big> exact = compute(op, width, widen(left), widen(right));
  const std::optional<Integer> result = exact ? narrow(*exact) : std::nullopt;
  return result && fits(*result, width) ? result : std::nullopt;
}

std::string to_decimal(const Integer& value) { return widen(value).str(); }

std::string to_hexadecimal(const Integer& value) {
  const auto& [first, second, third, fourth] = value.limbs;
  const std::string digits = fmt::format("{:x}{:016x}{:016x}{:016x}", fourth, third, second, first);
  return "0x" + digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

std::string to_bytes(const Integer& value, Width width) {
  Integer::Limbs limbs = value.limbs;
  if (value.negative) {
    complement(limbs);
  }
  return {reinterpret_cast<const char*>(limbs.data()), bits_of(width) / 8};
}

Integer from_bytes(std::string_view bytes, Width width) {
  assert(bytes.size() == bits_of(width) / 8);
  Integer value{.negative = is_signed(width) && (bytes.back() & 0x80) != 0};
  value.limbs.fill(value.negative ? ~std::uint64_t{0} : 0);
  std::memcpy(value.limbs.data(), bytes.data(), bytes.size());
  if (value.negative) {
    complement(value.limbs);
  }
  return value;
}

std::string address_to_bytes(const Integer& address) {
  std::string bytes = to_bytes(address, Width::U256);
  std::ranges::reverse(bytes);
  return bytes;
}

Integer address_from_bytes(std::string_view bytes) {
  return from_bytes(std::string(bytes.rbegin(), bytes.rend()), Width::U256);
}

}  // namespace assay::move
