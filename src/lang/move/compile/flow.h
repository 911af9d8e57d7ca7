// A function as basic blocks of steps over typed registers, with its inline calls expanded.
//
// Temporaries are made where the Aptos compiler makes them, since they decide what is copied and
// what is still borrowed, and so which programs compile. `optimise` removes them afterwards.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "lang/move/check/check.h"
#include "lang/move/compile/code.h"

namespace assay::move {

using Register = std::uint32_t;
using BlockId = std::uint32_t;

struct Operand {
  Register reg = 0;
  /// No later step reads this value of the register.
  bool is_last = false;
  bool is_moved = false;
};

struct Step {
  enum class Kind : std::uint8_t {
    // These end a block.
    Jump,
    Branch,         // on a bool, or once optimised on `op` of two words
    BranchVariant,  // on whether a reference is to variant `index`
    Return,
    Abort,

    Nothing,
    Constant,  // `index` among the flow's constants
    Assign,
    Copy,
    Move,
    Freeze,
    BorrowLocal,
    BorrowField,  // `field` of the struct referred to; `index` tells fields apart
    Read,
    Write,  // the reference, then the value
    Arithmetic,
    Compare,
    Not,
    Negate,
    Cast,
    Pack,    // variant `index`; also makes a vector
    Unpack,  // variant `index`
    Call,
    Closure,      // of `function`, or of lambda `index`; `fixed`
    CallClosure,  // the arguments, then the closure
    BorrowGlobal,
    Exists,
    MoveFrom,
    MoveTo,
    // The VM's own operations on vectors. To the checks they are calls.
    Length,
    Element,
    Push,
    Pop,
    Swap,
    DestroyEmpty,
  };

  Kind kind = Kind::Nothing;
  Operator op = Operator::None;
  // Set by `optimise`, and as in `Instruction`.
  bool is_direct = false;
  bool is_immediate = false;
  bool reads = false;
  std::uint32_t index = 0;
  std::uint32_t expansion = 0;
  std::array<BlockId, 2> next{};
  Span span;
  std::span<Operand> targets;
  std::span<Operand> sources;
  std::string_view field;
  const Function* function = nullptr;
  /// A call's type arguments, or the resource.
  Types types;
  std::uint64_t fixed = 0;

  bool ends_block() const { return kind <= Kind::Abort; }
  std::span<const BlockId> successors() const {
    return std::span(next).first(kind == Kind::Jump ? 1 : kind <= Kind::BranchVariant ? 2 : 0);
  }
};

struct Block {
  std::vector<Step> steps;
  /// The rest is set by `find_liveness`.
  bool is_reachable = false;
  bool may_return = false;
  /// Sorted.
  std::vector<Register> live_in;
};

/// A spec within code. A `Nothing` whose `index` is not 0 stands for the one before that.
struct InnerSpec {
  const SpecBlock* block = nullptr;
  /// Whose text holds it.
  const Function* function = nullptr;
  Types type_arguments;
  /// For each of that function's locals.
  std::vector<std::optional<Register>> registers;
};

struct Flow {
  const Function* function = nullptr;
  Span span;
  std::size_t parameter_count = 0;
  /// A temporary has no name.
  std::vector<Local> registers;
  std::vector<Block> blocks;
  /// The blocks in the order of the source, entry first.
  std::vector<BlockId> order;
  std::vector<ConstantValue> constants;
  std::vector<Expansion> expansions{1};
  /// Only in the dialect for verification.
  std::vector<InnerSpec> specs;
  std::vector<std::unique_ptr<Flow>> lambdas;
  Arena arena;

  const Type* type_of(const Operand& operand) const { return registers[operand.reg].type; }
};

/// Whether values of this type are one machine word.
inline bool is_word(const Type* type) {
  return type->is(Type::Kind::Bool) || type->is_reference() ||
         (type->is(Type::Kind::Integer) && type->width <= Width::U64);
}

using BodyOf = std::function<const Body&(const Function&)>;
using AcquiresTest = std::function<bool(const Function&, const Struct&)>;

/// Null if it, or an inline function that it calls, has an error.
std::unique_ptr<Flow> lower(const Model& model, const Function& function, const BodyOf& body_of,
                            Diagnostics& diagnostics);
/// Fills in the blocks, and `is_last` of each operand; of a target, that means that it is unread.
/// Reports variables that may be read before they are given a value.
void find_liveness(Flow& flow, Diagnostics& diagnostics);
/// Decides which operands are moved, and reports bad borrows and missing abilities.
void check_ownership(Flow& flow, const AcquiresTest& acquires, Diagnostics& diagnostics);
void optimise(Flow& flow);
/// `lambdas` is the code of the flow's own.
std::unique_ptr<Code> emit(Flow& flow, std::vector<std::unique_ptr<Code>> lambdas);

}  // namespace assay::move
