// What the stages of compilation share.
#pragma once

#include <map>
#include <set>

#include "base/text.h"
#include "lang/p/program.h"
#include "lang/p/syntax/tree.h"

namespace assay::p {

/// One of P's name spaces.
template <typename Meaning>
class Names {
 public:
  /// False, with an error, if the name is taken.
  bool add(Span name, Meaning meaning, Diagnostics& diagnostics) {
    const auto [entry, is_new] = all_.try_emplace(name.text(), name, std::move(meaning));
    if (!is_new) {
      diagnostics.error(name, "`{}` is declared twice", name)
          .note(entry->second.first, "the other is here");
    }
    return is_new;
  }
  void add_built_in(std::string_view name, Meaning meaning) {
    all_.try_emplace(name, Span{}, std::move(meaning));
  }

  const Meaning* find(std::string_view name) const {
    const auto found = all_.find(name);
    return found == all_.end() ? nullptr : &found->second.second;
  }
  void list(std::vector<std::string_view>& names) const {
    std::ranges::copy(all_ | std::views::keys, std::back_inserter(names));
  }

 private:
  std::map<std::string_view, std::pair<Span, Meaning>> all_;
};

struct Variable {
  Operand operand = 0;
  const Type* type = nullptr;
};

enum Effect : std::uint8_t {
  /// Raises an event or goes to a state.
  Leaves = 1,
  /// Does what a monitor may not.
  Acts = 2,
};

struct MachineScope;

struct FunctionScope {
  Function* function = nullptr;
  std::uint32_t index = 0;
  const Node* body = nullptr;
  const MachineScope* owner = nullptr;
  /// Where it is used as an exit or `with` handler.
  Span in_transition;
  /// For each effect, the place that leads to it.
  std::map<Effect, Span> effects;
  std::map<std::uint32_t, Span> callees;
  std::set<std::uint32_t> creates;
  /// For each parameter.
  std::vector<bool> only_prints;

  bool is_foreign() const { return !(*body)[2]; }
};

struct MachineScope {
  MachineType* machine = nullptr;
  const MachineSyntax* syntax = nullptr;
  /// Of `this`.
  const Type* type = nullptr;
  std::uint32_t interface = 0;
  Names<Variable> fields;
  Names<FunctionScope*> functions;
  Names<State*> states;
  std::set<std::uint32_t> creates;
};

class Context {
 public:
  Context(Program& into, const Syntax& written, Diagnostics& faults)
      : program(into), syntax(written), diagnostics(faults) {}

  // context.cpp
  template <typename... Spaces>
  void report_missing(Span name, std::string_view noun, const Spaces&... spaces) {
    std::vector<std::string_view> known;
    (spaces.list(known), ...);
    report_missing_among(name, noun, known);
  }
  /// Null, with an error, if it is not there.
  template <typename Meaning>
  const Meaning* require(const Names<Meaning>& space, Span name, std::string_view noun) {
    const Meaning* found = space.find(name.text());
    if (found == nullptr) {
      report_missing(name, noun, space);
    }
    return found;
  }
  void require_assignable(const Type* to, const Type* from, Span where);
  /// The null type if it is absent.
  const Type* resolve(const Node& written);
  const Type* compose(Type type, Span where);
  const Type* named_tuple(const Node& written, std::vector<const Type*> items);
  const Type* interface_type(std::string_view name, const Node& accepted);
  EventSet event_set(const Node& list);
  /// `all_events` for an absent list.
  std::uint32_t permission_of(const Node& list);
  std::int64_t integer(Span digits);
  Value constant_text(std::string_view text);
  Operand constant(Value value);

  Program& program;
  const Syntax& syntax;
  Diagnostics& diagnostics;

  /// Every name of a type but event sets and events; null for all but a `type` declaration.
  Names<const Node*> type_definitions;
  std::map<std::string_view, const Type*> types;
  Names<const Node*> event_sets;
  /// Events and the elements of enums, as values.
  Names<Variable> globals;
  Names<std::uint32_t> events;
  Names<Variable> parameters;
  Names<std::uint32_t> interfaces;
  Names<FunctionScope*> functions;
  Names<MachineScope*> machines;
  std::deque<FunctionScope> function_scopes;
  std::deque<MachineScope> machine_scopes;

 private:
  void report_missing_among(Span name, std::string_view noun,
                            std::span<const std::string_view> known);
  const Type* resolve_name(Span name);
  Object& constant_object(std::size_t cells);

  std::map<std::vector<std::string_view>, std::uint32_t> shapes_;
  int depth_ = 0;
};

// The stages, in order.
void declare(Context& context);
void compile_body(Context& context, FunctionScope& scope);
void check_effects(Context& context);
void build_tests(Context& context);

/// One for each choice of the test's parameters that is to be run.
std::vector<Test> expand_parameters(Context& context, const TestSyntax& written, const Test& plain);

}  // namespace assay::p
