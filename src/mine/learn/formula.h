// What can be learned. A formula speaks of each row of one view, its trigger, and of the rows of up
// to two other views that are joined to it on equal columns.
#pragma once

#include <compare>

#include "mine/candidate.h"
#include "mine/learn/views.h"

namespace assay::mine {

inline constexpr int no_column = -1;

/// The rows of a view in which a bool or an enum has one value; with no column, all its rows.
struct Rows {
  std::size_t view = 0;
  int column = no_column;
  std::int64_t value = 0;

  bool is_guarded() const { return column != no_column; }
  friend auto operator<=>(const Rows&, const Rows&) = default;
};

struct Key {
  int own = 0;
  int trigger = 0;
  friend auto operator<=>(const Key&, const Key&) = default;
};

struct Join {
  Rows rows;
  std::vector<Key> keys;
  /// Rows that agree in this column count once.
  int distinct = no_column;
  friend auto operator<=>(const Join&, const Join&) = default;
};

/// A column of the trigger or of a join's latest earlier row, or the count of its earlier rows.
struct Term {
  /// 0 for the trigger, and else from 1.
  std::size_t join = 0;
  int column = no_column;

  bool is_count() const { return column == no_column; }
  friend auto operator<=>(const Term&, const Term&) = default;
};

enum class Relation : std::uint8_t { Equal, Less, Greater, AtMost, AtLeast };

inline std::string_view mark_of(Relation relation) {
  constexpr std::array<std::string_view, 5> marks{"==", "<", ">", "<=", ">="};
  return marks.at(static_cast<std::size_t>(relation));
}

struct Formula {
  enum class Shape : std::uint8_t {
    /// `left relation (sum of right) + constant`, wherever the latest rows that it names exist.
    Compare,
    // Of the first join.
    Preceded,
    NeverPreceded,
    Followed,
    PrecededOrFollowed,
  };

  Shape shape = Shape::Compare;
  Rows trigger;
  std::vector<Join> joins;
  Term left;
  Relation relation = Relation::Equal;
  std::vector<Term> right;
  std::int64_t constant = 0;

  bool is_liveness() const { return shape >= Shape::Followed; }
  const Rows& rows_of(std::size_t join) const { return join == 0 ? trigger : joins[join - 1].rows; }
  /// Left and right; none for another shape.
  std::vector<Term> terms() const {
    std::vector<Term> all = right;
    all.insert(all.begin(), shape == Shape::Compare ? 1 : 0, left);
    return all;
  }
  /// Whether it names a column of that join's latest row.
  bool reads(std::size_t join) const {
    return std::ranges::any_of(terms(),
                               [&](Term one) { return one.join == join && !one.is_count(); });
  }
  friend auto operator<=>(const Formula&, const Formula&) = default;
};

// statement.cpp
/// With its name, words and formula.
Candidate statement_of(const Formula& formula, std::span<const View> views);
/// A column in P, for a payload and an item with these names.
std::string text_of(const Column& column, std::string_view payload, std::string_view item);
/// Its condition in P; empty if it has none.
std::string guard_of(const Rows& rows, std::span<const View> views, std::string_view payload,
                     std::string_view item);
std::string comparison_of(const Formula& formula, std::span<const View> views,
                          const std::function<std::string(Term)>& text_of_term);

// monitor.cpp
std::string monitor_of(const Formula& formula, std::span<const View> views,
                       const Candidate& stated);

}  // namespace assay::mine
