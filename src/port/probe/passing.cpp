#include "port/probe/passing.h"

namespace assay::port {
namespace {

using namespace trace::format;

constexpr std::uint64_t word = 8;

/// What one register holds.
struct Part {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool is_float = false;
  friend bool operator==(const Part&, const Part&) = default;
};

/// None if the value stays in memory.
using Parts = std::optional<std::vector<Part>>;

bool is_float(const Type& type) {
  return type.kind == Type::Kind::Scalar && type.scalar == trace::Leaf::Kind::Float;
}

Parts rust_scalars(const Type& type, std::uint64_t offset);

Parts rust_fields(const Type& type, std::uint64_t offset) {
  const std::vector<const Member*> fields = type.fields();
  std::vector<Part> parts;
  for (const Member* field : fields) {
    const Parts own = rust_scalars(*field->type, offset + field->offset);
    if (!own || parts.size() + own->size() > 2) {
      return std::nullopt;
    }
    parts.insert(parts.end(), own->begin(), own->end());
  }
  std::ranges::sort(parts, {}, &Part::offset);
  return parts;
}

Parts rust_variants(const Type& type, std::uint64_t offset) {
  const auto untagged =
      std::ranges::find_if(type.members, [](const Member& one) { return !one.tag; });
  if (untagged != type.members.end() || !type.tag) {
    const auto has_data = [](const Member& variant) { return !variant.type->fields().empty(); };
    return untagged == type.members.end() || std::ranges::count_if(type.members, has_data) > 1
               ? std::nullopt
               : rust_fields(*untagged->type, offset);
  }
  // A tag and one scalar, if every variant that has data has it in the same place.
  std::vector<Part> parts{{offset + type.tag->offset, type.tag->type->size}};
  for (const Member& variant : type.members) {
    const Parts own = rust_fields(*variant.type, offset);
    if (!own || own->size() > 1 ||
        (own->size() == 1 && parts.size() == 2 && parts[1] != own->front())) {
      return std::nullopt;
    }
    if (own->size() == 1 && parts.size() == 1) {
      parts.push_back(own->front());
    }
  }
  return parts;
}

Parts rust_scalars(const Type& type, std::uint64_t offset) {
  if (type.size == 0) {
    return std::vector<Part>();
  }
  switch (type.kind) {
    case Type::Kind::Array:
      return std::nullopt;
    case Type::Kind::Union:
      return type.fields().size() == 1 ? rust_fields(type, offset) : std::nullopt;
    case Type::Kind::Struct:
      return rust_fields(type, offset);
    case Type::Kind::Variants:
      return rust_variants(type, offset);
    default:
      return type.size > word ? std::vector<Part>{{offset, word}, {offset + word, word}}
                              : std::vector<Part>{{offset, type.size, is_float(type)}};
  }
}

Parts rust_parts(const Type& type) {
  const Parts scalars = rust_scalars(type, 0);
  return !scalars && type.size <= word ? std::vector<Part>{{0, word}} : scalars;
}

/// False for `long double`, which keeps all that holds it out of the registers.
bool classify(const Type& type, std::uint64_t offset, std::vector<Part>& words) {
  if (type.kind == Type::Kind::Array) {
    const std::uint64_t step = std::max<std::uint64_t>(type.target->size, 1);
    for (std::uint64_t at = 0; at < type.size; at += step) {
      if (!classify(*type.target, offset + at, words)) {
        return false;
      }
    }
    return true;
  }
  if (!type.members.empty()) {
    return std::ranges::all_of(type.members, [&](const Member& member) {
      return classify(*member.type, offset + member.offset, words);
    });
  }
  for (Part& part : words) {
    const bool overlaps = offset < part.offset + word && part.offset < offset + type.size;
    part.is_float &= !overlaps || is_float(type) || type.name.starts_with("complex");
  }
  return !is_float(type) || type.size <= word;
}

Parts system_v_parts(const Type& type) {
  std::vector<Part> words;
  for (std::uint64_t offset = 0; offset < type.size && type.size <= 2 * word; offset += word) {
    words.push_back({offset, word, true});
  }
  return type.size <= 2 * word && classify(type, 0, words) ? Parts(words) : std::nullopt;
}

Piece in_register(const Part& part, std::uint64_t number) {
  return {part.offset, part.offset + part.size, RegistersNow,
          static_cast<std::int64_t>(number * word), true};
}

class Allocator {
 public:
  bool has_room(const std::vector<Part>& parts) const {
    const auto floats = static_cast<std::size_t>(std::ranges::count(parts, true, &Part::is_float));
    return floats_ + floats <= Registers - Xmm0 && integers_ + parts.size() - floats <= Rax;
  }

  Piece take(const Part& part) {
    if (!has_room({part})) {
      return take_stack(part.offset, word, word);
    }
    return in_register(part, part.is_float ? Xmm0 + floats_++ : integers_++);
  }

  Piece take_stack(std::uint64_t offset, std::uint64_t size, std::uint64_t alignment) {
    const std::uint64_t start = (stack_ + alignment - 1) / alignment * alignment;
    stack_ = start + size;
    return {offset, offset + size, Stack, static_cast<std::int64_t>(start)};
  }

 private:
  std::size_t integers_ = 0;
  std::size_t floats_ = 0;
  std::uint64_t stack_ = 0;
};

}  // namespace

Passing passing_of(Convention convention, std::span<const Type* const> arguments,
                   const Type& result) {
  const auto parts_of = convention == Convention::Rust ? rust_parts : system_v_parts;
  const Part address{0, word};
  Passing passing;
  Allocator allocator;
  if (const Parts parts = parts_of(result)) {
    std::size_t floats = 0;
    std::size_t integers = 0;
    for (const Part& part : *parts) {
      passing.result.pieces.push_back(
          in_register(part, part.is_float ? Xmm0 + floats++
                                          : std::array<std::size_t, 2>{Rax, Rdx}.at(integers++)));
    }
  } else if (convention == Convention::Rust || result.size > 2 * word) {
    passing.result = {{allocator.take(address)}, true};
    passing.result.pieces[0].cell = RegistersAtEntry;
  }
  for (const Type* type : arguments) {
    Passed& passed = passing.arguments.emplace_back();
    const Parts parts = parts_of(*type);
    if (convention == Convention::SystemV && (!parts || !allocator.has_room(*parts))) {
      const bool is_wide = type->kind == Type::Kind::Scalar && type->size > word;
      passed.pieces.push_back(allocator.take_stack(0, type->size, is_wide ? 2 * word : word));
      continue;
    }
    passed.is_indirect = !parts;
    for (const Part& part : parts.value_or(std::vector{address})) {
      passed.pieces.push_back(allocator.take(part));
    }
  }
  return passing;
}

}  // namespace assay::port
