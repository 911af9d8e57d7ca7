// Events as tables: a row for each time that one is sent, and a column for each part of its
// payload.
#pragma once

#include <string>
#include <vector>

#include "lang/p/program.h"

namespace assay::mine {

struct Column {
  enum class Reads : std::uint8_t { Field, Size, Item, ValueOfItem };

  Reads reads = Reads::Field;
  /// Through the payload's tuples.
  std::vector<std::uint32_t> steps;
  p::Tag tag = p::Tag::Int;
  /// In P, with `{0}` for the payload and `{1}` for the item.
  std::string pattern;
  /// The innermost field's.
  std::string name;
  /// The P type that can hold it. Columns of one sort can be compared.
  std::string sort;
  /// It is of a machine's own type, which compares only with itself.
  bool needs_cast = false;
  /// Of a bool or an enum.
  std::vector<std::pair<std::int64_t, std::string>> choices;

  bool is_number() const { return sort == "int"; }
  bool is_of_item() const { return reads >= Reads::Item; }
};

struct View {
  std::uint32_t event = 0;
  std::string name;
  /// Empty if there is no payload.
  std::string payload_type;
  std::vector<Column> columns;

  // A spread view has a row for each item of one collection in the payload.
  std::vector<std::uint32_t> spread_steps;
  std::string spread_pattern;
  std::string item_type;

  bool is_spread() const { return !item_type.empty(); }
};

/// What the model's source says, before any run.
struct Survey {
  std::vector<View> views;
  /// Between events: 1 if one machine handles or sends both, 2 through a third event, else 3.
  std::vector<std::vector<std::uint8_t>> distances;
  /// The numbers that the system compares with, in order.
  std::vector<std::int64_t> constants;
};

Survey survey(const p::Program& program);

}  // namespace assay::mine
