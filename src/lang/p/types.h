#pragma once

#include <boost/dynamic_bitset.hpp>
#include <string>
#include <vector>

#include "lang/p/value.h"

namespace assay::p {

using EventSet = boost::dynamic_bitset<>;

struct Type {
  enum class Kind : std::uint8_t {
    /// Agrees with anything, so that one mistake is reported once.
    Error,
    Null,
    Bool,
    Int,
    Float,
    String,
    Event,
    Machine,
    Data,
    Any,
    Enum,
    Foreign,
    /// A reference to a machine that accepts `events`.
    Interface,
    Tuple,
    NamedTuple,
    Seq,
    Set,
    Map,
  };

  Kind kind = Kind::Error;
  /// As messages show it; empty for one that is spelled out.
  std::string_view name;
  std::vector<const Type*> items;
  std::vector<std::string_view> fields;
  const EventSet* events = nullptr;
  /// An interface's permission, or a named tuple's shape.
  std::uint32_t index = 0;
  std::size_t parts = 1;
  Value initial;

  bool is(Kind other) const { return kind == other; }
  bool is_collection() const { return kind >= Kind::Seq; }
};

const Type* primitive(Type::Kind kind);
/// Null if there is none of this name.
const Type* primitive(std::string_view name);

bool is_assignable(const Type* to, const Type* from);
inline bool is_same(const Type* left, const Type* right) {
  return is_assignable(left, right) && is_assignable(right, left);
}

/// What its values carry at run time, when they are not null.
Tag tag_of(const Type* type);

std::string describe(const Type* type);

}  // namespace assay::p
