// A formula, as a P monitor. A handler checks first and records afterwards, so that a row is never
// earlier than itself.
#include <algorithm>
#include <set>

#include "mine/learn/formula.h"

namespace assay::mine {
namespace {

using Shape = Formula::Shape;
using Lines = std::vector<std::string>;

void append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

Lines block(const std::string& head, const Lines& body) {
  Lines lines{head + " {"};
  std::ranges::transform(body, std::back_inserter(lines),
                         [](const auto& line) { return "  " + line; });
  lines.emplace_back("}");
  return lines;
}

/// Just the body, if there is no condition.
Lines only_if(const std::string& condition, const Lines& body) {
  return condition.empty() ? body : block(fmt::format("if ({})", condition), body);
}

std::string tuple_of(const Lines& items) {
  return fmt::format(fmt::runtime(items.size() == 1 ? "{}" : "({})"), fmt::join(items, ", "));
}

std::string value_of(const Column& column) {
  const std::string text = text_of(column, "e", "item");
  return column.needs_cast ? fmt::format("({} as machine)", text) : text;
}

/// The variables that hold what a monitor knows of one join, by key if it has keys.
class Memory {
 public:
  Memory(const Join& join, const View& own, const View& trigger, std::string suffix)
      : suffix_(std::move(suffix)) {
    Lines sorts;
    Lines at_row;
    Lines at_trigger;
    for (const Key& key : join.keys) {
      sorts.push_back(own.columns[key.own].sort);
      at_row.push_back(value_of(own.columns[key.own]));
      at_trigger.push_back(value_of(trigger.columns[key.trigger]));
    }
    if (!sorts.empty()) {
      key_type_ = tuple_of(sorts);
      keys_ = {tuple_of(at_row), tuple_of(at_trigger)};
    }
  }

  enum Side : std::uint8_t { AtRow, AtTrigger };

  std::string declare(std::string_view name, std::string_view type) const {
    return fmt::format(
        "var {}{}: {};", name, suffix_,
        key_type_.empty() ? std::string(type) : fmt::format("map[{}, {}]", key_type_, type));
  }
  std::string slot(std::string_view name, Side side) const {
    return fmt::format(fmt::runtime(key_type_.empty() ? "{0}{1}" : "{0}{1}[{2}]"), name, suffix_,
                       keys_.at(side));
  }
  /// Gives the slot its default value, if it has none.
  Lines open(std::string_view name, std::string_view type, Side side) const {
    return key_type_.empty() ? Lines()
                             : only_if(lacks(name, side),
                                       {fmt::format("{} = default({});", slot(name, side), type)});
  }

  // A flag is a set of keys, or a bool.
  std::string declare_flag(std::string_view name) const {
    return fmt::format("var {}{}: {};", name, suffix_,
                       key_type_.empty() ? "bool" : fmt::format("set[{}]", key_type_));
  }
  std::string has(std::string_view name, Side side) const {
    return fmt::format(fmt::runtime(key_type_.empty() ? "{0}{1}" : "{2} in {0}{1}"), name, suffix_,
                       keys_.at(side));
  }
  std::string lacks(std::string_view name, Side side) const {
    return fmt::format("!({})", has(name, side));
  }
  std::string has_any(std::string_view name) const {
    return fmt::format(fmt::runtime(key_type_.empty() ? "{}{}" : "sizeof({}{}) > 0"), name,
                       suffix_);
  }
  std::string set(std::string_view name, Side side, bool is_on) const {
    return key_type_.empty()
               ? fmt::format("{}{} = {};", name, suffix_, is_on)
               : fmt::format("{}{} {}= ({});", name, suffix_, is_on ? '+' : '-', keys_.at(side));
  }

 private:
  std::string suffix_;
  std::string key_type_;
  std::array<std::string, 2> keys_;
};

class Writer {
 public:
  Writer(const Formula& formula, std::span<const View> views, const Candidate& stated)
      : formula_(formula), views_(views), stated_(stated), records_(formula.joins.size()) {
    for (const Join& join : formula.joins) {
      memories_.emplace_back(join, views[join.rows.view], views[formula.trigger.view],
                             formula.joins.size() == 1 ? "" : std::to_string(memories_.size() + 1));
    }
    if (formula.shape == Shape::Compare) {
      plan_comparison();
    } else {
      plan_order();
    }
  }

  std::string text() const {
    Lines events;
    Lines clauses;
    Lines functions;
    for (std::size_t join = 0; join <= formula_.joins.size(); ++join) {
      const View& view = views_[formula_.rows_of(join).view];
      if (std::ranges::count(events, view.name) > 0) {
        continue;
      }
      events.push_back(view.name);
      const std::string parameter = view.payload_type.empty() ? "" : "e: " + view.payload_type;
      if (formula_.is_liveness()) {
        clauses.push_back(fmt::format("on {0} do On_{0};", view.name));
        append(functions,
               block(fmt::format("fun On_{}({})", view.name, parameter), handler_of(view.event)));
      } else {
        append(clauses,
               block(fmt::format(fmt::runtime(parameter.empty() ? "on {0} do" : "on {0} do ({1})"),
                                 view.name, parameter),
                     handler_of(view.event)));
      }
    }
    Lines body = variables_;
    append(body, block(formula_.is_liveness() ? "start cold state Settled" : "start state Watching",
                       clauses));
    append(body, formula_.is_liveness() ? block("hot state Owing", clauses) : Lines());
    append(body, functions);
    return fmt::format(
        "{}",
        fmt::join(
            block(fmt::format("spec {} observes {}", stated_.spec, fmt::join(events, ", ")), body),
            "\n"));
  }

 private:
  std::string assertion(const std::string& condition) const {
    return fmt::format("assert {}, \"{}\";", condition, stated_.words);
  }

  void remember_seen(std::size_t at) {
    variables_.push_back(memories_[at].declare_flag("seen"));
    records_[at].push_back(memories_[at].set("seen", Memory::AtRow, true));
  }

  void plan_order() {
    const Memory& memory = memories_[0];
    if (formula_.shape != Shape::Followed) {
      remember_seen(0);
    }
    if (!formula_.is_liveness()) {
      check_ = {assertion(formula_.shape == Shape::Preceded
                              ? memory.has("seen", Memory::AtTrigger)
                              : memory.lacks("seen", Memory::AtTrigger))};
      return;
    }
    variables_.push_back(memory.declare_flag("owed"));
    records_[0].push_back(memory.set("owed", Memory::AtRow, false));
    check_ =
        only_if(formula_.shape == Shape::Followed ? "" : memory.lacks("seen", Memory::AtTrigger),
                {memory.set("owed", Memory::AtTrigger, true)});
  }

  /// Arranges for the term to be kept, and gives its text at the trigger.
  std::string keep(Term term) {
    const View& view = views_[formula_.rows_of(term.join).view];
    if (term.join == 0) {
      return value_of(view.columns[term.column]);
    }
    const Memory& memory = memories_[term.join - 1];
    const int distinct = formula_.joins[term.join - 1].distinct;
    const int at = term.is_count() ? distinct : term.column;
    const std::string name = !term.is_count()
                                 ? fmt::format("latest_{}{}", view.columns[at].name, at)
                             : distinct == no_column ? "count"
                                                     : "voters";
    const std::string type = at == no_column   ? "int"
                             : term.is_count() ? fmt::format("set[{}]", view.columns[at].sort)
                                               : view.columns[at].sort;
    if (kept_.insert(term).second) {
      Lines& record = records_[term.join - 1];
      const std::string slot = memory.slot(name, Memory::AtRow);
      variables_.push_back(memory.declare(name, type));
      if (term.is_count()) {
        append(record, memory.open(name, type, Memory::AtRow));
        append(check_, memory.open(name, type, Memory::AtTrigger));
      }
      record.push_back(at == no_column
                           ? fmt::format("{0} = {0} + 1;", slot)
                           : fmt::format(fmt::runtime(term.is_count() ? "{} += ({});" : "{} = {};"),
                                         slot, value_of(view.columns[at])));
    }
    const std::string slot = memory.slot(name, Memory::AtTrigger);
    return term.is_count() && distinct != no_column ? fmt::format("sizeof({})", slot) : slot;
  }

  void plan_comparison() {
    Lines present;
    for (std::size_t at = 0; at < memories_.size(); ++at) {
      if (formula_.reads(at + 1)) {
        remember_seen(at);
        present.push_back(memories_[at].has("seen", Memory::AtTrigger));
      }
    }
    const std::string condition =
        comparison_of(formula_, views_, [&](Term term) { return keep(term); });
    append(check_, only_if(fmt::format("{}", fmt::join(present, " && ")), {assertion(condition)}));
  }

  Lines handler_of(std::uint32_t event) const {
    Lines lines;
    std::string item_type;
    for (std::size_t join = 0; join <= formula_.joins.size(); ++join) {
      const Rows& rows = formula_.rows_of(join);
      const View& view = views_[rows.view];
      if (view.event == event) {
        const Lines body =
            only_if(guard_of(rows, views_, "e", "item"), join == 0 ? check_ : records_[join - 1]);
        append(lines, view.is_spread()
                          ? block(fmt::format("foreach (item in {})",
                                              fmt::format(fmt::runtime(view.spread_pattern), "e")),
                                  body)
                          : body);
        item_type = view.is_spread() ? view.item_type : item_type;
      }
    }
    lines.insert(lines.begin(), item_type.empty() ? 0 : 1, fmt::format("var item: {};", item_type));
    if (formula_.is_liveness()) {
      append(lines, only_if(memories_[0].has_any("owed"), {"goto Owing;"}));
      lines.emplace_back("goto Settled;");
    }
    return lines;
  }

  const Formula& formula_;
  std::span<const View> views_;
  const Candidate& stated_;
  /// One for each join.
  std::vector<Memory> memories_;
  std::vector<Lines> records_;
  Lines variables_;
  Lines check_;
  std::set<Term> kept_;
};

}  // namespace

std::string monitor_of(const Formula& formula, std::span<const View> views,
                       const Candidate& stated) {
  return Writer(formula, views, stated).text();
}

}  // namespace assay::mine
