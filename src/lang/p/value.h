#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

namespace assay::p {

struct Object;

/// Enums are ints. From `String` on, a value points to an `Object`.
enum class Tag : std::uint8_t {
  Null,
  Bool,
  Int,
  Float,
  Event,
  Machine,
  String,
  Tuple,
  NamedTuple,
  Seq,
  Set,
  Map,
  Any
};

struct Value {
  std::int64_t bits = 0;
  /// Of a machine: which set of events may be sent through this reference.
  std::uint32_t permission = 0;
  Tag tag = Tag::Null;
  /// It holds a count on its object. A temporary may only borrow one.
  bool is_owner = false;
  /// The object's freed slots are this holder's; to a copy, there are none.
  bool keeps_holes = false;
  std::uint8_t padding = 0;

  static Value of(Tag tag, std::int64_t bits) { return {.bits = bits, .tag = tag}; }
  static Value of(double number) { return of(Tag::Float, std::bit_cast<std::int64_t>(number)); }
  static Value of(Tag tag, const Object* object) {
    return {.bits = std::bit_cast<std::int64_t>(object), .tag = tag, .is_owner = true};
  }

  bool has_object() const { return tag >= Tag::String; }
  Object& object() const { return *std::bit_cast<Object*>(bits); }
  double real() const { return std::bit_cast<double>(bits); }
  inline std::span<Value> items() const;
  inline std::string_view text() const;
};

/// Shared until one of its holders writes to it. Its items follow it in memory.
///
/// Sets and maps are .NET's, whose order programs can see: an insertion takes the slot that was
/// freed last, and a copy has no free slots. The items here are dense, in the order of their slots.
struct Object {
  /// 0 for a constant, which threads share and nothing frees.
  std::uint32_t holders = 0;
  /// Of a string, bytes. A map has a key and then a value for each entry.
  std::uint32_t size = 0;
  /// Of a named tuple: its list of names.
  std::uint32_t shape = 0;
  std::uint8_t size_class = 0;
  /// It has freed slots, or an item has.
  bool has_holes = false;
  /// Its heap may have an index of it.
  bool is_indexed = false;
  /// Null, or a sequence of the freed slots' numbers.
  Value holes;

  Value* items() { return reinterpret_cast<Value*>(this + 1); }
};

std::span<Value> Value::items() const { return {object().items(), object().size}; }

std::string_view Value::text() const {
  return {reinterpret_cast<const char*>(object().items()), object().size};
}

/// As in a C# cast, null passes for all but numbers, bools and strings.
inline bool can_be(const Value& value, Tag tag) {
  return value.tag == tag || tag == Tag::Any ||
         (value.tag == Tag::Null && tag >= Tag::Event && tag != Tag::String);
}

}  // namespace assay::p
