#include "trace/catalogue.h"

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace assay::trace {

// NOLINTBEGIN(misc-use-internal-linkage): the library finds these by argument.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Leaf, path, kind, item, size, root, parameter, depth, is_guessed,
                                   is_behind_raw_pointer, index, slot, names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Function, name, owner, file, line, last_line, is_rust, inputs,
                                   outputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Catalogue, plan, slots, functions)
// NOLINTEND(misc-use-internal-linkage)

namespace {

constexpr std::uint32_t most_slots = 1U << 26;

bool is_consistent(std::span<const Leaf> leaves, std::uint32_t slots) {
  std::uint32_t index = 0;
  return std::ranges::all_of(leaves, [&](const Leaf& leaf) {
    return leaf.kind <= Leaf::Kind::Text && leaf.size >= 1 && leaf.size <= sizeof(Value) &&
           std::exchange(index, index + leaf.width()) == leaf.index && leaf.slot < slots &&
           leaf.slot + leaf.width() <= slots;
  });
}

/// The library would cast it to an integer, whether or not it fits.
bool has_float(const nlohmann::json& json) {
  for (std::vector left{&json}; !left.empty();) {
    const nlohmann::json& one = *left.back();
    left.pop_back();
    if (one.is_number_float()) {
      return true;
    }
    if (one.is_structured()) {
      std::ranges::for_each(one, [&](const nlohmann::json& inner) { left.push_back(&inner); });
    }
  }
  return false;
}

std::string escaped(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    if (byte == '\n' || byte == '\t' || byte == '"' || byte == '\\') {
      text += {'\\', byte == '\n' ? 'n' : byte == '\t' ? 't' : byte};
    } else if (byte >= ' ' && byte <= '~') {
      text += byte;
    } else {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return text;
}

std::string show_number(Leaf::Kind kind, std::uint8_t size, Value value) {
  const int unused = 64 - 8 * size;
  switch (kind) {
    case Leaf::Kind::Signed:
    case Leaf::Kind::Choice:
      return std::to_string(static_cast<std::int64_t>(value << unused) >> unused);
    case Leaf::Kind::Bool:
      return value == 0 ? "false" : "true";
    case Leaf::Kind::Character:
      return value <= 0xFF ? fmt::format("'{}'", escaped(std::string(1, static_cast<char>(value))))
                           : fmt::format("U+{:04X}", value);
    case Leaf::Kind::Float:
      return size == sizeof(float) ? fmt::format("{}", static_cast<float>(as_real(value, size)))
                                   : fmt::format("{}", as_real(value, size));
    case Leaf::Kind::Presence:
      return value == 0 ? "null" : "not null";
    default:
      return std::to_string(value);
  }
}

std::string show_sequence(const Leaf& leaf, std::span<const Value> parts) {
  const Value length = parts[format::Length];
  const std::span head = std::as_bytes(parts.subspan(format::Head, format::Edges - format::Head));
  const std::size_t shown = std::min<Value>(length, head.size() / leaf.size);
  const std::string rest =
      shown == length
          ? ""
          : fmt::format("... ({} long, #{:08x})", length,
                        parts[parts[format::Whole] == absent ? format::Edges : format::Whole]);
  if (leaf.size == 1) {
    return fmt::format("\"{}\"{}", escaped({reinterpret_cast<const char*>(head.data()), shown}),
                       rest);
  }
  std::vector<std::string> items;
  for (std::size_t index = 0; index < shown; ++index) {
    Value item = 0;
    std::memcpy(&item, &head[index * leaf.size], leaf.size);
    items.push_back(show_number(leaf.item, leaf.size, item));
  }
  return fmt::format("[{}]{}", fmt::join(items, ", "), rest);
}

}  // namespace

fs::path catalogue_file(const fs::path& folder, std::uint64_t plan) {
  return folder / fmt::format("functions-{:016x}.json", plan);
}

void write_catalogue(const Catalogue& catalogue, const fs::path& folder) {
  nlohmann::json json = catalogue;
  json["version"] = format::version;
  write_file(catalogue_file(folder, catalogue.plan),
             json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

Catalogue read_catalogue(const fs::path& folder, std::uint64_t plan) {
  const fs::path file = catalogue_file(folder, plan);
  Catalogue catalogue;
  try {
    const auto json = nlohmann::json::parse(read_file(file));
    if (has_float(json)) {
      throw Error("{} is damaged: it has a number that is not whole", file.string());
    }
    json.get_to(catalogue);
  } catch (const nlohmann::json::exception& fault) {
    throw Error("{} is damaged: {}", file.string(), fault.what());
  }
  const auto is_whole = [&](const Function& function) {
    return is_consistent(function.inputs, catalogue.slots) &&
           is_consistent(function.outputs, catalogue.slots);
  };
  if (catalogue.plan != plan || catalogue.slots > most_slots ||
      !std::ranges::all_of(catalogue.functions, is_whole)) {
    throw Error("{} is damaged: its values do not fit together", file.string());
  }
  return catalogue;
}

std::uint32_t count_values(std::span<const Leaf> leaves) {
  return leaves.empty() ? 0 : leaves.back().index + leaves.back().width();
}

double as_real(Value value, std::uint8_t size) {
  return size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(value))
                               : std::bit_cast<double>(value);
}

std::string show_value(const Leaf& leaf, std::span<const Value> values) {
  if (leaf.index >= values.size() || values[leaf.index] == absent) {
    return {};
  }
  if (leaf.is_sequence()) {
    return show_sequence(leaf, values.subspan(leaf.index, leaf.width()));
  }
  const auto named = leaf.names.find(values[leaf.index]);
  return named != leaf.names.end() ? named->second
                                   : show_number(leaf.kind, leaf.size, values[leaf.index]);
}

}  // namespace assay::trace
