#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "lang/move/integer.h"

namespace assay::move {

/// A register, field or element. It owns the cells that it points to, unless it is a word.
/// Each number has one form whatever its type, so values are copied and compared without types.
struct Value {
  enum class Tag : std::uint8_t {
    /// A bool, a reference, or an integer or address from 0 to 2^64 - 1.
    Word,
    /// Any other number: its magnitude fills two cells.
    Wide,
    Negative,
    /// A vector, struct or signer.
    List,
    /// Its function's `Instance`, the bits of its fixed arguments, and then those.
    Closure,
  };

  std::uint64_t bits = 0;
  std::uint32_t size = 0;
  std::uint16_t variant = 0;
  std::uint8_t size_class = 0;
  Tag tag = Tag::Word;

  static Value to(const void* target) { return {std::bit_cast<std::uint64_t>(target)}; }

  bool is_word() const { return tag == Tag::Word; }
  bool has_items() const { return tag >= Tag::List; }
  template <typename T = Value>
  T* pointer() const {
    return std::bit_cast<T*>(bits);
  }
  /// Of a reference.
  Value& target() const { return *pointer(); }
  std::span<Value> items() const { return {pointer(), size}; }
  Value& operator[](std::size_t offset) const { return pointer()[offset]; }

  Integer number() const {
    return is_word() ? Integer::of(bits)
                     : Integer{std::bit_cast<Integer::Limbs>(std::array{(*this)[0], (*this)[1]}),
                               tag == Tag::Negative};
  }
};

static_assert(sizeof(Value) * 2 == sizeof(Integer::Limbs));

}  // namespace assay::move
