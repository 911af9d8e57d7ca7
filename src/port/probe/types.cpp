#include "port/probe/types.h"

#include <dwarf.h>

#include "base/diagnostic.h"

namespace assay::port {
namespace {

using trace::children_of;
using trace::entry_of;
using trace::Leaf;
using trace::name_of;
using trace::number_of;

constexpr int deepest_type = 500;

bool is_alias(Dwarf_Die& entry) {
  const int tag = dwarf_tag(&entry);
  return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
         tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

void read_base(Dwarf_Die& entry, Type& type) {
  static const std::map<std::uint64_t, Leaf::Kind> kinds{
      {DW_ATE_boolean, Leaf::Kind::Bool},      {DW_ATE_float, Leaf::Kind::Float},
      {DW_ATE_signed, Leaf::Kind::Signed},     {DW_ATE_signed_char, Leaf::Kind::Signed},
      {DW_ATE_unsigned, Leaf::Kind::Unsigned}, {DW_ATE_unsigned_char, Leaf::Kind::Unsigned},
      {DW_ATE_UTF, Leaf::Kind::Character}};
  const auto kind = kinds.find(number_of(entry, DW_AT_encoding).value_or(0));
  if (kind != kinds.end() && type.size > 0) {
    type.kind = Type::Kind::Scalar;
    type.scalar = type.size == 1 && type.name == "char" ? Leaf::Kind::Character : kind->second;
  }
}

void read_enumeration(Dwarf_Die& entry, Type& type) {
  if (type.size == 0 || type.size > sizeof(trace::Value)) {
    return;
  }
  type.kind = Type::Kind::Scalar;
  type.scalar = Leaf::Kind::Choice;
  const auto unused = 64 - 8 * type.size;
  for (Dwarf_Die& child : children_of(entry)) {
    if (const auto value = number_of(child, DW_AT_const_value)) {
      type.names.emplace(static_cast<std::int64_t>(*value << unused) >> unused, name_of(child));
    }
  }
}

}  // namespace

std::vector<const Member*> Type::fields() const {
  std::vector<const Member*> found;
  for (const Member& member : members) {
    if (member.type->size > 0) {
      found.push_back(&member);
    }
  }
  return found;
}

void Types::note_scope(Dwarf_Die& entry, std::string_view scope) {
  if (dwarf_tag(&entry) == DW_TAG_structure_type && !scope.empty()) {
    scopes_.emplace(dwarf_dieoffset(&entry), scope);
  }
}

bool Types::is_constant(Dwarf_Die& entry) {
  auto type = entry_of(entry, DW_AT_type);
  for (int depth = 0; type && depth < deepest_type; ++depth, type = entry_of(*type, DW_AT_type)) {
    if (dwarf_tag(&*type) == DW_TAG_const_type) {
      return true;
    }
    if (!is_alias(*type) && dwarf_tag(&*type) != DW_TAG_array_type) {
      break;
    }
  }
  return false;
}

const Type& Types::of(Dwarf_Die& entry) {
  const Nesting nesting(depth_);
  auto type = entry_of(entry, DW_AT_type);
  if (!type || depth_ > deepest_type) {
    return all_.front();
  }
  return is_alias(*type) ? of(*type) : read(*type);
}

const Type& Types::read(Dwarf_Die& entry) {
  const Dwarf_Off offset = dwarf_dieoffset(&entry);
  if (const auto found = known_.find(offset); found != known_.end()) {
    return *found->second;
  }
  Type& type = all_.emplace_back(Type{.name = name_of(entry)});
  known_[offset] = &type;
  if (Dwarf_Word size = 0; dwarf_aggregate_size(&entry, &size) == 0) {
    type.size = size;
  }
  if (const auto scope = scopes_.find(offset); scope != scopes_.end()) {
    type.scope = scope->second;
  }
  switch (dwarf_tag(&entry)) {
    case DW_TAG_base_type:
      read_base(entry, type);
      break;
    case DW_TAG_enumeration_type:
      read_enumeration(entry, type);
      break;
    case DW_TAG_pointer_type:
      type.kind = Type::Kind::Pointer;
      type.is_read_only =
          is_constant(entry) || (type.name.starts_with('&') && !type.name.starts_with("&mut "));
      type.target = &of(entry);
      break;
    case DW_TAG_array_type:
      type.kind = Type::Kind::Array;
      type.target = &of(entry);
      break;
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
      type.kind = dwarf_tag(&entry) == DW_TAG_union_type ? Type::Kind::Union : Type::Kind::Struct;
      read_members(entry, type);
      break;
    default:
      break;
  }
  return type;
}

void Types::read_members(Dwarf_Die& entry, Type& type) {
  for (Dwarf_Die& child : children_of(entry)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_template_type_parameter && type.target == nullptr) {
      type.target = &of(child);
    } else if (tag == DW_TAG_variant_part) {
      type.kind = Type::Kind::Variants;
      read_members(child, type);
    } else if (tag == DW_TAG_variant) {
      for (Dwarf_Die& member : children_of(child)) {
        type.members.push_back(read_member(member));
        type.members.back().tag = number_of(child, DW_AT_discr_value);
      }
    } else if (tag == DW_TAG_member && type.kind == Type::Kind::Variants) {
      type.tag = read_member(child);
    } else if (tag == DW_TAG_member) {
      type.members.push_back(read_member(child));
    }
  }
}

Member Types::read_member(Dwarf_Die& entry) {
  Member member{name_of(entry), &of(entry),
                number_of(entry, DW_AT_data_member_location).value_or(0)};
  const std::uint64_t unit = member.type->size * 8;
  const auto bits = number_of(entry, DW_AT_bit_size);
  if (!bits || unit == 0) {
    return member;
  }
  std::uint64_t first = unit - number_of(entry, DW_AT_bit_offset).value_or(0) - *bits;
  if (const auto from_start = number_of(entry, DW_AT_data_bit_offset)) {
    member.offset = *from_start / unit * member.type->size;
    first = *from_start % unit;
  }
  if (first >= unit || first + *bits > unit) {
    member.type = &all_.front();
  }
  member.first_bit = static_cast<std::uint8_t>(first);
  member.bits = static_cast<std::uint8_t>(*bits);
  return member;
}

}  // namespace assay::port
