#include "lang/p/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace assay::p {
namespace {

using enum Type::Kind;

const std::array<Type, 10>& primitives() {
  static const Object empty;
  static const std::array<Type, 10> all{{
      {.kind = Error, .name = "?"},
      {.kind = Null, .name = "null"},
      {.kind = Bool, .name = "bool", .initial = Value::of(Tag::Bool, std::int64_t{0})},
      {.kind = Int, .name = "int", .initial = Value::of(Tag::Int, std::int64_t{0})},
      {.kind = Float, .name = "float", .initial = Value::of(0.0)},
      {.kind = String, .name = "string", .initial = Value::of(Tag::String, &empty)},
      {.kind = Event, .name = "event"},
      {.kind = Machine, .name = "machine"},
      {.kind = Data, .name = "data"},
      {.kind = Any, .name = "any"},
  }};
  return all;
}

/// It can hold no machine.
bool is_data(const Type* type) {
  return !type->is(Any) && !type->is(Machine) && !type->is(Foreign) &&
         (!type->is(Interface) || type->events->none()) &&
         std::ranges::all_of(type->items, is_data);
}

}  // namespace

const Type* primitive(Type::Kind kind) { return &primitives().at(static_cast<std::size_t>(kind)); }

const Type* primitive(std::string_view name) {
  const auto* found = std::ranges::find(primitives(), name, &Type::name);
  return found == primitives().end() ? nullptr : found;
}

bool is_assignable(const Type* to, const Type* from) {
  if (to == from || from->is(Error)) {
    return true;
  }
  switch (to->kind) {
    case Error:
    case Any:
      return true;
    case Data:
      return is_data(from);
    case Machine:
      return from->is(Null) || from->is(Interface);
    case Event:
      return from->is(Null);
    case Interface:
      return from->is(Interface) && *to->events == *from->events;
    default:
      return to->kind == from->kind && !to->items.empty() && to->fields == from->fields &&
             std::ranges::equal(to->items, from->items, is_assignable);
  }
}

Tag tag_of(const Type* type) {
  constexpr std::array tags{Tag::Any,    Tag::Any,   Tag::Bool,    Tag::Int,   Tag::Float,
                            Tag::String, Tag::Event, Tag::Machine, Tag::Any,   Tag::Any,
                            Tag::Int,    Tag::Any,   Tag::Machine, Tag::Tuple, Tag::NamedTuple,
                            Tag::Seq,    Tag::Set,   Tag::Map};
  return tags.at(static_cast<std::size_t>(type->kind));
}

std::string describe(const Type* type) {
  if (!type->name.empty()) {
    return std::string(type->name);
  }
  std::vector<std::string> parts;
  parts.reserve(type->items.size());
  for (const Type* item : type->items) {
    parts.push_back(type->is(NamedTuple)
                        ? fmt::format("{}: {}", type->fields[parts.size()], describe(item))
                        : describe(item));
  }
  const std::string inner = shorten(fmt::format("{}", fmt::join(parts, ", ")), 200);
  return type->is_collection() ? fmt::format("{}[{}]",
                                             type->is(Seq)   ? "seq"
                                             : type->is(Set) ? "set"
                                                             : "map",
                                             inner)
                               : "(" + inner + ")";
}

}  // namespace assay::p
