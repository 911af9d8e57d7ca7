#include "lang/move/natives/bcs.h"

namespace assay::move {
namespace {

using Kind = Type::Kind;

constexpr std::uint64_t serialisation_failure = 0x1C5;
constexpr std::size_t address_bytes = 32;

/// The compiler gives such a struct a `bool` field, which shows in its bytes.
bool has_dummy_field(const Struct& structure) {
  return !structure.is_enum && structure.variants[0].fields.empty();
}

[[noreturn]] void unsupported(const Type* type) {
  throw Failure(Status::Unsupported,
                fmt::format("it serialises `{}`, which assay cannot", describe(type)));
}

void append_length(std::uint64_t length, std::string& out) {
  for (; length >= 0x80; length >>= 7) {
    out += static_cast<char>((length & 0x7F) | 0x80);
  }
  out += static_cast<char>(length);
}

void append(Machine& machine, const Value& value, const Type* type, std::string& out) {
  switch (type->kind) {
    case Kind::Bool:
      out += static_cast<char>(value.bits);
      return;
    case Kind::Integer:
      out += to_bytes(value.number(), type->width);
      return;
    case Kind::Address:
      out += address_to_bytes(value.number());
      return;
    case Kind::Signer:
      if (value.variant != 0) {
        abort_with(serialisation_failure);
      }
      out += address_to_bytes(value[0].number());
      return;
    case Kind::Function:
      unsupported(type);
    default:
      break;
  }
  machine.meter().spend(1 + value.size);
  if (type->is(Kind::Vector)) {
    append_length(value.size, out);
  } else if (type->structure->is_enum || has_dummy_field(*type->structure)) {
    append_length(value.variant, out);
  }
  if (type->is(Kind::Vector) && type->element() == types::integer(Width::U8)) {
    out += machine.heap().text(value);
    return;
  }
  for (std::size_t at = 0; at < value.size; ++at) {
    append(machine, value[at],
           type->is(Kind::Vector)
               ? type->element()
               : field_type(machine, type, type->structure->variants[value.variant].fields[at]),
           out);
  }
}

class Reader {
 public:
  Reader(Machine& machine, std::string_view bytes)
      : machine_(machine), heap_(machine.heap()), rest_(bytes) {}

  bool is_done() const { return rest_.empty(); }

  /// Throws `Abandoned` at the first wrong byte.
  Value read(const Type* type) {
    machine_.meter().spend(1);
    switch (type->kind) {
      case Kind::Bool:
        return {at_most(1, static_cast<unsigned char>(take(1)[0]))};
      case Kind::Integer:
        return heap_.number(from_bytes(take(bits_of(type->width) / 8), type->width));
      case Kind::Address:
        return heap_.number(address_from_bytes(take(address_bytes)));
      case Kind::Struct:
        return read_struct(type);
      case Kind::Function:
        unsupported(type);
      case Kind::Vector: {
        const std::uint64_t size = length();
        const Value vector = heap_.list(at_most(rest_.size(), size));
        for (Value& item : vector.items()) {
          item = read(type->element());
        }
        return vector;
      }
      default:
        throw Abandoned();
    }
  }

 private:
  static std::uint64_t at_most(std::uint64_t limit, std::uint64_t number) {
    return number <= limit ? number : throw Abandoned();
  }

  std::string_view take(std::size_t count) {
    const std::string_view bytes = rest_.substr(0, at_most(rest_.size(), count));
    rest_.remove_prefix(count);
    return bytes;
  }

  std::uint64_t length() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      number |= std::uint64_t{byte & 0x7FU} << shift;
      // Only the shortest form is canonical.
      if (byte < 0x80 && (byte != 0 || shift == 0)) {
        return number;
      }
      if (byte == 0) {
        break;
      }
    }
    throw Abandoned();
  }

  Value read_struct(const Type* type) {
    const Struct& structure = *type->structure;
    if (structure.is_native) {
      unsupported(type);
    }
    const std::uint64_t variant =
        structure.is_enum ? at_most(structure.variants.size() - 1, length()) : 0;
    if (has_dummy_field(structure)) {
      read(&types::boolean);
    }
    const std::span<const Field> fields = structure.variants[variant].fields;
    const Value whole = heap_.list(fields.size(), static_cast<std::uint16_t>(variant));
    for (std::size_t at = 0; at < fields.size(); ++at) {
      whole[at] = read(field_type(machine_, type, fields[at]));
    }
    return whole;
  }

  Machine& machine_;
  Heap& heap_;
  std::string_view rest_;
};

}  // namespace

const Type* field_type(const Machine& machine, const Type* owner, const Field& field) {
  return machine.program().model().types().substitute(field.type, owner->arguments);
}

std::string serialise(Machine& machine, const Value& value, const Type* type) {
  std::string bytes;
  append(machine, value, type, bytes);
  return bytes;
}

std::optional<Value> deserialise(Machine& machine, std::string_view bytes, const Type* type) {
  try {
    Reader reader(machine, bytes);
    const Value value = reader.read(type);
    return reader.is_done() ? std::optional(value) : std::nullopt;
  } catch (const Abandoned&) {
    return std::nullopt;
  }
}

std::optional<std::uint64_t> constant_size(Machine& machine, const Type* type) {
  machine.meter().spend(1);
  switch (type->kind) {
    case Kind::Bool:
      return 1;
    case Kind::Integer:
      return bits_of(type->width) / 8;
    case Kind::Address:
      return address_bytes;
    default:
      break;
  }
  if (!type->is(Kind::Struct) || type->structure->is_enum || type->structure->is_native) {
    return std::nullopt;
  }
  std::uint64_t total = has_dummy_field(*type->structure) ? 1 : 0;
  for (const Field& field : type->structure->variants[0].fields) {
    const auto size = constant_size(machine, field_type(machine, type, field));
    if (!size) {
      return std::nullopt;
    }
    total += *size;
  }
  return total;
}

}  // namespace assay::move
