#include "verify/smt/recursion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <set>

#include "base/text.h"

namespace assay::verify::smtlib {
namespace {

using smt::Sexpr;

/// Walking a term costs its size times its depth, so deeper ones are left in doubt.
constexpr std::size_t max_depth = 200;

struct Function {
  Sexpr name;
  Sexpr parameters;
  Sexpr sort;
  Sexpr body;
};

/// Empty if the command is malformed, which the solver will report.
std::vector<Function> functions_of(Sexpr definition) {
  const std::vector<Sexpr> items = definition.items();
  if (items.size() == 5) {
    return {{.name = items[1], .parameters = items[2], .sort = items[3], .body = items[4]}};
  }
  if (items.size() != 3) {
    return {};
  }
  const std::vector<Sexpr> headers = items[1].items();
  const std::vector<Sexpr> bodies = items[2].items();
  std::vector<Function> functions;
  for (std::size_t i = 0; i < std::min(headers.size(), bodies.size()); ++i) {
    const std::vector<Sexpr> header = headers[i].items();
    if (header.size() != 3) {
      return {};
    }
    functions.push_back(
        {.name = header[0], .parameters = header[1], .sort = header[2], .body = bodies[i]});
  }
  return functions;
}

enum class Step : std::uint8_t { None, Down, Up, Inward };

/// What a body calls and binds.
struct Body {
  std::vector<std::vector<Sexpr>> calls;
  /// Bound by `let` or a quantifier, so no longer a parameter's name.
  std::set<std::string_view> rebound;
  /// Bound to a part of the matched variable: pairs of that variable and the part.
  std::set<std::pair<std::string_view, std::string_view>> parts;
  bool too_deep = false;
};

void note_bindings(const std::vector<Sexpr>& term, Body& body) {
  const std::string_view head = term[0].symbol();
  if (head == "let" || head == "forall" || head == "exists" || head == "lambda") {
    for (const Sexpr binding : term[1].items()) {
      body.rebound.insert(binding.head());
    }
  } else if (head == "match") {
    for (const Sexpr branch : term[2].items()) {
      const std::vector<Sexpr> sides = branch.items();
      for (const Sexpr part : sides.empty() ? sides : sides[0].items()) {
        body.parts.emplace(term[1].symbol(), part.symbol());
      }
    }
  }
}

Body survey(Sexpr text, const std::set<std::string_view>& recursive) {
  Body body;
  std::vector<std::pair<Sexpr, std::size_t>> pending{{text, 0}};
  while (!pending.empty() && !body.too_deep) {
    const auto [term, depth] = pending.back();
    pending.pop_back();
    body.too_deep = depth > max_depth;
    const std::vector<Sexpr> items = term.items();
    const bool is_call = recursive.contains(term.head());
    if (is_call || recursive.contains(term.symbol())) {
      body.calls.push_back(items);
    }
    if (items.size() == 3) {
      note_bindings(items, body);
    }
    for (std::size_t i = is_call ? 1 : 0; i < items.size(); ++i) {
      pending.emplace_back(items[i], depth + 1);
    }
  }
  return body;
}

Step step_of(Sexpr argument, std::string_view parameter, const Body& body) {
  if (body.rebound.contains(parameter) || body.rebound.contains(argument.symbol())) {
    return Step::None;
  }
  const std::vector<Sexpr> items = argument.items();
  const std::string_view head = argument.head();
  if (body.parts.contains({parameter, argument.symbol()}) && !argument.is_list()) {
    return Step::Inward;
  }
  if (items.size() < 2 || items[1].symbol() != parameter) {
    return Step::None;
  }
  if (items.size() == 2) {
    return head == "-" || head == "not" || head == "abs" || head.starts_with("bv") ? Step::None
                                                                                   : Step::Inward;
  }
  const long long amount = items.size() == 3 ? parse_integer(items[2].text).value_or(0) : 0;
  if ((head == "-" && amount > 0) || (head == "div" && amount > 1)) {
    return Step::Down;
  }
  return head == "+" && amount > 0 ? Step::Up : Step::None;
}

}  // namespace

bool recursion_makes_progress(Sexpr definition) {
  const std::vector<Function> functions = functions_of(definition);
  std::set<std::string_view> names;
  std::size_t arity = SIZE_MAX;
  for (const Function& function : functions) {
    names.insert(function.name.symbol());
    arity = std::min(arity, function.parameters.items().size());
  }
  std::vector<std::set<Step>> steps(functions.empty() ? 0 : arity);
  bool calls_itself = false;
  for (const Function& function : functions) {
    const Body body = survey(function.body, names);
    const std::vector<Sexpr> parameters = function.parameters.items();
    if (body.too_deep) {
      return false;
    }
    for (const std::vector<Sexpr>& call : body.calls) {
      calls_itself = true;
      for (std::size_t i = 0; i < arity; ++i) {
        steps[i].insert(i + 1 < call.size() ? step_of(call[i + 1], parameters[i].head(), body)
                                            : Step::None);
      }
    }
  }
  return !calls_itself || std::ranges::any_of(steps, [](const std::set<Step>& seen) {
    return seen.size() == 1 && !seen.contains(Step::None);
  });
}

std::vector<std::string> as_axioms(Sexpr definition) {
  std::vector<std::string> commands;
  std::vector<std::string> equations;
  for (const auto& [name, parameters, sort, body] : functions_of(definition)) {
    std::string sorts;
    std::string arguments;
    for (const Sexpr parameter : parameters.items()) {
      if (const std::vector<Sexpr> pair = parameter.items(); pair.size() == 2) {
        arguments += fmt::format(" {}", pair[0].text);
        sorts += fmt::format(" {}", pair[1].text);
      }
    }
    commands.push_back(fmt::format("(declare-fun {} ({}) {})", name.text, sorts, sort.text));
    equations.push_back(arguments.empty()
                            ? fmt::format("(assert (= {} {}))", name.text, body.text)
                            : fmt::format("(assert (forall {} (= ({}{}) {})))", parameters.text,
                                          name.text, arguments, body.text));
  }
  commands.insert(commands.end(), equations.begin(), equations.end());
  return commands;
}

}  // namespace assay::verify::smtlib
