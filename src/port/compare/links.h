// Learns, from calls that agree, which values of a pair correspond.
#pragma once

#include "port/compare/pairing.h"

namespace assay::port {

void learn_links(const Survey& survey, std::vector<Pair>& pairs);

/// Stands for the outputs of a C call that never returned: it exited, or jumped out.
inline constexpr Value never_returned = absent - 1;

enum class Agreement : std::uint8_t { Unknown, Same, Different };

/// The C value as a key of `link.mapping`.
inline Value class_of(const Link& link, Value value) {
  if (!link.maps_signs || value == never_returned || value == absent || value == 0) {
    return value;
  }
  const unsigned unused = 64 - 8 * link.c.size();
  const auto number = static_cast<std::int64_t>(value << unused) >> unused;
  return number == -1 || (number < 0 && link.c.leaf->kind == trace::Leaf::Kind::Signed) ? ~Value{0}
                                                                                        : 1;
}

inline Agreement compare(const Link& link, Value c, Value rust) {
  if (c == absent || rust == absent) {
    return Agreement::Unknown;
  }
  if (link.mapping.empty()) {
    return c == never_returned                 ? Agreement::Unknown
           : agree(link.c, c, link.rust, rust) ? Agreement::Same
                                               : Agreement::Different;
  }
  const auto expected = link.mapping.find(class_of(link, c));
  return expected == link.mapping.end() ? Agreement::Unknown
         : expected->second == rust     ? Agreement::Same
                                        : Agreement::Different;
}

inline bool keys_agree(const Pair& pair, std::span<const Value> c, std::span<const Value> rust) {
  return std::ranges::none_of(pair.inputs, [&](const Link& link) {
    return link.is_key && compare(link, link.c.in(c), link.rust.in(rust)) == Agreement::Different;
  });
}

/// The link's C value among a call's outputs.
inline Value output_of(const Link& link, std::span<const Value> values, bool has_returned) {
  return !has_returned ? never_returned : link.c.leaf == nullptr ? 0 : link.c.in(values);
}

}  // namespace assay::port
