// What the VM runs: register code, one copy for all of a function's type arguments.
#pragma once

#include <memory>
#include <vector>

#include "lang/move/model/types.h"

namespace assay::move {

/// A word is a bool, a reference, or an unsigned integer of up to 64 bits. "Place b" is what
/// register b refers to or, with `is_direct`, that register itself. "Operand c" is register c or,
/// with `is_immediate`, the number c. A list is an offset into `Code::operands`.
enum class Opcode : std::uint8_t {
  Jump,            // to a
  JumpIfWords,     // to a, if the order of word b and operand c is in `detail`
  JumpIfVariant,   // to a, if "place b is variant c" is `detail`
  Return,          // list b
  Abort,           // with code b
  Call,            // link a; list b of arguments, list c of targets
  CallClosure,     // closure a; list b of arguments, list c of targets
  LoadWord,        // a = b + (c << 32)
  LoadConstant,    // a = constant b
  CopyWord,        // a = b
  Take,            // a = listed operand b
  BorrowLocal,     // a = &b
  Field,           // a = &(place b).c, or with `reads` a copy
  VariantField,    // as Field, with the offset for each variant in list c
  Read,            // a = place b
  Write,           // place b = listed operand c
  WordArithmetic,  // a = b `op` operand c, on words; `detail` is the width
  Arithmetic,      // the same, at any width
  Negate,          // a = -b
  Cast,            // a = b, at the width `detail`
  Not,             // a = !b
  CompareWords,    // a = whether the order of b and operand c is in `detail`
  CompareValues,   // the same, of any values
  CompareTargets,  // the same, of what references b and c refer to
  Pack,            // a = variant c of list b; also makes a vector
  Unpack,          // list c = the fields of listed operand b, which must be variant a
  RequireVariant,  // fails unless place b is variant a
  Closure,         // a = link c, with list b fixed
  Length,          // a = the length of place b
  Element,         // a = &(place b)[c], or with `reads` a copy
  Push,            // listed operand c onto place b
  Pop,             // a = the last of place b
  Swap,            // elements a and c of place b
  DestroyEmpty,    // b
  BorrowGlobal,    // a = &resource; address b, type link c
  Exists,          // a = whether there is one
  MoveFrom,        // a = the resource
  MoveTo,          // listed operand a, under the signer that b refers to
};

struct Instruction {
  Opcode opcode = Opcode::Jump;
  Operator op = Operator::None;
  std::uint8_t detail = 0;
  bool is_direct : 1 = false;
  bool is_immediate : 1 = false;
  bool reads : 1 = false;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
};

/// A listed operand is a register, with this bit if its value is copied rather than moved.
inline constexpr std::uint32_t copied_bit = 1U << 31;
/// In a list of offsets, for a variant without the field.
inline constexpr std::uint32_t no_offset = ~0U;

/// A set of orders has these bits.
enum OrderBit : std::uint8_t { IfLess = 1, IfEqual = 2, IfGreater = 4 };

/// One call of an inline function. Number 0 stands for none.
struct Expansion {
  const Function* function = nullptr;
  Span call;
  std::uint32_t within = 0;
};

struct Code {
  /// A function or type that depends on the type arguments of the running function.
  struct Link {
    const Function* function = nullptr;
    /// A lambda within `function`.
    const Code* lambda = nullptr;
    std::vector<const Type*> types;
    /// Of a closure: a bit for each argument that it fixes.
    std::uint64_t fixed = 0;
  };

  struct Origin {
    Span span;
    std::uint32_t expansion = 0;
  };

  /// Source that has run if that instruction has.
  struct Mark {
    Span span;
    std::uint32_t instruction = 0;
  };

  std::uint32_t register_count = 0;
  std::vector<Instruction> instructions;
  /// Lists, each after its length.
  std::vector<std::uint32_t> operands;
  /// The registers that may hold memory.
  std::vector<std::uint32_t> owners;
  std::vector<ConstantValue> constants;
  std::vector<Link> links;
  std::vector<std::unique_ptr<Code>> lambdas;
  /// One for each instruction.
  std::vector<Origin> origins;
  std::vector<Expansion> expansions;
  std::vector<Mark> marks;
};

}  // namespace assay::move
