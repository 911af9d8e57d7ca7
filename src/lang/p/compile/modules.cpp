// The module system: which machine stands behind each interface of a test, and who watches it.
#include "lang/p/compile/context.h"

namespace assay::p {
namespace {

using Kind = Node::Kind;

constexpr int deepest_nesting = 1000;

struct Module {
  std::map<std::uint32_t, Binding> bindings;
  std::vector<const MachineType*> monitors;
  EventSet sends;
  EventSet receives;
  /// Hidden by `hidee`.
  EventSet hidden;

  std::set<std::uint32_t> creates() const {
    std::set<std::uint32_t> all;
    for (const Binding& binding : bindings | std::views::values) {
      std::ranges::copy(binding.links | std::views::values, std::inserter(all, all.end()));
    }
    return all;
  }
};

class Linker {
 public:
  explicit Linker(Context& context)
      : context_(context), program_(context.program), diagnostics_(context.diagnostics) {}

  void run() {
    for (const Node& module : context_.syntax.modules) {
      definitions_.add(module.name, &module[0], diagnostics_);
    }
    for (const Node& module : context_.syntax.modules) {
      named(module.name);
    }
    Names<bool> names;
    for (const TestSyntax& test : context_.syntax.tests) {
      names.add(test.name, true, diagnostics_);
      add_test(test);
    }
    if (const auto* main = context_.machines.find("Main");
        main != nullptr && context_.syntax.tests.empty()) {
      add_default_test(**main);
    }
  }

 private:
  Module empty() const {
    const EventSet none(program_.events.size());
    return {.sends = none, .receives = none, .hidden = none};
  }

  Span name_of(std::uint32_t interface) const { return program_.interfaces[interface].name; }
  std::string_view first_of(const EventSet& events) const {
    return program_.events[events.find_first()].name;
  }
  const EventSet& accepted_by(std::uint32_t interface) const {
    return *program_.interfaces[interface].type->events;
  }

  Module named(Span name) {
    if (const auto known = done_.find(name.text()); known != done_.end()) {
      if (!known->second) {
        diagnostics_.error(name, "the module `{}` is defined by itself", name);
      }
      return known->second.value_or(empty());
    }
    const Node* const* definition = context_.require(definitions_, name, "module");
    if (definition == nullptr) {
      return empty();
    }
    std::optional<Module>& entry = done_[name.text()];
    return entry.emplace(evaluate(**definition));
  }

  Module evaluate(const Node& node) {
    const Nesting nesting(depth_);
    if (depth_ > deepest_nesting) {
      diagnostics_.error(node.span, "modules nest past the limit of {} levels", deepest_nesting);
      throw Abandoned();
    }
    if (node.kind == Kind::Name) {
      return named(node.name);
    }
    Module module = node.kind <= Kind::Union ? empty() : evaluate(node[1]);
    for (const Node& item : node.kind <= Kind::Union ? node.items : node[0].items) {
      switch (node.kind) {
        case Kind::Bindings:
          bind(item, module);
          break;
        case Kind::Union:
          unite(module, evaluate(item), node.name.text() == "compose", item.span);
          break;
        case Kind::AssertIn:
          attach(item.name, module);
          break;
        case Kind::HideEvents:
          hide_event(item.name, module);
          break;
        case Kind::HideInterfaces:
          hide_interface(item.name, module);
          break;
        default:
          return rename(node[0][0].name, node[0][1].name, std::move(module));
      }
    }
    return module;
  }

  void bind(const Node& written, Module& module) {
    const auto* machine = context_.require(context_.machines, written.name, "machine");
    if (machine != nullptr && (*machine)->machine->is_monitor) {
      diagnostics_.error(written.name, "`{0}` is a monitor; write `assert {0} in ...`",
                         written.name);
    } else if (const auto* interface =
                   machine == nullptr
                       ? nullptr
                       : context_.require(context_.interfaces, written[0].name, "interface")) {
      bind(**machine, *interface, written.span, module);
    }
  }

  void bind(const MachineScope& scope, std::uint32_t interface, Span where, Module& module) {
    const Interface& own = program_.interfaces[scope.interface];
    if (const EventSet lacking = accepted_by(interface) - *own.type->events; lacking.any()) {
      diagnostics_.error(where, "`{}` does not receive `{}`, as `{}` must", own.name,
                         first_of(lacking), name_of(interface));
    }
    context_.require_assignable(own.payload, program_.interfaces[interface].payload, where);
    Binding binding{scope.machine};
    for (const std::uint32_t made : scope.creates) {
      binding.links[made] = made;
    }
    if (!module.bindings.emplace(interface, std::move(binding)).second) {
      diagnostics_.error(where, "`{}` is bound twice", name_of(interface));
    }
    module.sends |= program_.permissions[scope.machine->sends];
    module.receives |= *own.type->events;
  }

  void unite(Module& module, const Module& other, bool is_composition, Span where) {
    if (const EventSet both = module.sends & other.sends; is_composition && both.any()) {
      diagnostics_.error(where,
                         "composed modules must send different events; give their machines `sends` "
                         "lists, or use `union`");
    }
    const std::set<std::uint32_t> created =
        is_composition ? module.creates() : std::set<std::uint32_t>();
    for (const std::uint32_t made : other.creates()) {
      if (created.contains(made)) {
        diagnostics_.error(where, "both composed modules create `{}`", name_of(made));
      }
    }
    for (const auto& [interface, binding] : other.bindings) {
      if (!module.bindings.emplace(interface, binding).second) {
        diagnostics_.error(where, "`{}` is bound in both modules", name_of(interface));
      }
    }
    for (const MachineType* monitor : other.monitors) {
      add_monitor(monitor, where, module);
    }
    module.sends |= other.sends;
    module.receives |= other.receives;
    module.hidden |= other.hidden;
    if (const EventSet exposed = module.hidden & (module.sends | module.receives); exposed.any()) {
      diagnostics_.error(where, "`{}` is hidden in one module, but used in another",
                         first_of(exposed));
    }
  }

  bool add_monitor(const MachineType* monitor, Span where, Module& module) {
    if (std::ranges::count(module.monitors, monitor) > 0) {
      diagnostics_.error(where, "`{}` is asserted twice", monitor->name);
      return false;
    }
    module.monitors.push_back(monitor);
    return true;
  }

  void attach(Span name, Module& module) {
    const auto* found = context_.require(context_.machines, name, "monitor");
    if (found == nullptr) {
      return;
    }
    const MachineType* monitor = (*found)->machine;
    if (!monitor->is_monitor) {
      diagnostics_.error(name, "`{}` is a machine, not a monitor", name);
    } else if (const EventSet unsent = monitor->observes - module.sends;
               unsent.any() && diagnostics_.empty()) {
      diagnostics_.error(name, "`{}` observes `{}`, which this module does not send", name,
                         first_of(unsent));
    } else if (add_monitor(monitor, name, module)) {
      for (Binding& binding : module.bindings | std::views::values) {
        binding.monitors.push_back(monitor);
      }
    }
  }

  void hide_event(Span name, Module& module) {
    const std::uint32_t* event = context_.require(context_.events, name, "event");
    if (event != nullptr &&
        !(module.sends.test_set(*event, false) && module.receives.test_set(*event, false))) {
      diagnostics_.error(name,
                         "only an event that the module both sends and receives can be hidden");
    } else if (event != nullptr) {
      module.hidden.set(*event);
    }
  }

  void hide_interface(Span name, const Module& module) {
    const std::uint32_t* interface = context_.require(context_.interfaces, name, "interface");
    if (interface != nullptr &&
        !(module.bindings.contains(*interface) && module.creates().contains(*interface))) {
      diagnostics_.error(name,
                         "only an interface that the module both binds and creates can be hidden");
    }
  }

  Module rename(Span old_name, Span new_name, Module module) {
    const std::uint32_t* from = context_.require(context_.interfaces, old_name, "interface");
    const std::uint32_t* to = context_.require(context_.interfaces, new_name, "interface");
    if (from == nullptr || to == nullptr) {
      return module;
    }
    const auto is_used = [&](std::uint32_t one) {
      return module.bindings.contains(one) || module.creates().contains(one);
    };
    if (accepted_by(*from) != accepted_by(*to)) {
      diagnostics_.error(new_name, "`{}` and `{}` must receive the same events", old_name,
                         new_name);
    } else if (!is_used(*from) || is_used(*to)) {
      diagnostics_.error(new_name, "the module must bind or create `{}`, and not `{}`", old_name,
                         new_name);
    } else if (auto entry = module.bindings.extract(*from)) {
      entry.key() = *to;
      module.bindings.insert(std::move(entry));
    }
    for (Binding& binding : module.bindings | std::views::values) {
      std::ranges::replace(binding.links | std::views::values, *from, *to);
    }
    return module;
  }

  std::optional<Test> link(Module module, Span name, const MachineScope* main) {
    for (const std::uint32_t made : module.creates()) {
      if (!module.bindings.contains(made)) {
        diagnostics_
            .error(name, "a machine of this test creates `{}`, which its module does not bind",
                   name_of(made))
            .next_step = fmt::format("add `{}` to the module", name_of(made));
      }
    }
    if (main == nullptr) {
      return std::nullopt;
    }
    auto bound = module.bindings.find(main->interface);
    if (bound == module.bindings.end() || bound->second.machine != main->machine) {
      bound = std::ranges::find(module.bindings, main->machine,
                                [](const auto& one) { return one.second.machine; });
    }
    if (bound == module.bindings.end()) {
      diagnostics_.error(name, "the main machine `{}` is not in this test's module",
                         main->machine->name);
      return std::nullopt;
    }
    const std::uint32_t interface = bound->first;
    return Test{
        std::string(name.text()), name, interface,
        std::make_shared<const std::map<std::uint32_t, Binding>>(std::move(module.bindings)),
        std::move(module.monitors)};
  }

  void add_test(const TestSyntax& written) {
    const std::size_t before = diagnostics_.size();
    Module module = evaluate(written.module);
    const auto* main =
        written.main ? context_.require(context_.machines, written.main, "machine") : nullptr;
    const auto test = diagnostics_.size() > before ? std::nullopt
                                                   : link(std::move(module), written.name,
                                                          main == nullptr ? nullptr : *main);
    if (!test) {
      return;
    }
    if (!program_.interfaces[(*main)->interface].payload->is(Type::Kind::Null)) {
      diagnostics_.error(written.main, "the start state of a main machine cannot take a payload");
    }
    std::ranges::move(expand_parameters(context_, written, *test),
                      std::back_inserter(program_.tests));
  }

  /// Every machine, and no monitor.
  void add_default_test(const MachineScope& main) {
    Module module = empty();
    for (const MachineScope& scope : context_.machine_scopes) {
      if (!scope.machine->is_monitor) {
        bind(scope, scope.interface, scope.machine->name, module);
      }
    }
    if (auto test = link(std::move(module), main.machine->name, &main)) {
      test->name = "DefaultImpl";
      program_.tests.push_back(std::move(*test));
    }
  }

  Context& context_;
  Program& program_;
  Diagnostics& diagnostics_;
  Names<const Node*> definitions_;
  /// Empty while it is being evaluated.
  std::map<std::string_view, std::optional<Module>> done_;
  int depth_ = 0;
};

}  // namespace

void build_tests(Context& context) { Linker(context).run(); }

}  // namespace assay::p
