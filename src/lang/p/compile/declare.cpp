// Gives every declaration its name and type, and every state its table of reactions.
#include "lang/p/compile/context.h"

namespace assay::p {
namespace {

using Clause = ClauseSyntax::Kind;

constexpr std::size_t most_events = 10'000;
constexpr std::size_t most_states = 10'000;

/// Whether the code does nothing with this name but print it.
bool only_prints(const Node& node, std::string_view name, bool is_printed = false) {
  const bool prints =
      node.kind == Node::Kind::Print || (is_printed && node.kind == Node::Kind::String);
  return (node.name.text() != name || (is_printed && node.kind == Node::Kind::Name)) &&
         std::ranges::all_of(node.items,
                             [&](const Node& item) { return only_prints(item, name, prints); });
}

class Declarer {
 public:
  explicit Declarer(Context& context)
      : context_(context),
        program_(context.program),
        syntax_(context.syntax),
        diagnostics_(context.diagnostics) {}

  void run() {
    name_events();
    name_types();
    type_globals();
    for (const FunctionSyntax& function : syntax_.functions) {
      context_.functions.add(function.name, &add_function(function, nullptr), diagnostics_);
    }
    for (MachineScope& scope : context_.machine_scopes) {
      declare_members(scope);
    }
  }

 private:
  void name_events() {
    const auto add = [&](std::string_view name, Span where) {
      const auto index = static_cast<std::uint32_t>(program_.events.size());
      program_.events.push_back({name, primitive(Type::Kind::Null)});
      context_.events.add_built_in(name, index);
      const Variable value{context_.constant(Value::of(Tag::Event, index)),
                           primitive(Type::Kind::Event)};
      if (where) {
        context_.globals.add(where, value, diagnostics_);
      } else {
        context_.globals.add_built_in(name, value);
      }
    };
    add("null", {});
    add("halt", {});
    for (const Node& event : syntax_.events) {
      add(event.name.text(), event.name);
      require_below(program_.events.size(), most_events, "events", event.name);
    }
    program_.permissions.emplace_back(program_.events.size()).set();
  }

  void require_below(std::size_t count, std::size_t limit, std::string_view what, Span where) {
    if (count > limit) {
      diagnostics_.error(where, "this is past the limit of {} {}", limit, what);
      throw Abandoned();
    }
  }

  void name_types() {
    for (const Node& definition : syntax_.types) {
      context_.type_definitions.add(definition.name, &definition[0], diagnostics_);
    }
    for (const Node& enumeration : syntax_.enums) {
      add_enum(enumeration);
    }
    for (const Node& interface : syntax_.interfaces) {
      add_interface(interface.name, interface[1]);
    }
    for (const MachineSyntax& written : syntax_.machines) {
      MachineType& machine =
          program_.machines.emplace_back(MachineType{written.name, written.is_monitor});
      MachineScope& scope = context_.machine_scopes.emplace_back(MachineScope{&machine, &written});
      scope.interface = static_cast<std::uint32_t>(program_.interfaces.size());
      if (written.is_monitor ? add_type(written.name, primitive(Type::Kind::Machine))
                             : add_interface(written.name, written.receives)) {
        context_.machines.add(written.name, &scope, diagnostics_);
      }
      scope.type =
          written.is_monitor ? primitive(Type::Kind::Machine) : program_.interfaces.back().type;
      machine.receives = scope.type->index;
      machine.sends = context_.permission_of(written.sends);
      machine.observes = context_.event_set(written.observes);
    }
    for (const Node& set : syntax_.event_sets) {
      context_.event_sets.add(set.name, &set[0], diagnostics_);
      context_.event_set(set[0]);
      if (context_.interfaces.find(set.name.text()) != nullptr) {
        diagnostics_.error(set.name, "`{}` is an interface too", set.name);
      }
    }
  }

  bool add_type(Span name, const Type* type) {
    context_.types.emplace(name.text(), type);
    return context_.type_definitions.add(name, nullptr, diagnostics_);
  }

  bool add_interface(Span name, const Node& accepted) {
    const auto index = static_cast<std::uint32_t>(program_.interfaces.size());
    program_.interfaces.push_back(
        {name, context_.interface_type(name.text(), accepted), primitive(Type::Kind::Null)});
    return add_type(name, program_.interfaces.back().type) &&
           context_.interfaces.add(name, index, diagnostics_);
  }

  void add_enum(const Node& written) {
    Type& type = program_.types.emplace_back(Type{.kind = Type::Kind::Enum,
                                                  .name = written.name.text(),
                                                  .initial = Value::of(Tag::Int, INT64_MAX)});
    add_type(written.name, &type);
    for (const Node& element : written[0].items) {
      const std::int64_t number =
          element[0] ? context_.integer(element[0].span) : &element - written[0].items.data();
      type.initial.bits = std::min(type.initial.bits, number);
      context_.globals.add(element.name, {context_.constant(Value::of(Tag::Int, number)), &type},
                           diagnostics_);
    }
  }

  void type_globals() {
    for (const Node& definition : syntax_.types) {
      context_.resolve({Node::Kind::Name, definition.name, definition.name});
    }
    for (std::size_t at = 0; at < syntax_.events.size(); ++at) {
      program_.events[halt_event + 1 + at].payload = context_.resolve(syntax_.events[at][0]);
    }
    for (std::size_t at = 0; at < syntax_.interfaces.size(); ++at) {
      program_.interfaces[at].payload = context_.resolve(syntax_.interfaces[at][0]);
    }
    for (const Node& parameter : syntax_.parameters) {
      const Type* type = context_.resolve(parameter[0]);
      context_.parameters.add(parameter.name, {context_.constant(type->initial), type},
                              diagnostics_);
    }
  }

  FunctionScope& add_code(Span name, const Node& body, const Node& result,
                          const MachineScope* owner) {
    Function& function = program_.functions.emplace_back(
        Function{.name = name,
                 .owner = owner == nullptr ? nullptr : owner->machine,
                 .result = context_.resolve(result)});
    for (const Node& parameter : body[0].items) {
      function.parameters.push_back(context_.resolve(parameter[0]));
    }
    function.payload_tag = function.parameters.empty() ? Tag::Any : tag_of(function.parameters[0]);
    return context_.function_scopes.emplace_back(FunctionScope{
        &function, static_cast<std::uint32_t>(program_.functions.size() - 1), &body, owner});
  }

  FunctionScope& add_function(const FunctionSyntax& written, const MachineScope* owner) {
    FunctionScope& scope = add_code(written.name, written.body, written.result, owner);
    for (const Node& parameter : written.body[0].items) {
      scope.only_prints.push_back(parameter[0].name.text() == "string" &&
                                  only_prints(written.body[2], parameter.name.text()));
    }
    if (const auto* made = written.creates
                               ? context_.require(context_.interfaces, written.creates, "interface")
                               : nullptr) {
      scope.creates.insert(*made);
    }
    return scope;
  }

  void declare_members(MachineScope& scope) {
    MachineType& machine = *scope.machine;
    const MachineSyntax& written = *scope.syntax;
    for (const Node& variable : written.variables) {
      const Type* type = context_.resolve(variable[0]);
      scope.fields.add(variable.name, {operand_in(Space::Field, machine.fields.size()), type},
                       diagnostics_);
      machine.fields.push_back(type->initial);
      if (context_.parameters.find(variable.name.text()) != nullptr) {
        diagnostics_.error(variable.name, "`{}` is a test parameter too", variable.name);
      }
    }
    machine.states.reserve(written.states.size());
    for (const StateSyntax& one : written.states) {
      require_below(++state_count_, most_states, "states", one.name);
      State& state = machine.states.emplace_back(State{one.name, one.is_hot, one.is_cold});
      state.site = add_site({&machine, &state, one.name});
      state.by_event.resize(program_.events.size());
      scope.states.add(one.name, &state, diagnostics_);
      if (one.is_start && std::exchange(machine.start, &state) != nullptr) {
        diagnostics_.error(one.name, "`{}` already has a start state", written.name);
      }
    }
    for (const FunctionSyntax& function : written.functions) {
      scope.functions.add(function.name, &add_function(function, &scope), diagnostics_);
      if (scope.states.find(function.name.text()) != nullptr) {
        diagnostics_.error(function.name, "`{}` is a state too", function.name);
      }
    }
    for (std::size_t at = 0; at < written.states.size(); ++at) {
      for (const ClauseSyntax& clause : written.states[at].clauses) {
        add_clause(clause, machine.states[at], scope);
      }
    }
    check_payloads(machine);
    if (machine.start == nullptr) {
      diagnostics_.error(written.name, "`{}` has no start state", written.name);
    } else if (!machine.is_monitor && machine.start->entry != nullptr &&
               !machine.start->entry->parameters.empty()) {
      program_.interfaces[scope.interface].payload = machine.start->entry->parameters[0];
    }
  }

  std::uint32_t add_site(const Site& site) {
    program_.sites.push_back(site);
    return static_cast<std::uint32_t>(program_.sites.size() - 1);
  }

  const Function* handler_of(const ClauseSyntax& clause, const MachineScope& scope) {
    FunctionScope* handler = nullptr;
    if (clause.code.kind == Node::Kind::Body) {
      handler = &add_code(clause.span, clause.code, {}, &scope);
      handler->function->is_anonymous = true;
    } else if (clause.code && context_.functions.find(clause.code.name.text()) != nullptr &&
               scope.functions.find(clause.code.name.text()) == nullptr) {
      diagnostics_.error(clause.code.span, "a handler must be a function of the machine itself");
    } else if (const auto* named =
                   clause.code ? context_.require(scope.functions, clause.code.name, "function")
                               : nullptr) {
      handler = *named;
    }
    if (handler == nullptr) {
      return nullptr;
    }
    if (handler->is_foreign()) {
      diagnostics_.error(clause.code.span, "a handler cannot be a foreign function");
    }
    if (handler->function->parameters.size() > (clause.kind == Clause::Exit ? 0 : 1)) {
      diagnostics_.add(clause.span, clause.kind == Clause::Exit
                                        ? "an exit handler takes no parameter"
                                        : "a handler takes at most one parameter");
    }
    if (clause.kind == Clause::Exit || clause.kind == Clause::Goto) {
      handler->in_transition = clause.span;
    }
    return handler->function;
  }

  void add_clause(const ClauseSyntax& clause, State& state, const MachineScope& scope) {
    const Function* handler = handler_of(clause, scope);
    if (clause.kind <= Clause::Exit) {
      if (std::exchange(clause.kind == Clause::Entry ? state.entry : state.exit, handler) !=
          nullptr) {
        diagnostics_.error(clause.span, "`{}` already has an `{}`", state.name, clause.span);
      }
      return;
    }
    const auto* target =
        clause.target ? context_.require(scope.states, clause.target, "state") : nullptr;
    constexpr std::array kinds{Reaction::Kind::Do, Reaction::Kind::Goto, Reaction::Kind::Defer,
                               Reaction::Kind::Ignore};
    Reaction reaction{
        kinds.at(static_cast<std::size_t>(clause.kind) - static_cast<std::size_t>(Clause::Do)), 0,
        handler, target == nullptr ? nullptr : *target};
    for (const Node& name : clause.events.items) {
      const std::uint32_t* event = context_.require(context_.events, name.name, "event");
      if (event == nullptr) {
        continue;
      }
      if (state.by_event[*event] != 0) {
        diagnostics_
            .error(name.span, "`{}` already says what to do with `{}`", state.name, name.name)
            .note(state.on(*event).span, "it says so here");
        continue;
      }
      if (scope.machine->is_monitor && (*event == null_event || clause.kind == Clause::Defer)) {
        diagnostics_.error(name.span, "a monitor can neither defer an event nor handle `null`");
      }
      reaction.span = name.span;
      reaction.site = reaction.takes() ? add_site({scope.machine, &state, name.span, true}) : 0;
      state.by_event[*event] = static_cast<std::uint16_t>(state.reactions.size());
      state.reactions.push_back(reaction);
    }
  }

  void check_payloads(const MachineType& machine) {
    for (const State& state : machine.states) {
      for (const Reaction& reaction : std::span(state.reactions).subspan(1)) {
        const Event& event = program_.events[*context_.events.find(reaction.span.text())];
        check_payload(event, reaction.function, reaction.span);
        check_payload(event, reaction.target == nullptr ? nullptr : reaction.target->entry,
                      reaction.span);
      }
    }
  }

  void check_payload(const Event& event, const Function* handler, Span where) {
    if (handler == nullptr || handler->parameters.empty()) {
      return;
    }
    const Type* wanted = handler->parameters[0];
    const bool is_single = event.payload->is(Type::Kind::Tuple) && event.payload->items.size() == 1;
    if (!is_assignable(wanted, event.payload) &&
        !(is_single && is_assignable(wanted, event.payload->items[0]))) {
      diagnostics_
          .error(where, "`{}` carries `{}`, but its handler takes `{}`", event.name,
                 describe(event.payload), describe(wanted))
          .note(handler->name, "the handler is here");
    }
  }

  Context& context_;
  Program& program_;
  const Syntax& syntax_;
  Diagnostics& diagnostics_;
  std::size_t state_count_ = 0;
};

}  // namespace

void declare(Context& context) { Declarer(context).run(); }

}  // namespace assay::p
