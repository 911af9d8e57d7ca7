#include "lang/p/vacuity.h"

#include <algorithm>

#include "base/text.h"
#include "lang/p/syntax/walk.h"

namespace assay::p {
namespace {

using Kind = Node::Kind;

bool is_operator(const Node& node, std::string_view mark) {
  return (node.kind == Kind::Binary || node.kind == Kind::Unary) && node.name.text() == mark;
}

std::string quoted(Span span) {
  constexpr std::size_t longest = 120;
  return shorten(fmt::format("{}", fmt::join(split(span.text()), " ")), longest);
}

bool is_trivial(const Node& condition) {
  return condition.span.text() == "true" ||
         ((is_operator(condition, "==") || is_operator(condition, "<=") ||
           is_operator(condition, ">=")) &&
          condition[0].span.text() == condition[1].span.text()) ||
         (is_operator(condition, "||") && std::ranges::any_of(condition.items, is_trivial));
}

/// `x == 1 || x == 2` lists what is allowed, and has no antecedent.
bool is_list_of(const Node& node, std::string_view subject) {
  return is_operator(node, "||") ? is_list_of(node[0], subject) && is_list_of(node[1], subject)
                                 : is_operator(node, "==") && node[0].span.text() == subject;
}

class WitnessSearch {
 public:
  WitnessSearch(const MachineType& monitor, const Program& program)
      : monitor_(monitor),
        syntax_(*std::ranges::find(program.syntax.machines, monitor.name, &MachineSyntax::name)) {
    for (const Node* body : bodies_of(syntax_, program.syntax)) {
      visit((*body)[2], nullptr, *body);
    }
    for (const State& state : monitor.states) {
      if (state.is_hot) {
        found_.push_back({Witness::Kind::State,
                          {state.name},
                          fmt::format("its hot state {} is never entered", state.name),
                          state.name});
      }
    }
    if (found_.empty() && refuses_some_event()) {
      add_any_handler(monitor.name);
    }
    std::ranges::stable_sort(found_, {}, [](const Witness& one) { return one.span.begin; });
  }

  std::vector<Witness> take() && { return std::move(found_); }

 private:
  void visit(const Node& node, const Node* guard, const Node& body) {
    if (node.kind == Kind::Assert && node[0].span.text() == "false") {
      add_prohibition(node, guard, body);
    } else if (guard != nullptr && leads_to_failure(node)) {
      add_guard(*guard);
    } else if (node.kind == Kind::Assert && !is_trivial(node[0])) {
      found_.push_back({Witness::Kind::Statement,
                        {node.span},
                        fmt::format("`assert {}` is never reached", quoted(node[0].span)),
                        node.span});
      add_antecedents(node[0]);
    }
    for (const Node& item : node.items) {
      // The innermost test of `if (a) { if (b) assert false; }` is the claim.
      visit(item, node.kind == Kind::If || node.kind == Kind::Foreach ? &node : guard, body);
    }
  }

  void add_antecedents(const Node& condition) {
    if (is_operator(condition, "&&")) {
      add_antecedents(condition[0]);
      add_antecedents(condition[1]);
    } else if (is_operator(condition, "||") &&
               !(is_operator(condition[1], "==") &&
                 is_list_of(condition[0], condition[1][0].span.text()))) {
      found_.push_back({Witness::Kind::Consequent,
                        {condition[1].span},
                        fmt::format("`{}` is always true, so `{}` is never checked",
                                    quoted(condition[0].span), quoted(condition[1].span)),
                        condition[0].span});
      add_antecedents(condition[1]);
    } else if (is_operator(condition, "!") && is_operator(condition[0], "&&")) {
      add_conjunct(condition[0]);
    }
  }

  void add_conjunct(const Node& both) {
    found_.push_back({Witness::Kind::Conjunct,
                      {both[1].span},
                      fmt::format("`{}` is never true, so `{}` is never checked",
                                  quoted(both[0].span), quoted(both[1].span)),
                      both[0].span});
  }

  /// A `goto` or a call whose first act is `assert false`.
  bool leads_to_failure(const Node& node) const {
    const auto fails_at_once = [](const Node& body) {
      return body.kind == Kind::Body && !body[2].items.empty() && body[2][0].kind == Kind::Assert &&
             body[2][0][0].span.text() == "false";
    };
    const auto is_doomed_state = [&](const StateSyntax& state) {
      return state.name.text() == node.name.text() &&
             std::ranges::any_of(state.clauses, [&](const ClauseSyntax& clause) {
               return clause.kind == ClauseSyntax::Kind::Entry && fails_at_once(clause.code);
             });
    };
    const auto is_doomed_function = [&](const FunctionSyntax& function) {
      return function.name.text() == node.name.text() && fails_at_once(function.body);
    };
    return (node.kind == Kind::Goto && std::ranges::any_of(syntax_.states, is_doomed_state)) ||
           (node.kind == Kind::Call && std::ranges::any_of(syntax_.functions, is_doomed_function));
  }

  void add_guard(const Node& guard) {
    found_.push_back({Witness::Kind::Statement,
                      {guard.span},
                      fmt::format("`{}` is never tested", quoted(guard[0].span)),
                      guard.span});
    if (is_operator(guard[0], "&&") && guard.items.size() == 2) {
      add_conjunct(guard[0]);
    }
  }

  /// `assert false` says that something never happens, so it is the chance that must be reached.
  void add_prohibition(const Node& assertion, const Node* guard, const Node& body) {
    if (guard != nullptr) {
      add_guard(*guard);
      return;
    }
    for (const StateSyntax& state : syntax_.states) {
      for (const ClauseSyntax& clause : state.clauses) {
        if (&clause.code == &body && clause.events) {
          found_.push_back({Witness::Kind::State,
                            {state.name},
                            fmt::format("its state {} is never entered", state.name),
                            assertion.span});
          return;
        }
      }
    }
    add_any_handler(assertion.span);
  }

  bool refuses_some_event() const {
    return std::ranges::any_of(monitor_.states, [&](const State& state) {
      for (std::size_t event = 0; event < monitor_.observes.size(); ++event) {
        if (monitor_.observes[event] && state.by_event[event] == 0) {
          return true;
        }
      }
      return false;
    });
  }

  void add_any_handler(Span where) {
    Witness witness{Witness::Kind::Handler, {}, "none of its handlers ever runs", where};
    for (const State& state : monitor_.states) {
      for (const Reaction& reaction : std::span(state.reactions).subspan(1)) {
        witness.sites.push_back(reaction.span);
      }
    }
    found_.push_back(std::move(witness));
  }

  const MachineType& monitor_;
  const MachineSyntax& syntax_;
  std::vector<Witness> found_;
};

}  // namespace

std::vector<Witness> witnesses_of(const MachineType& monitor, const Program& program) {
  return WitnessSearch(monitor, program).take();
}

const Witness* first_unreached(std::span<const Witness> witnesses, const Ride& ride) {
  const auto found = std::ranges::find_if(witnesses, [&](const Witness& witness) {
    return std::ranges::none_of(witness.sites, [&](Span site) { return ride.has_reached(site); });
  });
  return found == witnesses.end() ? nullptr : &*found;
}

}  // namespace assay::p
