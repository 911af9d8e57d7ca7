#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <exception>
#include <mutex>
#include <string>

#include "base/arena.h"
#include "lang/move/syntax/declarations.h"

namespace assay::move {

/// Interned, so that equal types have equal addresses.
struct Type {
  enum class Kind : std::uint8_t {
    Bool,
    Integer,
    Address,
    Signer,
    Vector,
    Struct,
    Reference,
    MutableReference,
    Tuple,
    Function,
    Parameter,
    /// Being inferred.
    Variable,
    /// Agrees with anything, so that one mistake is reported once.
    Error,
    // Only in specs.
    Number,
    Range,
  };

  Kind kind = Kind::Error;
  Width width = Width::U8;
  /// Of a function.
  Abilities abilities = 0;
  /// Of a parameter or variable.
  std::uint32_t index = 0;
  const move::Struct* structure = nullptr;
  /// A function's result comes after its parameters.
  Types arguments;

  bool has_parameter = false;
  bool has_variable = false;
  std::uint32_t nodes = 1;

  bool is(Kind other) const { return kind == other; }
  bool is_reference() const { return is(Kind::Reference) || is(Kind::MutableReference); }
  bool is_mutable() const { return is(Kind::MutableReference); }
  bool is_unit() const { return is(Kind::Tuple) && arguments.empty(); }
  /// Of a reference or vector.
  const Type* element() const { return arguments[0]; }
  const Type* dereferenced() const { return is_reference() ? element() : this; }
  Types parameters() const { return arguments.first(arguments.size() - 1); }
  const Type* result() const { return arguments.back(); }
};

/// The values that something of this type stands for: a tuple's items, or itself.
inline Types flattened(const Type* const& type) {
  return type->is(Type::Kind::Tuple) ? type->arguments : Types(&type, 1);
}

namespace types {
inline constexpr Type boolean{Type::Kind::Bool};
inline constexpr Type address{Type::Kind::Address};
inline constexpr Type signer{Type::Kind::Signer};
inline constexpr Type unit{Type::Kind::Tuple};
inline constexpr Type error{Type::Kind::Error};
inline constexpr Type number{Type::Kind::Number};
inline constexpr Type range{Type::Kind::Range};
const Type* integer(Width width);
}  // namespace types

inline constexpr std::uint32_t most_type_nodes = 512;

struct TypeTooLarge : std::exception {};

/// Safe to share between threads. Throws `TypeTooLarge` past `most_type_nodes`.
class TypeTable {
 public:
  const Type* intern(Type shape);

  const Type* vector(const Type* element) { return around(Type::Kind::Vector, element); }
  const Type* reference(const Type* target, bool is_mutable) {
    return around(is_mutable ? Type::Kind::MutableReference : Type::Kind::Reference, target);
  }
  /// One item is its own tuple.
  const Type* tuple(Types items);
  const Type* structure(const Struct& declaration, Types arguments);
  const Type* function(Types parameters, const Type* result, Abilities abilities);
  const Type* parameter(std::size_t index) { return numbered(Type::Kind::Parameter, index); }
  const Type* variable(std::size_t index) { return numbered(Type::Kind::Variable, index); }

  /// Puts `arguments` in the place of parameters.
  const Type* substitute(const Type* type, Types arguments);

 private:
  struct Hash {
    std::size_t operator()(const Type* type) const;
  };
  struct SameShape {
    bool operator()(const Type* left, const Type* right) const;
  };

  const Type* around(Type::Kind kind, const Type* inner) {
    return intern({.kind = kind, .arguments = {&inner, 1}});
  }
  const Type* numbered(Type::Kind kind, std::size_t index) {
    return intern({.kind = kind, .index = static_cast<std::uint32_t>(index)});
  }

  std::mutex mutex_;
  Arena arena_;
  boost::unordered_flat_set<const Type*, Hash, SameShape> all_;
};

using TypeParameters = std::span<const TypeParameter>;

/// A parameter that is not among `parameters`, and a variable, have all abilities.
Abilities abilities_of(const Type* type, TypeParameters parameters);
/// What a struct with these abilities needs of its fields.
Abilities needed_of_fields(Abilities declared);
std::string describe(Abilities abilities);
/// As a message shows it.
std::string describe(const Type* type, TypeParameters parameters = {});

}  // namespace assay::move
