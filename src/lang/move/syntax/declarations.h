// Modules and their members. The parser fills in what is written; the model resolves the types.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "base/arena.h"
#include "lang/move/syntax/tree.h"

namespace assay::move {

enum class Visibility : std::uint8_t { Private, Public, Friend, Package };

struct Declaration {
  Span name;
  Span span;
  std::span<Attribute> attributes;
  /// Of a struct: who may make one, and see its fields.
  Visibility visibility = Visibility::Private;
  const Module* module = nullptr;
  /// Among all of its kind in the program.
  std::uint32_t index = 0;

  bool has(std::string_view attribute) const {
    return find_attribute(attributes, attribute) != nullptr;
  }
};

struct Variant {
  Span name;
  std::span<Field> fields;
  bool is_positional = false;

  std::optional<std::uint32_t> offset_of(std::string_view field) const;
};

/// A struct is an enum with one variant.
struct Struct : Declaration {
  std::span<TypeParameter> type_parameters;
  Abilities abilities = 0;
  bool is_enum = false;
  bool is_native = false;
  std::span<Variant> variants;

  std::optional<std::uint32_t> variant_named(std::string_view variant) const;
};

struct Function : Declaration, Signature {
  bool is_entry = false;
  bool is_native = false;
  bool is_inline = false;
  std::span<Path> acquires;
  /// With its braces. It is parsed when it is first needed.
  Span body;
};

/// A number, or a vector. A struct is a vector of its fields, whose number is its variant.
struct ConstantValue {
  Integer number;
  std::vector<ConstantValue> items;
  bool is_vector = false;

  static ConstantValue of_bytes(std::string_view bytes);
  friend bool operator==(const ConstantValue&, const ConstantValue&) = default;
  friend std::strong_ordering operator<=>(const ConstantValue& left, const ConstantValue& right);
};

struct Constant : Declaration {
  TypeSyntax* written = nullptr;
  Expr* definition = nullptr;
  const Type* type = nullptr;
  /// Absent if the definition has an error.
  std::optional<ConstantValue> value;
};

/// A module, a script, or the specs of a module declared elsewhere.
struct ModuleSyntax {
  enum class Kind : std::uint8_t { Module, Script, Specs };

  Kind kind = Kind::Module;
  Span address;
  Span name;
  std::span<Attribute> attributes;
  std::vector<Use> uses;
  std::vector<Path> friends;
  std::deque<Struct> structs;
  std::deque<Function> functions;
  std::deque<Constant> constants;
  /// Each from `spec` or `invariant` on. They are parsed when first needed.
  std::vector<Span> specs;
  /// The members that the dialect does not keep, whose specs are left out with them.
  std::vector<std::string_view> left_out;
};

}  // namespace assay::move
