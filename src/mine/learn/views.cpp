#include "mine/learn/views.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "lang/p/syntax/walk.h"

namespace assay::mine {
namespace {

using p::Node;
using Kind = p::Type::Kind;
using Reads = Column::Reads;

constexpr std::size_t deepest_field = 3;
constexpr std::size_t most_columns = 12;
constexpr std::size_t most_spreads = 2;
constexpr std::size_t most_choices = 8;

std::vector<std::pair<std::int64_t, std::string>> choices_of(const p::Type& type,
                                                             const p::Syntax& syntax) {
  if (type.is(Kind::Bool)) {
    return {{0, "false"}, {1, "true"}};
  }
  std::vector<std::pair<std::int64_t, std::string>> choices;
  for (const Node& one : syntax.enums) {
    for (const Node& element :
         type.is(Kind::Enum) && one.name.text() == type.name && one[0].items.size() <= most_choices
             ? std::span(one[0].items)
             : std::span<const Node>()) {
      choices.emplace_back(
          element[0] ? parse_integer(element[0].span.text()).value_or(0) : std::ssize(choices),
          element.name.text());
    }
  }
  return choices;
}

class Flattener {
 public:
  Flattener(const p::Syntax& syntax, View plain, const p::Type& payload)
      : syntax_(syntax), plain_(std::move(plain)) {
    visit(payload, {.pattern = "{0}", .name = "payload"});
  }

  void add_to(std::vector<View>& views) {
    plain_.columns.resize(std::min(plain_.columns.size(), most_columns));
    views.push_back(plain_);
    for (View& spread : std::span(spreads_).first(std::min(spreads_.size(), most_spreads))) {
      spread.columns.insert(spread.columns.end(), plain_.columns.begin(), plain_.columns.end());
      views.push_back(std::move(spread));
    }
  }

 private:
  bool add_column(const p::Type& type, Column column, std::vector<Column>& columns) const {
    const bool is_machine = type.is(Kind::Machine) || type.is(Kind::Interface);
    if (!is_machine && !type.is(Kind::Int) && !type.is(Kind::Bool) && !type.is(Kind::Enum) &&
        !type.is(Kind::String)) {
      return false;
    }
    column.tag = tag_of(&type);
    column.sort = is_machine ? "machine" : describe(&type);
    column.needs_cast = type.is(Kind::Interface);
    column.choices = choices_of(type, syntax_);
    columns.push_back(std::move(column));
    return true;
  }

  void visit(const p::Type& type, const Column& at) {
    if (type.is_collection()) {
      add_collection(type, at);
      return;
    }
    add_column(type, at, plain_.columns);
    for (std::uint32_t field = 0; field < type.items.size() && at.steps.size() < deepest_field;
         ++field) {
      Column inner = at;
      inner.steps.push_back(field);
      inner.name = type.fields.empty() ? std::to_string(field) : std::string(type.fields[field]);
      (inner.pattern += '.') += inner.name;
      visit(*type.items[field], inner);
    }
  }

  void add_collection(const p::Type& type, const Column& at) {
    add_column(*p::primitive(Kind::Int),
               {Reads::Size, at.steps, {}, fmt::format("sizeof({})", at.pattern), at.name + "Size"},
               plain_.columns);
    View spread{
        .event = plain_.event,
        .name = plain_.name,
        .payload_type = plain_.payload_type,
        .spread_steps = at.steps,
        .spread_pattern = type.is(Kind::Map) ? fmt::format("keys({})", at.pattern) : at.pattern,
        .item_type = describe(type.items[0])};
    if (add_column(*type.items[0], {Reads::Item, {}, {}, "{1}", "item"}, spread.columns)) {
      if (type.is(Kind::Map)) {
        add_column(*type.items[1], {Reads::ValueOfItem, {}, {}, at.pattern + "[{1}]", "value"},
                   spread.columns);
      }
      spreads_.push_back(std::move(spread));
    }
  }

  const p::Syntax& syntax_;
  View plain_;
  std::vector<View> spreads_;
};

/// Notes which events each machine has to do with, and the numbers that it compares with.
class Scan {
 public:
  explicit Scan(const p::Program& program) : size_(program.events.size()), announced_(size_) {
    for (std::size_t at = 0; at < size_; ++at) {
      events_[program.events[at].name] = at;
    }
    for (const p::MachineSyntax& machine : program.syntax.machines) {
      if (!machine.is_monitor) {
        add(machine, program.syntax);
      }
    }
  }

  std::vector<std::vector<std::uint8_t>> distances() const {
    std::vector<p::EventSet> near(size_, p::EventSet(size_));
    for (std::size_t event = 0; event < size_; ++event) {
      for (const p::EventSet& group : groups_) {
        near[event] |= group[event] ? group : near[event];
      }
    }
    std::vector<std::vector<std::uint8_t>> table(size_);
    for (std::size_t from = 0; from < size_; ++from) {
      for (std::size_t to = 0; to < size_; ++to) {
        // What is announced is there for monitors, and may bear on anything.
        table[from].push_back(near[from][to] || announced_[to]  ? 1
                              : near[from].intersects(near[to]) ? 2
                                                                : 3);
      }
    }
    return table;
  }

  std::set<std::int64_t> constants{0, 1};

 private:
  void note(const Node& name, p::EventSet& into) const {
    if (const auto event = events_.find(name.span.text()); event != events_.end()) {
      into.set(event->second);
    }
  }

  void add(const p::MachineSyntax& machine, const p::Syntax& syntax) {
    p::EventSet& group = groups_.emplace_back(size_);
    const auto visit = [&](const Node& node) {
      if (node.kind == Node::Kind::Name) {
        note(node, group);
      } else if (node.kind == Node::Kind::Announce) {
        note(node[0], announced_);
      } else if (node.kind == Node::Kind::Binary && contains("<=>=", node.name.text())) {
        for (const Node& side : node.items) {
          constants.insert(parse_integer(side.span.text()).value_or(0));
        }
      }
    };
    for (const p::StateSyntax& state : machine.states) {
      for (const p::ClauseSyntax& clause : state.clauses) {
        walk(clause.events, visit);
      }
    }
    for (const Node* body : bodies_of(machine, syntax)) {
      walk(*body, visit);
    }
  }

  std::size_t size_;
  std::map<std::string_view, std::size_t> events_;
  std::vector<p::EventSet> groups_;
  p::EventSet announced_;
};

}  // namespace

Survey survey(const p::Program& program) {
  const Scan scan(program);
  Survey result{{}, scan.distances(), {scan.constants.begin(), scan.constants.end()}};
  std::uint32_t event = p::halt_event;
  for (const Node& written : program.syntax.events) {
    ++event;
    Flattener(program.syntax,
              {event, std::string(written.name.text()), std::string(written[0].span.text())},
              *program.events[event].payload)
        .add_to(result.views);
  }
  return result;
}

}  // namespace assay::mine
