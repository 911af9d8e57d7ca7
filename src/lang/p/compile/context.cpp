#include "lang/p/compile/context.h"

namespace assay::p {
namespace {

using Kind = Type::Kind;

constexpr std::size_t most_type_parts = 2000;
constexpr std::size_t most_suggestions = 100;

}  // namespace

void Context::report_missing_among(Span name, std::string_view noun,
                                   std::span<const std::string_view> known) {
  Diagnostic& error = diagnostics.error(name, "there is no {} `{}`", noun, name);
  const std::string_view nearest =
      diagnostics.size() > most_suggestions ? "" : nearest_name(name.text(), known);
  if (!nearest.empty()) {
    error.next_step = fmt::format("did you mean `{}`?", nearest);
  }
}

void Context::require_assignable(const Type* to, const Type* from, Span where) {
  if (!is_assignable(to, from)) {
    const auto shown = [](const Type* type) {
      return type->is(Kind::Null) ? "no value" : "`" + describe(type) + "`";
    };
    diagnostics.error(where, "expected {}, but found {}", shown(to), shown(from));
  }
}

const Type* Context::resolve(const Node& written) {
  const Nesting nesting(depth_);
  if (depth_ > static_cast<int>(most_type_parts)) {
    diagnostics.error(written.span, "this type is past the limit of {} parts", most_type_parts);
    return primitive(Kind::Error);
  }
  std::vector<const Type*> items;
  items.reserve(written.items.size());
  for (const Node& item : written.items) {
    items.push_back(resolve(item.kind == Node::Kind::Labelled ? item[0] : item));
  }
  switch (written.kind) {
    case Node::Kind::Absent:
      return primitive(Kind::Null);
    case Node::Kind::Name:
      return resolve_name(written.name);
    case Node::Kind::NamedTuple:
      return named_tuple(written, std::move(items));
    default:
      return compose({.kind = written.kind == Node::Kind::Tuple     ? Kind::Tuple
                              : written.kind == Node::Kind::SeqType ? Kind::Seq
                              : written.kind == Node::Kind::SetType ? Kind::Set
                                                                    : Kind::Map,
                      .items = std::move(items)},
                     written.span);
  }
}

const Type* Context::resolve_name(Span name) {
  if (const Type* built_in = primitive(name.text())) {
    return built_in;
  }
  if (const auto known = types.find(name.text()); known != types.end()) {
    if (known->second == nullptr) {
      diagnostics.error(name, "the type `{}` is defined by itself", name);
      return primitive(Kind::Error);
    }
    return known->second;
  }
  const Type*& entry = types[name.text()];
  if (const auto* definition = type_definitions.find(name.text());
      definition != nullptr && *definition != nullptr) {
    const Node& written = **definition;
    return entry = written ? resolve(written)
                           : &program.types.emplace_back(Type{Kind::Foreign, name.text()});
  }
  if (const auto* set = event_sets.find(name.text())) {
    return entry = interface_type(name.text(), **set);
  }
  if (events.find(name.text()) != nullptr) {
    return entry = interface_type(name.text(),
                                  {Node::Kind::List, {}, {}, {{Node::Kind::Name, name, name}}});
  }
  report_missing(name, "type", type_definitions);
  return entry = primitive(Kind::Error);
}

const Type* Context::compose(Type type, Span where) {
  for (const Type* item : type.items) {
    type.parts += item->parts;
  }
  if (type.parts > most_type_parts) {
    diagnostics.error(where, "this type is past the limit of {} parts", most_type_parts);
    return primitive(Kind::Error);
  }
  const std::size_t size = type.is_collection() ? 0 : type.items.size();
  Object& initial = constant_object(size);
  initial.size = static_cast<std::uint32_t>(size);
  initial.shape = type.index;
  std::ranges::transform(std::span(type.items).first(size), initial.items(), &Type::initial);
  type.initial = Value::of(tag_of(&type), &initial);
  return &program.types.emplace_back(std::move(type));
}

const Type* Context::named_tuple(const Node& written, std::vector<const Type*> items) {
  Type type{.kind = Kind::NamedTuple, .items = std::move(items)};
  Names<bool> seen;
  for (const Node& field : written.items) {
    seen.add(field.name, true, diagnostics);
    type.fields.push_back(field.name.text());
  }
  const auto [shape, is_new] = shapes_.try_emplace(type.fields, program.shapes.size());
  if (is_new) {
    program.shapes.push_back(type.fields);
  }
  type.index = shape->second;
  return compose(std::move(type), written.span);
}

const Type* Context::interface_type(std::string_view name, const Node& accepted) {
  const std::uint32_t permission = permission_of(accepted);
  return &program.types.emplace_back(Type{.kind = Kind::Interface,
                                          .name = name,
                                          .events = &program.permissions[permission],
                                          .index = permission});
}

EventSet Context::event_set(const Node& list) {
  EventSet set(program.events.size());
  for (const Node& item : list.items) {
    if (const std::uint32_t* event = require(events, item.name, "event")) {
      set.set(*event);
    }
  }
  return set;
}

std::uint32_t Context::permission_of(const Node& list) {
  if (!list) {
    return all_events;
  }
  program.permissions.push_back(event_set(list));
  return static_cast<std::uint32_t>(program.permissions.size() - 1);
}

std::int64_t Context::integer(Span digits) {
  const std::int64_t value = parse_integer(digits.text()).value_or(INT64_MAX);
  if (value > INT32_MAX) {
    diagnostics.error(digits, "a literal can be at most {}", INT32_MAX);
  }
  return value;
}

Object& Context::constant_object(std::size_t cells) {
  constexpr std::size_t header = sizeof(Object) / sizeof(Value);
  return *new (program.arena.copy(std::vector<Value>(header + cells)).data()) Object;
}

Value Context::constant_text(std::string_view text) {
  Object& object = constant_object(text.size() / sizeof(Value) + 1);
  object.size = static_cast<std::uint32_t>(text.size());
  std::ranges::copy(text, reinterpret_cast<char*>(object.items()));
  return Value::of(Tag::String, &object);
}

Operand Context::constant(Value value) {
  program.constants.push_back(value);
  return operand_in(Space::Constant, program.constants.size() - 1);
}

}  // namespace assay::p
