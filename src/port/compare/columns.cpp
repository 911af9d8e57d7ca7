#include "port/compare/columns.h"

#include <re2/re2.h>

#include <bit>
#include <cmath>

#include "base/text.h"

namespace assay::port {

using trace::Leaf;

std::vector<Column> columns_of(std::span<const Leaf> leaves) {
  std::vector<Column> columns;
  for (const Leaf& leaf : leaves) {
    if (leaf.is_sequence()) {
      // A guessed length is some other column's value.
      if (!leaf.is_guessed) {
        columns.push_back({&leaf, Column::Kind::Integer, leaf.index + trace::format::Length});
      }
      columns.push_back({&leaf, Column::Kind::Edges, leaf.index + trace::format::Edges});
      columns.push_back({&leaf, Column::Kind::Whole, leaf.index + trace::format::Whole});
    } else {
      const bool is_class = leaf.kind == Leaf::Kind::Choice || leaf.kind == Leaf::Kind::Presence;
      columns.push_back({&leaf,
                         is_class                         ? Column::Kind::Class
                         : leaf.kind == Leaf::Kind::Float ? Column::Kind::Real
                                                          : Column::Kind::Integer,
                         leaf.index});
    }
  }
  return columns;
}

Value canonical(const Column& column, Value value) {
  if (value == absent) {
    return value;
  }
  if (column.kind == Column::Kind::Real) {
    const double real = trace::as_real(value, column.leaf->size);
    return real == 0 ? 0 : std::bit_cast<std::uint32_t>(static_cast<float>(real));
  }
  if (column.size() == 1) {
    return value & 0xFF;
  }
  return static_cast<std::int64_t>(value) == static_cast<std::int32_t>(value)
             ? static_cast<std::uint32_t>(value)
             : value;
}

bool is_telling(const Column& column, Value value) {
  const Value plain = canonical(column, value);
  return value != absent && column.kind != Column::Kind::Class && plain > 8 && plain != UINT32_MAX;
}

bool reals_agree(const Column& left, Value one, const Column& right, Value other) {
  const double first = trace::as_real(one, left.leaf->size);
  const double second = trace::as_real(other, right.leaf->size);
  const double tolerance =
      std::min(left.leaf->size, right.leaf->size) == sizeof(float) ? 1e-6 : 1e-13;
  return first == second || (std::isnan(first) && std::isnan(second)) ||
         std::abs(first - second) <= tolerance * std::min(std::abs(first), std::abs(second));
}

std::vector<std::string> words_of(std::string_view name) {
  static const RE2 word("([A-Z]?[a-z][a-z0-9]*|[A-Z0-9]+)");
  static const RE2 acronym("([A-Z0-9])([A-Z][a-z])");
  std::string spaced(name);
  RE2::GlobalReplace(&spaced, acronym, R"(\1 \2)");
  std::vector<std::string> words;
  re2::StringPiece rest(spaced);
  for (std::string found; RE2::FindAndConsume(&rest, word, &found);) {
    words.push_back(lower_case(found));
  }
  return words;
}

}  // namespace assay::port
