#include "verify/smt/statements.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <ranges>

#include "base/text.h"

namespace assay::verify::smtlib {
namespace {

using smt::Sexpr;

Role role_by_name(std::string_view name) {
  static const std::map<std::string_view, Role> roles{
      {"apply", Role::Inspection},
      {"assert", Role::Assertion},
      {"check-sat", Role::Query},
      {"check-sat-assuming", Role::Query},
      {"check-sat-using", Role::Query},
      {"check-synth", Role::ForeignQuery},
      {"declare-codatatypes", Role::Declaration},
      {"declare-const", Role::Declaration},
      {"declare-datatype", Role::Declaration},
      {"declare-datatypes", Role::Declaration},
      {"declare-fun", Role::Declaration},
      {"declare-heap", Role::Declaration},
      {"declare-sort", Role::Declaration},
      {"define-const", Role::Declaration},
      {"define-fun", Role::Declaration},
      {"define-fun-rec", Role::RecursiveDefinition},
      {"define-funs-rec", Role::RecursiveDefinition},
      {"define-sort", Role::Declaration},
      {"display", Role::Inspection},
      {"echo", Role::Inspection},
      {"eval", Role::ModelRequest},
      {"exit", Role::Exit},
      {"get-assertions", Role::Inspection},
      {"get-assignment", Role::ModelRequest},
      {"get-info", Role::Inspection},
      {"get-model", Role::ModelRequest},
      {"get-objectives", Role::ModelRequest},
      {"get-option", Role::Inspection},
      {"get-proof", Role::ProofRequest},
      {"get-unsat-assumptions", Role::ProofRequest},
      {"get-unsat-core", Role::ProofRequest},
      {"get-value", Role::ModelRequest},
      {"labels", Role::ModelRequest},
      {"pop", Role::Pop},
      {"push", Role::Push},
      {"query", Role::ForeignQuery},
      {"reset", Role::Reset},
      {"reset-assertions", Role::ResetAssertions},
      {"set-info", Role::Harmless},
      {"set-logic", Role::Essential},
      {"simplify", Role::Inspection},
  };
  const auto found = roles.find(name);
  return found == roles.end() ? Role::Unvetted : found->second;
}

Role role_of_option(std::string_view keyword) {
  static const RE2 withheld(":(regular|diagnostic)-output-channel");
  static const RE2 essential(
      ":(global-decl(aration)?s|(strings|arrays|fp)-exp|sets-ext|finite-model-find|"
      "full-saturate-quant)");
  static const RE2 harmless(
      ":(print-success|produce-[a-z-]+|interactive-mode|incremental|verbos(e|ity)|timeout|"
      "rlimit|[rt]limit-per|reproducible-resource-limit|auto-config|model|proof|unsat-core|"
      "(pp|model|smt\\.qi)\\.[a-z0-9.-]+|((smt|sat|nlsat)\\.)?(random-)?seed|"
      "smt\\.(auto-config|mbqi|ematching|case-split|relevancy|delay-units|phase-selection|"
      "restart-(strategy|factor)|arith\\.random-initial-value|core\\.minimize))");
  std::string name = lower_case(keyword);
  std::ranges::replace(name, '_', '-');
  if (RE2::FullMatch(name, withheld)) {
    return Role::Withheld;
  }
  if (RE2::FullMatch(name, essential)) {
    return Role::Essential;
  }
  return RE2::FullMatch(name, harmless) ? Role::Harmless : Role::Unvetted;
}

Role role_of(Sexpr command) {
  const std::string_view name = command.head();
  if (name != "set-option" && name != "set-info" && name != "get-info" && name != "echo") {
    return role_by_name(name);
  }
  const std::vector<Sexpr> items = command.items();
  const Sexpr first = items.size() > 1 ? items[1] : Sexpr{};
  if (name == "set-option") {
    return role_of_option(first.text);
  }
  if (name == "set-info" && first.text == ":status") {
    return Role::Status;
  }
  if (name == "get-info" && first.text == ":reason-unknown") {
    return Role::Withheld;
  }
  return name == "echo" && items.size() == 2 && first.is_string() ? Role::Echo : role_by_name(name);
}

/// z3 lets a script give `not` or `<` a meaning of its own, which can make any goal unsatisfiable.
std::optional<std::string_view> redefined_builtin(const Statement& statement) {
  static const RE2 builtin(
      "not|and|or|=>|xor|=|distinct|ite|true|false|[<>]=?|[-+*/]|select|store|"
      "bv(add|sub|mul|neg|not|and|or|shl|[al]shr|[us](div|rem|[lg][te]))");
  const std::string_view command = statement.command.head();
  if (!command.starts_with("define-fun") && command != "define-const") {
    return std::nullopt;
  }
  const std::vector<Sexpr> items = statement.command.items();
  if (items.size() < 2) {
    return std::nullopt;
  }
  for (const Sexpr declared : items[1].is_list() ? items[1].items() : std::vector{items[1]}) {
    const std::string_view name = declared.is_list() ? declared.head() : declared.symbol();
    if (RE2::FullMatch(name, builtin)) {
      return name;
    }
  }
  return std::nullopt;
}

std::optional<Problem> fault_in(const Statement& statement) {
  if (statement.command.head().empty()) {
    return prover_error(fmt::format("expected a command such as `(assert ...)`, found `{}`",
                                    shorten(statement.command.text, 40)),
                        statement.place());
  }
  if (const auto name = redefined_builtin(statement)) {
    return prover_error(fmt::format("`{}` belongs to the logic and cannot be redefined", *name),
                        statement.place());
  }
  return std::nullopt;
}

/// Stacks the source's commands so that its first is on top.
std::optional<Problem> stack_commands(const Source& source, std::vector<Statement>& pending) {
  const smt::Reading reading = smt::read_sexprs(source.text());
  if (reading.error) {
    return prover_error(reading.error->message, source.place(reading.error->offset));
  }
  for (const Sexpr command : reading.expressions | std::views::reverse) {
    pending.push_back({.command = command, .source = &source, .role = role_of(command)});
  }
  return std::nullopt;
}

std::optional<Problem> stack_included(const Statement& directive, Includes& includes,
                                      std::vector<Statement>& pending) {
  const std::vector<Sexpr> items = directive.command.items();
  if (items.size() != 2 || !items[1].is_string()) {
    return prover_error("`include` takes one file name, in double quotes", directive.place());
  }
  const std::array folders{fs::path(directive.source->file()).parent_path(),
                           fs::path(includes.root().file()).parent_path()};
  const auto opened = includes.open(items[1].string_value(), folders, directive.place());
  if (const auto* problem = std::get_if<Problem>(&opened)) {
    return *problem;
  }
  return stack_commands(*std::get<const Source*>(opened), pending);
}

}  // namespace

std::variant<std::vector<Statement>, Problem> read_statements(Includes& includes) {
  std::vector<Statement> statements;
  std::vector<Statement> pending;
  std::optional<Problem> problem = stack_commands(includes.root(), pending);
  while (!problem && !pending.empty()) {
    const Statement statement = pending.back();
    pending.pop_back();
    if (statement.command.head() == "include") {
      problem = stack_included(statement, includes, pending);
    } else {
      problem = fault_in(statement);
      statements.push_back(statement);
    }
  }
  if (problem) {
    return *problem;
  }
  return statements;
}

}  // namespace assay::verify::smtlib
