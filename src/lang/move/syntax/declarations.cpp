#include "lang/move/syntax/declarations.h"

#include <algorithm>

namespace assay::move {
namespace {

template <typename Item, typename Name>
std::optional<std::uint32_t> position_of(std::span<Item> items, std::string_view wanted,
                                         Name name) {
  const auto found = std::ranges::find(items, wanted, name);
  return found == items.end() ? std::nullopt
                              : std::optional(static_cast<std::uint32_t>(found - items.begin()));
}

}  // namespace

const Attribute* find_attribute(std::span<const Attribute> attributes, std::string_view name) {
  const auto at =
      position_of(attributes, name, [](const Attribute& one) { return one.name.text(); });
  return at ? &attributes[*at] : nullptr;
}

std::optional<std::uint32_t> Variant::offset_of(std::string_view field) const {
  return position_of(fields, field, &Field::name);
}

std::optional<std::uint32_t> Struct::variant_named(std::string_view variant) const {
  return is_enum
             ? position_of(variants, variant, [](const Variant& one) { return one.name.text(); })
             : std::nullopt;
}

ConstantValue ConstantValue::of_bytes(std::string_view bytes) {
  ConstantValue value{.is_vector = true};
  value.items.reserve(bytes.size());
  for (const unsigned char byte : bytes) {
    value.items.push_back({Integer::of(byte)});
  }
  return value;
}

std::strong_ordering operator<=>(const ConstantValue& left, const ConstantValue& right) {
  return left.is_vector
             ? std::lexicographical_compare_three_way(left.items.begin(), left.items.end(),
                                                      right.items.begin(), right.items.end())
             : left.number <=> right.number;
}

}  // namespace assay::move
