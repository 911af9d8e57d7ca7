// The values of a call that can be set against those of a call in another language.
#pragma once

#include "trace/catalogue.h"

namespace assay::port {

using trace::absent;
using trace::Value;

struct Column {
  enum class Kind : std::uint8_t { Integer, Real, Edges, Whole, Class };

  const trace::Leaf* leaf = nullptr;
  Kind kind = Kind::Integer;
  /// In an event's values.
  std::uint32_t index = 0;

  /// Of the number; a sequence's length has 8.
  unsigned size() const { return leaf->is_sequence() ? 8 : leaf->size; }
  bool is_result() const { return leaf->root == trace::Leaf::Root::Result; }
  Value in(std::span<const Value> values) const {
    return index < values.size() ? values[index] : absent;
  }
};

std::vector<Column> columns_of(std::span<const trace::Leaf> leaves);

/// The same for values that agree, nearly always.
Value canonical(const Column& column, Value value);
/// Unlikely to be met by chance, as 0, 1 and the empty string are.
bool is_telling(const Column& column, Value value);

bool reals_agree(const Column& left, Value one, const Column& right, Value other);

/// A port may change a number's width or sign, so the same bits in the narrower one will do.
inline bool agree(const Column& left, Value one, const Column& right, Value other) {
  if (left.kind == Column::Kind::Real) {
    return reals_agree(left, one, right, other);
  }
  if (one == other) {
    return true;
  }
  const unsigned unused = 64 - 8 * std::min(left.size(), right.size());
  const auto fits = [&](Value value) {
    return value << unused >> unused == value ||
           static_cast<Value>(static_cast<std::int64_t>(value << unused) >> unused) == value;
  };
  return one << unused == other << unused && fits(one) && fits(other);
}

/// The words of a name, in lower case: `BZ2_hbMakeCodeLengths` has bz2, hb, make, code, lengths.
std::vector<std::string> words_of(std::string_view name);

}  // namespace assay::port
