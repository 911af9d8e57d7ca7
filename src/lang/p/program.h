// A P program, checked and compiled. Threads share it.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "lang/p/code.h"
#include "lang/p/syntax/tree.h"
#include "lang/p/types.h"

namespace assay::p {

struct MachineType;
struct State;

inline constexpr std::uint32_t null_event = 0;
inline constexpr std::uint32_t halt_event = 1;
/// The permission that allows every event.
inline constexpr std::uint32_t all_events = 0;

struct Event {
  std::string_view name;
  const Type* payload = nullptr;
};

struct Function {
  Span name;
  const MachineType* owner = nullptr;
  bool is_anonymous = false;
  std::vector<const Type*> parameters;
  /// Of the first parameter.
  Tag payload_tag = Tag::Any;
  const Type* result = nullptr;

  std::vector<Instruction> code;
  /// For each instruction: its source, and how many registers may be in use.
  std::vector<std::pair<Span, std::uint32_t>> origins;
  /// Each after its length.
  std::vector<std::uint32_t> lists;
  /// The registers at the start of a call.
  std::vector<Value> frame;

  std::span<const std::uint32_t> list(std::uint32_t offset) const {
    return {lists.data() + offset + 1, lists[offset]};
  }
};

/// What a run may or may not reach: a state, a handler or, with no machine, a mark.
struct Site {
  const MachineType* machine = nullptr;
  const State* state = nullptr;
  Span span;
  bool is_handler = false;
};

struct Reaction {
  enum class Kind : std::uint8_t { Unhandled, Do, Goto, Defer, Ignore };

  Kind kind = Kind::Unhandled;
  std::uint32_t site = 0;
  const Function* function = nullptr;
  const State* target = nullptr;
  Span span;

  bool takes() const { return kind < Kind::Defer; }
};

struct State {
  Span name;
  bool is_hot = false;
  bool is_cold = false;
  std::uint32_t site = 0;
  const Function* entry = nullptr;
  const Function* exit = nullptr;
  std::vector<Reaction> reactions{1};
  std::vector<std::uint16_t> by_event;

  const Reaction& on(std::uint32_t event) const { return reactions[by_event[event]]; }
};

/// A machine or a monitor, as declared.
struct MachineType {
  Span name;
  bool is_monitor = false;
  std::uint32_t receives = all_events;
  std::uint32_t sends = all_events;
  EventSet observes;
  /// At creation. The first is `this`.
  std::vector<Value> fields{1};
  std::vector<State> states;
  const State* start = nullptr;
};

struct Interface {
  Span name;
  const Type* type = nullptr;
  const Type* payload = nullptr;
};

/// What stands behind an interface in one test.
struct Binding {
  const MachineType* machine = nullptr;
  /// The interface that `new` really makes, where it has been renamed.
  std::map<std::uint32_t, std::uint32_t> links;
  /// Those that see what it sends.
  std::vector<const MachineType*> monitors;
};

struct Test {
  std::string name;
  Span span;
  /// An interface.
  std::uint32_t main = 0;
  std::shared_ptr<const std::map<std::uint32_t, Binding>> bindings;
  std::vector<const MachineType*> monitors;
  /// The constant that stands for each parameter, and its value.
  std::vector<std::pair<std::uint32_t, Value>> arguments;
};

struct Program {
  std::deque<Source> sources;
  Syntax syntax;
  /// Each statement, and the right side of each `&&` and `||`, is a site.
  bool has_marks = false;
  /// Holds the constants' objects.
  Arena arena;
  std::deque<Type> types;
  std::deque<EventSet> permissions;
  std::vector<std::vector<std::string_view>> shapes{1};
  std::vector<Value> constants;
  std::vector<Event> events;
  std::vector<Interface> interfaces;
  std::deque<Function> functions;
  std::deque<MachineType> machines;
  std::vector<Site> sites;
  std::vector<Test> tests;
};

/// The last `supplied` sources define what the others declare as foreign. After errors, the
/// program is good only for keeping the sources that they point into.
std::unique_ptr<Program> compile(std::deque<Source> sources, std::size_t supplied,
                                 Diagnostics& diagnostics, bool has_marks = false);

}  // namespace assay::p
