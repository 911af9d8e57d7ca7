// The syntax of types, patterns, expressions and specs. Nodes live in an arena. The parser fills
// in what is written; the checker adds what it means.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/diagnostic.h"
#include "lang/move/integer.h"

namespace assay::move {

struct Constant;
struct Expr;
struct Function;
struct Module;
struct SpecBlock;
struct SpecItem;
struct Struct;
struct Type;
struct TypeSyntax;

using Types = std::span<const Type* const>;

enum Ability : std::uint8_t { Copy = 1, Drop = 2, Store = 4, Key = 8 };
using Abilities = std::uint8_t;
inline constexpr Abilities all_abilities = Copy | Drop | Store | Key;

/// `a::b::c<T>`
struct Path {
  Span span;
  std::span<Span> parts;
  std::optional<std::span<TypeSyntax*>> type_arguments;

  bool is_simple() const { return parts.size() == 1; }
  std::string_view last() const { return parts.back().text(); }
  /// Without the type arguments.
  Span name() const { return join(parts.front(), parts.back()); }
};

struct TypeSyntax {
  enum class Kind : std::uint8_t { Named, Reference, MutableReference, Tuple, Function };

  Kind kind = Kind::Named;
  Abilities abilities = 0;
  Span span;
  Path path;
  /// A function's result comes after its parameters.
  std::span<TypeSyntax*> items;
};

struct TypeParameter {
  Span name;
  Abilities constraints = 0;
  bool is_phantom = false;
};

/// A field, or a parameter.
struct Field {
  std::string_view name;
  Span span;
  TypeSyntax* written = nullptr;
  const Type* type = nullptr;
};

/// One name brought in by `use`.
struct Use {
  Span address;
  Span module;
  /// Absent when the module itself is meant.
  Span member;
  Span alias;
};

struct Attribute {
  /// May hold `::`.
  Span name;
  Span span;
  Expr* value = nullptr;
  std::optional<std::span<Attribute>> arguments;
};

const Attribute* find_attribute(std::span<const Attribute> attributes, std::string_view name);

struct Pattern {
  enum class Kind : std::uint8_t { Wildcard, Variable, Tuple, Named, Positional, Bare, Rest };

  Kind kind = Kind::Wildcard;
  Span span;
  /// The field that this matches in an enclosing `Named`.
  Span field;
  Path* path = nullptr;
  std::span<Pattern*> items;
  /// Only on a lambda's parameters.
  TypeSyntax* written = nullptr;

  /// Of the value matched, which is a reference when a reference is taken apart.
  const Type* type = nullptr;
  const Struct* structure = nullptr;
  /// The local of a variable; the variant of a struct.
  std::uint32_t index = 0;
  /// Among the fields of the enclosing struct.
  std::uint32_t offset = 0;

  bool is_struct() const { return kind >= Kind::Named && kind <= Kind::Bare; }
};

struct Expr {
  // Each comment lists `operands`, and the other members that are used.
  enum class Kind : std::uint8_t {
    Number,      // number; width
    Boolean,     // number
    Address,     // number, or name
    Bytes,       // bytes
    Name,        // path
    Tuple,       // items
    Vector,      // items; written
    Pack,        // values, each with its label; path
    Call,        // arguments; path
    Method,      // receiver, arguments; path
    Invoke,      // function, arguments
    Assert,      // condition, code if any
    Lambda,      // body; pattern
    Block,       // statements, then the value; uses
    Let,         // value if any; pattern, written
    If,          // condition, then, else if any
    While,       // condition, body; name, spec
    Loop,        // body; name
    For,         // from, to, body; pattern, spec
    Match,       // subject, arms
    Arm,         // body, guard if any; pattern
    Return,      // value
    Abort,       // code
    Break,       // name
    Continue,    // name
    Bind,        // value; pattern, whose variables already exist
    Assign,      // place, value; op, and name for its token
    Binary,      // left, right; op, and name for its token
    Not,         // operand
    Negate,      // operand
    Borrow,      // operand; is_mutable
    Deref,       // operand
    Move,        // variable
    Copy,        // variable
    Field,       // operand; name
    Index,       // operand, index
    Cast,        // operand; written
    Annotate,    // operand; written
    Is,          // operand, then a Name for each variant
    Rest,        // `..`, on the way to being a pattern
    Spec,        // spec
    Quantifier,  // a Let for each binder, triggers, `where` or null, body or null; name
  };

  /// What a name, call or index turned out to be.
  enum class Meaning : std::uint8_t {
    None,
    Local,
    Constant,
    Function,
    Constructor,
    Resource,
    BorrowGlobal,
    BorrowGlobalMut,
    Exists,
    MoveFrom,
    MoveTo,
    Freeze,
  };

  Kind kind = Kind::Tuple;
  Operator op = Operator::None;
  bool is_mutable = false;
  std::optional<Width> width;
  Meaning meaning = Meaning::None;
  /// The local; the variant; the field among all of its struct's; or how many loops out.
  std::uint32_t index = 0;
  Span span;
  Span name;
  std::span<Expr*> operands;
  const Integer* number = nullptr;
  std::string_view bytes;
  Path* path = nullptr;
  Pattern* pattern = nullptr;
  TypeSyntax* written = nullptr;
  std::span<Use> uses;
  SpecBlock* spec = nullptr;
  /// The fields of a `Pack`, as written.
  std::span<Span> labels;

  const Type* type = nullptr;
  Types type_arguments;
  const Function* function = nullptr;
  const Struct* structure = nullptr;
  const Constant* constant = nullptr;
  /// The struct of one field into which this function value is put unasked.
  const Type* wrapper = nullptr;
  /// What a name in a spec stands for, if a spec declares it.
  const SpecItem* item = nullptr;

  Expr& operator[](std::size_t position) const { return *operands[position]; }
  bool is_local() const { return kind == Kind::Name && meaning == Meaning::Local; }
};

struct Signature {
  std::span<TypeParameter> type_parameters;
  std::span<Field> parameters;
  /// Null for unit.
  TypeSyntax* written_result = nullptr;
  const Type* result = nullptr;
};

struct SpecMember {
  enum class Kind : std::uint8_t {
    Assert,
    Assume,
    Requires,
    Ensures,
    AbortsIf,    // condition, code if any
    AbortsWith,  // codes
    SucceedsIf,
    Modifies,  // resources
    Decreases,
    Emits,  // message, handle, condition if any
    Invariant,
    UpdateInvariant,
    Axiom,
    Function,  // body if any
    Variable,  // initial value if any; its type is the signature's result
    Global,
    Let,
    LetPost,
    Update,  // place, value
    Include,
    Apply,
    Pragma,
  };

  /// Names a set of functions, with `*` for any text.
  struct Target {
    Span glob;
    Span visibility;
    std::span<TypeParameter> type_parameters;
    bool is_exception = false;
  };

  Kind kind = Kind::Pragma;
  Span span;
  Span name;
  Signature signature;
  std::span<Attribute> properties;
  std::span<Expr*> operands;
  std::span<Target> targets;
};

struct SpecBlock {
  enum class Kind : std::uint8_t { Code, Module, Member, Schema };

  Kind kind = Kind::Code;
  Span span;
  Span name;
  /// A schema's type parameters, or a function's signature as repeated here.
  Signature signature;
  bool repeats_signature = false;
  std::span<Use> uses;
  std::span<SpecMember> members;
};

/// A schema, or with `member` a function or global variable.
struct SpecItem {
  const Module* module = nullptr;
  const SpecBlock* block = nullptr;
  const SpecMember* member = nullptr;

  bool is(SpecMember::Kind kind) const { return member != nullptr && member->kind == kind; }
  const Signature& signature() const {
    return member != nullptr ? member->signature : block->signature;
  }
};

}  // namespace assay::move
