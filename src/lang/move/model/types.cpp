#include "lang/move/model/types.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/container_hash/hash.hpp>

#include "lang/move/model/model.h"

namespace assay::move {
namespace {

using Kind = Type::Kind;
using TypeList = boost::container::small_vector<const Type*, 8>;

std::string describe_all(Types types, TypeParameters parameters) {
  std::vector<std::string> names;
  for (const Type* type : types) {
    names.push_back(describe(type, parameters));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

const Type* types::integer(Width width) {
  static constexpr auto all = [] {
    std::array<Type, width_count> made{};
    for (std::size_t index = 0; index < made.size(); ++index) {
      made.at(index) = {Kind::Integer, static_cast<Width>(index)};
    }
    return made;
  }();
  return &all.at(static_cast<std::size_t>(width));
}

std::size_t TypeTable::Hash::operator()(const Type* type) const {
  auto hash = reinterpret_cast<std::size_t>(type->structure) + std::size_t{type->index} * 31 +
              static_cast<std::size_t>(type->kind);
  for (const Type* argument : type->arguments) {
    boost::hash_combine(hash, argument);
  }
  return hash;
}

bool TypeTable::SameShape::operator()(const Type* left, const Type* right) const {
  return left->kind == right->kind && left->index == right->index &&
         left->structure == right->structure && left->abilities == right->abilities &&
         std::ranges::equal(left->arguments, right->arguments);
}

const Type* TypeTable::intern(Type shape) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = all_.find(&shape); known != all_.end()) {
    return *known;
  }
  shape.has_parameter = shape.is(Kind::Parameter);
  shape.has_variable = shape.is(Kind::Variable);
  shape.nodes = 1;
  for (const Type* argument : shape.arguments) {
    shape.has_parameter = shape.has_parameter || argument->has_parameter;
    shape.has_variable = shape.has_variable || argument->has_variable;
    shape.nodes += argument->nodes;
    if (shape.nodes > most_type_nodes) {
      throw TypeTooLarge();
    }
  }
  shape.arguments = arena_.copy(shape.arguments);
  return *all_.insert(arena_.add(shape)).first;
}

const Type* TypeTable::tuple(Types items) {
  if (items.size() < 2) {
    return items.empty() ? &types::unit : items[0];
  }
  return intern({.kind = Kind::Tuple, .arguments = items});
}

const Type* TypeTable::structure(const Struct& declaration, Types arguments) {
  return intern({.kind = Kind::Struct, .structure = &declaration, .arguments = arguments});
}

const Type* TypeTable::function(Types parameters, const Type* result, Abilities abilities) {
  TypeList all(parameters.begin(), parameters.end());
  all.push_back(result);
  return intern(
      {.kind = Kind::Function, .abilities = abilities, .arguments = {all.data(), all.size()}});
}

const Type* TypeTable::substitute(const Type* type, Types arguments) {
  if (!type->has_parameter || arguments.empty()) {
    return type;
  }
  if (type->is(Kind::Parameter)) {
    return arguments[type->index];
  }
  TypeList parts;
  for (const Type* part : type->arguments) {
    parts.push_back(substitute(part, arguments));
  }
  Type shape = *type;
  shape.arguments = {parts.data(), parts.size()};
  return intern(shape);
}

Abilities needed_of_fields(Abilities declared) {
  return static_cast<Abilities>((declared & ~Key) | ((declared & Key) != 0 ? Store : 0));
}

Abilities abilities_of(const Type* type, TypeParameters parameters) {
  constexpr Abilities plain = Copy | Drop | Store;
  switch (type->kind) {
    case Kind::Signer:
      return Drop;
    case Kind::Reference:
    case Kind::MutableReference:
      return Copy | Drop;
    case Kind::Function:
      return type->abilities;
    case Kind::Variable:
    case Kind::Error:
      return all_abilities;
    case Kind::Parameter:
      return type->index < parameters.size() ? parameters[type->index].constraints : all_abilities;
    default:
      break;
  }
  Abilities result = type->is(Kind::Struct) ? type->structure->abilities : plain;
  for (std::size_t at = 0; at < type->arguments.size(); ++at) {
    if (!type->is(Kind::Struct) || !type->structure->type_parameters[at].is_phantom) {
      const Abilities part = abilities_of(type->arguments[at], parameters);
      result &= static_cast<Abilities>((part & plain) | ((part & Store) != 0 ? Key : 0));
    }
  }
  return result;
}

std::string describe(Abilities abilities) {
  constexpr std::array names{"copy", "drop", "store", "key"};
  std::vector<const char*> held;
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if ((abilities >> bit & 1) != 0) {
      held.push_back(names.at(bit));
    }
  }
  return fmt::format("{}", fmt::join(held, " + "));
}

std::string describe(const Type* type, TypeParameters parameters) {
  const std::string arguments =
      describe_all(type->is(Kind::Function) ? type->parameters() : type->arguments, parameters);
  switch (type->kind) {
    case Kind::Bool:
      return "bool";
    case Kind::Integer:
      return std::string(name_of(type->width));
    case Kind::Address:
      return "address";
    case Kind::Signer:
      return "signer";
    case Kind::Number:
      return "num";
    case Kind::Range:
      return "range";
    case Kind::Vector:
      return fmt::format("vector<{}>", arguments);
    case Kind::Reference:
      return "&" + arguments;
    case Kind::MutableReference:
      return "&mut " + arguments;
    case Kind::Tuple:
      return fmt::format("({})", arguments);
    case Kind::Struct:
      return fmt::format("{}::{}{}", type->structure->module->name, type->structure->name,
                         arguments.empty() ? "" : fmt::format("<{}>", arguments));
    case Kind::Function:
      return fmt::format("|{}|{}{}", arguments,
                         type->result()->is_unit() ? "" : describe(type->result(), parameters),
                         type->abilities == 0 ? "" : " has " + describe(type->abilities));
    case Kind::Parameter:
      return std::string(type->index < parameters.size() ? parameters[type->index].name.text()
                                                         : "_");
    default:
      return "_";
  }
}

}  // namespace assay::move
