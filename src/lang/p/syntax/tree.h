// P's syntax, as written.
#pragma once

#include <optional>
#include <vector>

#include "base/diagnostic.h"

namespace assay::p {

/// A type, expression, statement or module expression.
struct Node {
  // Each comment lists `items`, and what `name` holds.
  enum class Kind : std::uint8_t {
    Absent,
    List,
    Labelled,  // one; the label
    // Types. A tuple's are `Tuple` and `NamedTuple`, and a primitive is a `Name`.
    SeqType,
    SetType,
    MapType,
    // Expressions.
    Name,
    Integer,
    Float,
    String,  // arguments; the literal
    Boolean,
    Null,
    This,
    Coin,
    Tuple,
    NamedTuple,  // a `Labelled` for each field
    Field,       // operand; a name or number
    Index,       // operand, index
    Keys,
    Values,
    Sizeof,
    Default,  // type
    Choose,   // operand if any
    New,      // arguments; the interface
    Call,     // arguments; the function
    Unary,    // operand; the operator
    Binary,   // left, right; the operator
    Cast,     // operand, type; `as` or `to`
    // Statements, with `New` and `Call`.
    Block,
    Assert,  // condition, message if any
    Print,
    Return,
    Break,
    Continue,
    Assign,    // place, value
    Insert,    // place, key, value
    Add,       // place, value
    Remove,    // place, key
    While,     // condition, body
    Foreach,   // collection, body; the variable
    If,        // condition, then, else if any
    Raise,     // event, payloads
    Send,      // target, event, payloads
    Announce,  // event, payloads
    Goto,      // payloads; the state
    Receive,   // cases
    Case,      // a list of events, and a body
    Body,      // a list of parameters, a list of variables, and a block
    // Modules. A named one is a `Name`.
    Bindings,        // for each machine, a `Labelled` with its interface
    Union,           // modules; `union` or `compose`
    HideEvents,      // a list of names, and a module
    HideInterfaces,  // the same
    AssertIn,        // the same
    Rename,          // the same
  };

  Kind kind = Kind::Absent;
  Span span;
  Span name;
  std::vector<Node> items;

  explicit operator bool() const { return kind != Kind::Absent; }
  const Node& operator[](std::size_t at) const { return items[at]; }
};

struct FunctionSyntax {
  Span name;
  /// Its block is absent if the function is foreign.
  Node body;
  Node result;
  /// The interface that a foreign function creates.
  Span creates;
};

struct ClauseSyntax {
  enum class Kind : std::uint8_t { Entry, Exit, Do, Goto, Defer, Ignore };

  Kind kind = Kind::Entry;
  Span span;
  Node events;
  Span target;
  /// A `Body`, or a function's `Name`.
  Node code;
};

struct StateSyntax {
  Span name;
  bool is_start = false;
  bool is_hot = false;
  bool is_cold = false;
  std::vector<ClauseSyntax> clauses;
};

struct MachineSyntax {
  Span name;
  bool is_monitor = false;
  /// Lists of events; absent for all.
  Node receives;
  Node sends;
  Node observes;
  std::vector<Node> variables;
  std::vector<FunctionSyntax> functions;
  std::vector<StateSyntax> states;
};

struct TestSyntax {
  Span name;
  Span main;
  Node module;
  /// A `Labelled` list of values for each.
  std::vector<Node> parameters;
  Node assumption;
  /// `pairwise`, or the number before `wise`.
  Span strength;
};

/// All the files of a program, which share one scope. Each node is a `Labelled`.
struct Syntax {
  /// With a type, which is absent for a foreign one.
  std::vector<Node> types;
  /// With a list of `Labelled` numbers, which may be absent.
  std::vector<Node> enums;
  std::vector<Node> events;
  std::vector<Node> event_sets;
  /// With a payload and a list of events.
  std::vector<Node> interfaces;
  std::vector<Node> parameters;
  std::vector<Node> modules;
  std::vector<FunctionSyntax> functions;
  std::vector<MachineSyntax> machines;
  std::vector<TestSyntax> tests;
};

/// Adds the file's declarations to `syntax`.
void parse(const Source& source, Syntax& syntax, Diagnostics& diagnostics);

}  // namespace assay::p
