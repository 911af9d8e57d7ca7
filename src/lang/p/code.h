// What a machine runs: register code, which can stop at any send, creation or receive.
#pragma once

#include <cstdint>

#include "lang/p/value.h"

namespace assay::p {

/// An index, above two bits that say where.
using Operand = std::uint32_t;
/// A temporary lies in the frame too, and may be moved from.
enum class Space : std::uint8_t { Local, Field, Constant, Temporary };

constexpr Operand operand_in(Space space, std::size_t index) {
  return static_cast<Operand>(index << 2 | static_cast<std::size_t>(space));
}
constexpr Space space_of(Operand operand) { return static_cast<Space>(operand & 3); }
constexpr std::uint32_t index_of(Operand operand) { return operand >> 2; }

/// A list is an offset into `Function::lists`.
enum class Opcode : std::uint8_t {
  Jump,               // to a
  JumpIf,             // to a, if b is `detail`
  JumpIfInts,         // to a, if the order of b and c is among those in `detail`
  JumpIfOrdered,      // the same, of floats or strings
  JumpIfEqual,        // to a, if "b equals c" is `detail`
  JumpIfIn,           // to a, if "b is in c" is `detail`
  JumpUnlessTracing,  // to a
  Mark,               // site a is reached
  Next,   // to a, if collection b has no item at the count in the register after it; else c = that
  Copy,   // a = b
  Check,  // fails unless b can be of `tag`
  Add,    // a = b + c, of ints
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Real,         // as those, of floats, with `detail` counting from `Add`
  Concatenate,  // a = b + c
  Convert,      // a = b as an int or float, by `tag`
  Narrow,       // a = machine b, with permission c
  Size,         // a = sizeof(b)
  Columns,      // a = the keys of b or, with `detail`, its values
  Pack,         // a = a tuple of `tag` and shape c, of list b
  Format,       // a = text b, with list c
  Choose,       // a = one of b
  Toss,         // a = a random bool
  Field,        // a borrows field c of b, which has shape d
  Index,        // a borrows b[c]
  Call,         // a = function b, of list c
  Return,       // b
  Foreign,
  Fail,      // with message b
  Print,     // b
  Create,    // a = new interface b, with payload c
  Send,      // event b to a, with payload c
  Announce,  // event b, with payload c
  Raise,     // event b, with payload c
  Goto,      // state b, with payload c
  Receive,   // a = the payload; list b has each event, and then where its case starts
  // A place is opened, narrowed and then written. `detail` says that the write is a removal.
  Open,       // a
  OpenField,  // as `Field`
  OpenIndex,  // c
  Store,      // b
  StoreAt,    // b, at c
  Insert,     // b, at c
  Include,    // b
  Remove,     // c
};

/// That `choose` takes.
inline constexpr std::int64_t most_choices = 10'000;

/// A set of orders has these bits.
enum OrderBit : std::uint8_t { IfLess = 1, IfEqual = 2, IfGreater = 4, IfUnordered = 8 };

struct Instruction {
  Opcode opcode = Opcode::Jump;
  std::uint8_t detail = 0;
  /// What the result must be: a cast checks only a value's outermost kind, so its parts can lie.
  Tag tag = Tag::Any;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint32_t d = 0;
};

}  // namespace assay::p
