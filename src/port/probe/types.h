// C's and Rust's types, as far as their bytes matter.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "trace/binary.h"

namespace assay::port {

struct Type;

struct Member {
  std::string_view name;
  const Type* type = nullptr;
  std::uint64_t offset = 0;
  /// For a bit field.
  std::uint8_t first_bit = 0;
  std::uint8_t bits = 0;
  /// For a variant. One may have none, and then stands for every other value.
  std::optional<std::uint64_t> tag;
};

struct Type {
  enum class Kind : std::uint8_t { Opaque, Scalar, Pointer, Array, Struct, Union, Variants };

  Kind kind = Kind::Opaque;
  trace::Leaf::Kind scalar = trace::Leaf::Kind::Unsigned;
  std::string_view name;
  /// The module, in Rust.
  std::string_view scope;
  std::uint64_t size = 0;
  /// What a pointer points to, an array holds, or a generic type takes first. May be null.
  const Type* target = nullptr;
  /// A pointer through which nothing is written.
  bool is_read_only = false;
  std::vector<Member> members;
  /// Of `Variants`, unless there is only one.
  std::optional<Member> tag;
  std::map<trace::Value, std::string> names;

  /// Those that take room.
  std::vector<const Member*> fields() const;
};

class Types {
 public:
  void note_scope(Dwarf_Die& entry, std::string_view scope);
  /// The type of a variable, member or function result. `void` is opaque, and has no size.
  const Type& of(Dwarf_Die& entry);
  static bool is_constant(Dwarf_Die& entry);

 private:
  const Type& read(Dwarf_Die& entry);
  void read_members(Dwarf_Die& entry, Type& type);
  Member read_member(Dwarf_Die& entry);

  std::deque<Type> all_{1};
  boost::unordered_flat_map<Dwarf_Off, const Type*> known_;
  std::map<Dwarf_Off, std::string> scopes_;
  int depth_ = 0;
};

}  // namespace assay::port
