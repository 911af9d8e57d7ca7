#include "lang/p/mutation/edits.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "lang/p/syntax/walk.h"

namespace assay::p {
namespace {

using Kind = Node::Kind;
using TypeKind = Type::Kind;

/// Of other states, targets or elements, for one place.
constexpr std::size_t most_alternatives = 2;

constexpr auto operator_swaps =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"<", "<="},
                                                                  {"<", ">"},
                                                                  {"<=", "<"},
                                                                  {"<=", ">="},
                                                                  {">", ">="},
                                                                  {">", "<"},
                                                                  {">=", ">"},
                                                                  {">=", "<="},
                                                                  {"==", "!="},
                                                                  {"!=", "=="},
                                                                  {"&&", "||"},
                                                                  {"||", "&&"},
                                                                  {"+", "-"},
                                                                  {"-", "+"},
                                                                  {"*", "/"},
                                                                  {"/", "*"},
                                                                  {"%", "/"}});

/// The few that follow `own`, going round.
std::vector<std::string_view> others_after(std::string_view own,
                                           std::vector<std::string_view> all) {
  std::ranges::rotate(all, std::ranges::find(all, own));
  std::erase(all, own);
  all.resize(std::min(all.size(), most_alternatives));
  return all;
}

/// What the edits of every part need to know of the whole program.
struct Lore {
  explicit Lore(const Program& program) {
    for (const Node& one : program.syntax.enums) {
      std::vector<std::string_view> names;
      std::ranges::transform(one[0].items, std::back_inserter(names),
                             [](const Node& element) { return element.name.text(); });
      for (const std::string_view name : names) {
        other_elements[name] = others_after(name, names);
      }
    }
    for (const Event& event : program.events) {
      payloads[event.name] = event.payload;
      add_fields(event.payload);
    }
  }

  void add_fields(const Type* type) {
    for (std::size_t at = 0; type != nullptr && at < type->fields.size(); ++at) {
      fields[type->fields[at]].insert(type->items[at]->kind);
      add_fields(type->items[at]);
    }
  }

  std::map<std::string_view, std::vector<std::string_view>> other_elements;
  std::map<std::string_view, const Type*> payloads;
  /// The kinds that a payload's field of this name can have.
  std::map<std::string_view, std::set<TypeKind>> fields;
};

class Editor {
 public:
  Editor(const Lore& lore, const MachineSyntax* machine) : lore_(lore) {
    for (const StateSyntax& state :
         machine == nullptr ? std::span<const StateSyntax>() : std::span(machine->states)) {
      states_.push_back(state.name.text());
    }
    for (const Node& field :
         machine == nullptr ? std::span<const Node>() : std::span(machine->variables)) {
      if (field[0].span.text() == "machine") {
        targets_.push_back(field.name.text());
      }
    }
    if (machine != nullptr) {
      targets_.insert(targets_.begin(), "this");
    }
  }

  std::vector<Edit> of_state(const StateSyntax& state) {
    for (const ClauseSyntax& clause : state.clauses) {
      if (clause.target) {
        site_ = clause.events.items.size() == 1 ? clause.events[0].span : state.name;
        add_others(Mutation::TargetState, clause.target, states_);
      }
      visit(clause.code);
    }
    return std::exchange(edits_, {});
  }

  std::vector<Edit> of_function(const FunctionSyntax& function) {
    visit(function.body);
    return std::exchange(edits_, {});
  }

 private:
  void add(Mutation mutation, Span span, std::string_view replacement) {
    edits_.push_back({mutation, span, std::string(replacement), site_});
  }

  void add_others(Mutation mutation, Span span, const std::vector<std::string_view>& all) {
    for (const std::string_view other : others_after(span.text(), all)) {
      add(mutation, span, other);
    }
  }

  /// A statement, or something that holds statements.
  void visit(const Node& node) {
    site_ = node.span;
    switch (node.kind) {
      case Kind::Body:
        return visit(node[2]);
      case Kind::Case:
        return visit(node[1]);
      case Kind::Block:
      case Kind::Receive:
        std::ranges::for_each(node.items, [&](const Node& item) { visit(item); });
        return;
      case Kind::If:
        add(Mutation::Guard, node[0].span, "true");
        add(Mutation::Guard, node[0].span, "false");
        [[fallthrough]];
      case Kind::While:
      case Kind::Foreach:
        change_values(node[0]);
        std::ranges::for_each(std::span(node.items).subspan(1),
                              [&](const Node& one) { visit(one); });
        return;
      case Kind::Send:
        change_send(node);
        break;
      case Kind::Goto:
        add_others(Mutation::TargetState, node.name, states_);
        break;
      case Kind::Call:
        add(Mutation::DeleteCall, node.span, "");
        break;
      case Kind::Assign:
      case Kind::Insert:
      case Kind::Add:
      case Kind::Remove:
        add(Mutation::DeleteAssignment, node.span, "");
        break;
      case Kind::New:
      case Kind::Return:
      case Kind::Raise:
        break;
      default:
        // The rest are checks, or are only for monitors and logs.
        return;
    }
    change_values(node);
  }

  void change_send(const Node& send) {
    add(Mutation::DeleteSend, send.span, "");
    add_others(Mutation::RedirectSend, send[0].span, targets_);
    const auto payload = lore_.payloads.find(send[1].span.text());
    if (send.items.size() == 3 && payload != lore_.payloads.end() && payload->second != nullptr) {
      change_payload(send[2], payload->second->kind);
    }
  }

  void change_payload(const Node& value, TypeKind kind) {
    const bool is_simple = value.kind != Kind::Binary && value.kind != Kind::Cast;
    if (value.kind == Kind::Integer || value.kind == Kind::Boolean) {
      return;
    }
    if (kind == TypeKind::Int) {
      add(Mutation::Payload, value.span, fmt::format("{} + 1", value.span));
    } else if (kind == TypeKind::Bool) {
      add(Mutation::Payload, value.span,
          is_simple ? fmt::format("!{}", value.span) : fmt::format("!({})", value.span));
    } else if (kind == TypeKind::String) {
      add(Mutation::Payload, value.span, "\"\"");
    }
  }

  void change_values(const Node& root) {
    walk(root, [&](const Node& node) {
      const std::string_view name = node.name.text();
      if (node.kind == Kind::Binary) {
        for (const auto& [from, to] : operator_swaps) {
          if (from == name) {
            add(Mutation::Operator, node.name, to);
          }
        }
      } else if (node.kind == Kind::Integer) {
        const long long number = parse_integer(node.span.text()).value_or(0);
        add(Mutation::Literal, node.span, std::to_string(number + 1));
        add(Mutation::Literal, node.span, number == 0 ? "(-1)" : std::to_string(number - 1));
      } else if (node.kind == Kind::Boolean) {
        add(Mutation::Literal, node.span, node.span.text() == "true" ? "false" : "true");
      } else if (node.kind == Kind::Name && lore_.other_elements.contains(name)) {
        add_others(Mutation::Literal, node.span, lore_.other_elements.at(name));
      } else if (const auto kinds = lore_.fields.find(name); node.kind == Kind::Labelled &&
                                                             kinds != lore_.fields.end() &&
                                                             kinds->second.size() == 1) {
        change_payload(node[0], *kinds->second.begin());
      }
    });
  }

  const Lore& lore_;
  std::vector<std::string_view> states_;
  std::vector<std::string_view> targets_;
  Span site_;
  std::vector<Edit> edits_;
};

bool is_in_system(const Model& model, Span name) {
  const fs::path file = name.source->file();
  const fs::path inner = file.lexically_relative(model.folder());
  const auto is_included = [&](const fs::path& project) {
    return is_within(file, project.parent_path()) &&
           !is_within(model.folder(), project.parent_path());
  };
  return std::ranges::count(model.project().sources, file) > 0 &&
         std::ranges::none_of(model.project().included, is_included) &&
         std::ranges::none_of(inner, [](const fs::path& folder) {
           return lower_case(folder.native()) == "ptst" || lower_case(folder.native()) == "pspec";
         });
}

/// It only sets a test up.
bool is_driver(const MachineSyntax& machine, const Syntax& syntax) {
  return syntax.machines.size() > 1 &&
         std::ranges::any_of(
             syntax.tests,
             [&](const TestSyntax& test) { return test.main.text() == machine.name.text(); }) &&
         std::ranges::all_of(machine.states, [](const StateSyntax& state) {
           return std::ranges::none_of(state.clauses, [](const ClauseSyntax& clause) {
             return static_cast<bool>(clause.events);
           });
         });
}

Span span_of(const StateSyntax& state) {
  Span span = state.name;
  for (const ClauseSyntax& clause : state.clauses) {
    span.end = std::max({span.end, clause.target.end, clause.code.span.end});
  }
  return span;
}

}  // namespace

std::vector<Part> parts_to_mutate(const Model& model) {
  const Syntax& syntax = model.program().syntax;
  const Lore lore(model.program());
  std::vector<Part> parts;
  std::set<const Node*> used;
  for (const MachineSyntax& machine : syntax.machines) {
    if (machine.is_monitor || !is_in_system(model, machine.name) || is_driver(machine, syntax)) {
      continue;
    }
    std::ranges::copy(bodies_of(machine, syntax), std::inserter(used, used.end()));
    Editor editor(lore, &machine);
    for (const StateSyntax& state : machine.states) {
      parts.push_back({fmt::format("{}::{}", machine.name, state.name), span_of(state),
                       editor.of_state(state)});
    }
    for (const FunctionSyntax& function : machine.functions) {
      parts.push_back({fmt::format("{}::{}", machine.name, function.name), function.body.span,
                       editor.of_function(function)});
    }
  }
  for (const FunctionSyntax& function : syntax.functions) {
    if (used.contains(&function.body) && is_in_system(model, function.name)) {
      parts.push_back({fmt::format("global::{}", function.name), function.body.span,
                       Editor(lore, nullptr).of_function(function)});
    }
  }
  std::erase_if(parts, [](const Part& part) { return !part.span; });
  std::ranges::stable_sort(parts, {}, [](const Part& part) {
    return std::tie(part.span.source->file(), part.span.begin);
  });
  return parts;
}

}  // namespace assay::p
