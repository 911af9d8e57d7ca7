#include "lang/move/killing/writer.h"

#include <algorithm>

#include "base/text.h"

namespace assay::move::killing {

namespace {

using Kind = Type::Kind;

constexpr int deepest_getters = 3;
constexpr std::size_t most_checks = 40;
constexpr std::size_t most_items = 64;
/// Ends a test that holds a value which cannot be dropped.
constexpr std::string_view final_code = "0xD09E";

/// How things are spelled in the module of a scenario's last call.
class Spelling {
 public:
  Spelling(const Program& program, const Scenario& scenario)
      : program_(program), home_(*scenario.actions.back().function->module) {
    std::map<std::string, int> counts;
    for (const Action& action : scenario.actions) {
      for (const Type* type : action.results) {
        const Type* own = type->dereferenced();
        const std::string stem = &action == &scenario.actions.back() ? "result"
                                 : own->is(Kind::Struct)
                                     ? lower_case(own->structure->name.text()) + "_"
                                     : "value_";
        const int count = ++counts[stem];
        variables_.push_back(
            {stem == "result" && action.results.size() == 1 ? stem : stem + std::to_string(count),
             type});
      }
    }
  }

  struct Variable {
    std::string name;
    const Type* type = nullptr;
  };

  const Module& home() const { return home_; }
  TypeTable& types() const { return program_.model().types(); }
  const std::vector<Variable>& variables() const { return variables_; }

  std::string path(const Module& module) const {
    for (const auto& [alias, meaning] : std::map<std::string_view, Alias>(
             home_.module_aliases.begin(), home_.module_aliases.end())) {
      // The `use`s of a spec file are not the module's.
      if (meaning.module == &module && meaning.name.source == home_.name.source) {
        return std::string(alias);
      }
    }
    const auto named = home_.package->addresses.find(module.address.text());
    const bool has_name =
        named != home_.package->addresses.end() && named->second == module.numeric_address;
    return has_name ? fmt::format("{}::{}", module.address, module.name) : module.full_name();
  }

  std::string name(const Declaration& declaration, Types arguments) const {
    std::vector<std::string> names;
    std::ranges::transform(arguments, std::back_inserter(names),
                           [&](const Type* one) { return name(one); });
    return fmt::format(
        "{}{}{}",
        declaration.module == &home_ ? "" : path(*declaration.module) + "::", declaration.name,
        names.empty() ? "" : fmt::format("<{}>", fmt::join(names, ", ")));
  }

  std::string name(const Type* type) const {
    return type->is(Kind::Struct)   ? name(*type->structure, type->arguments)
           : type->is(Kind::Vector) ? fmt::format("vector<{}>", name(type->element()))
                                    : describe(type);
  }

 private:
  const Program& program_;
  const Module& home_;
  std::vector<Variable> variables_;
};

class Observer {
 public:
  Observer(const Scenario& scenario, Machine& machine)
      : scenario_(scenario), machine_(machine), spelling_(machine.program(), scenario) {}

  Observation run() {
    const Playback playback = play(scenario_, machine_);
    if (playback.effect.failure) {
      return {};
    }
    const Action& last = scenario_.actions.back();
    const auto look_at = [&](std::size_t variable) {
      const auto& [name, type] = spelling_.variables()[variable];
      look(name, type, playback.variables[variable], 0);
    };
    for (std::size_t at = playback.variables.size() - last.results.size();
         at < playback.variables.size(); ++at) {
      look_at(at);
    }
    for (const Argument& argument : last.arguments) {
      if (argument.type->is_mutable() && argument.variable) {
        look_at(*argument.variable);
      }
    }
    look_at_storage(playback);
    return std::move(seen_);
  }

 private:
  void add(std::string check) {
    if (seen_.checks.size() < most_checks) {
      seen_.checks.push_back(std::move(check));
    }
  }

  void look_at_storage(const Playback& playback) {
    std::map<std::string, std::pair<const Type*, const ConstantValue*>> places;
    for (const proof::Resources* storage : {&playback.input.storage, &playback.effect.storage}) {
      for (const auto& [key, value] : *storage) {
        if (key.first->structure->module == &spelling_.home()) {
          places[fmt::format("<{}>(@{})", spelling_.name(key.first), to_hexadecimal(key.second))] =
              {key.first, storage == &playback.effect.storage ? &value : nullptr};
        }
      }
    }
    for (const auto& [place, found] : places) {
      const std::size_t before = seen_.checks.size();
      if (found.second != nullptr) {
        look("borrow_global" + place, spelling_.types().reference(found.first, false),
             *found.second, 0);
      }
      if (seen_.checks.size() > before) {
        seen_.borrowed.insert(found.first->structure);
      } else {
        add((found.second != nullptr ? "exists" : "!exists") + place);
      }
    }
  }

  void look(const std::string& text, const Type* type, const ConstantValue& value, int depth) {
    const Type* own = type->dereferenced();
    const std::string borrowed = type->is_reference() ? text : '&' + text;
    if (own->is(Kind::Bool)) {
      add(fmt::format("{}{}{}", value.number == Integer{} ? "!" : "",
                      type->is_reference() ? "*" : "", text));
    } else if (is_plain(own) && value.items.size() <= most_items) {
      add(fmt::format("{}{} == {}", type->is_reference() ? "*" : "", text,
                      proof::literal_of(spelling_.types(), own, value)));
    } else if (own->is(Kind::Vector)) {
      look_at_items(borrowed, own, value, depth);
    } else if (own->is(Kind::Struct) && own->structure->module == &spelling_.home()) {
      look_at_fields(text, own, value, depth);
    } else if (own->is(Kind::Struct) && depth < deepest_getters) {
      for (const Function& getter : own->structure->module->functions) {
        ask(getter, borrowed, own, value, depth);
      }
    }
  }

  void look_at_items(const std::string& borrowed, const Type* type, const ConstantValue& value,
                     int depth) {
    const Module* library = machine_.program().model().standard_module("vector");
    if (library == nullptr) {
      return;
    }
    add(fmt::format("{}::length({}) == {}", spelling_.path(*library), borrowed,
                    value.items.size()));
    for (std::size_t at = 0; at < std::min(value.items.size(), most_checks); ++at) {
      look(fmt::format("{}::borrow({}, {})", spelling_.path(*library), borrowed, at),
           spelling_.types().reference(type->element(), false), value.items[at], depth);
    }
  }

  void look_at_fields(const std::string& text, const Type* type, const ConstantValue& value,
                      int depth) {
    const std::vector<const Type*> parts = proof::parts_of(spelling_.types(), type, value);
    if (parts.size() != value.items.size() || type->structure->is_native) {
      return;
    }
    const Variant& variant = type->structure->variants[value.number.limbs[0]];
    if (type->structure->is_enum) {
      add(fmt::format("{} is {}::{}", text, type->structure->name, variant.name));
    }
    for (std::size_t at = 0; at < parts.size(); ++at) {
      look(fmt::format("{}.{}", text, variant.fields[at].name), parts[at], value.items[at], depth);
    }
  }

  /// Another module's struct shows itself only through functions that take nothing else.
  void ask(const Function& getter, const std::string& borrowed, const Type* type,
           const ConstantValue& value, int depth) {
    const Type* result = getter.result;
    if (getter.parameters.size() != 1 || result->is(Kind::Tuple) ||
        !is_callable(getter, spelling_.home()) || !(result->is_reference() || is_plain(result)) ||
        seen_.checks.size() >= most_checks) {
      return;
    }
    const Type* parameter = getter.parameters[0].type;
    const auto instance = parameter->dereferenced()->is(Kind::Struct)
                              ? instance_for(getter, parameter->dereferenced(), type)
                              : std::nullopt;
    if (!instance || parameter->is_mutable() ||
        (!parameter->is_reference() && (abilities_of(type, {}) & Copy) == 0)) {
      return;
    }
    const proof::Effect effect = proof::call_in(machine_, getter, *instance, {&value, 1});
    if (effect.failure) {
      play(scenario_, machine_);
      return;
    }
    const std::string given = parameter->is_reference()   ? borrowed
                              : borrowed.starts_with('&') ? borrowed.substr(1)
                                                          : '*' + borrowed;
    look(fmt::format("{}({})", spelling_.name(getter, {}), given),
         spelling_.types().substitute(result, *instance), effect.outputs[0], depth + 1);
  }

  const Scenario& scenario_;
  Machine& machine_;
  Spelling spelling_;
  Observation seen_;
};

/// A scenario's statements.
class Statements {
 public:
  Statements(const Program& program, const Scenario& scenario, std::span<const std::string> checks)
      : scenario_(scenario), spelling_(program, scenario), checks_(checks) {
    std::size_t first = 0;
    for (const Action& action : scenario.actions) {
      lines.push_back(binding(action, first) + expression(action) + ';');
      first += action.results.size();
    }
  }

  const Spelling& spelling() const { return spelling_; }

  bool leaves_undroppable() const {
    for (std::size_t at = 0; at < spelling_.variables().size(); ++at) {
      if ((abilities_of(spelling_.variables()[at].type, {}) & Drop) == 0 && !is_used(at, true)) {
        return true;
      }
    }
    return false;
  }

  std::vector<std::string> lines;
  /// Each parameter of the test, with its address.
  std::vector<std::pair<std::string, Integer>> signers;

 private:
  bool is_used(std::size_t variable, bool by_value) const {
    return std::ranges::any_of(
        scenario_.actions | std::views::transform(&Action::arguments) | std::views::join,
        [&](const Argument& one) {
          return one.variable == variable && !(by_value && one.type->is_reference());
        });
  }

  std::string binding(const Action& action, std::size_t first) const {
    std::vector<std::string> names;
    bool is_needed = false;
    for (std::size_t at = first; at < first + action.results.size(); ++at) {
      const auto& [name, type] = spelling_.variables()[at];
      const bool is_read = is_used(at, false) ||
                           (name.starts_with("result") &&
                            std::ranges::any_of(checks_, [&, &name = name](const std::string& one) {
                              return contains(one, name);
                            }));
      is_needed |= is_read || (abilities_of(type, {}) & Drop) == 0;
      names.push_back(is_read ? name : '_' + name);
    }
    if (action.kind == Action::Kind::Keep ||
        (action.kind == Action::Kind::Make &&
         (action.results[0]->is(Kind::Vector) || !action.results[0]->arguments.empty()))) {
      return fmt::format("let {}: {} = ", names[0], spelling_.name(action.results[0]));
    }
    return !is_needed          ? ""
           : names.size() == 1 ? fmt::format("let {} = ", names[0])
                               : fmt::format("let ({}) = ", fmt::join(names, ", "));
  }

  std::string signer(const Argument& argument) {
    const Integer& address = argument.literal.number;
    const auto is_lent = [&](const auto& one) {
      return one.second == address && one.first.starts_with("account");
    };
    const auto known =
        argument.type->is_reference() ? std::ranges::find_if(signers, is_lent) : signers.end();
    return known != signers.end()
               ? known->first
               : signers
                     .emplace_back(
                         fmt::format("{}_{}", argument.type->is_reference() ? "account" : "owned",
                                     signers.size() + 1),
                         address)
                     .first;
  }

  std::string text_of(const Argument& argument) {
    const Type* type = argument.type;
    return (type->is_mutable()     ? "&mut "
            : type->is_reference() ? "&"
                                   : "") +
           (argument.variable ? spelling_.variables()[*argument.variable].name
            : type->dereferenced()->is(Kind::Signer)
                ? signer(argument)
                : proof::literal_of(spelling_.types(), type, argument.literal));
  }

  std::string expression(const Action& action) {
    std::vector<std::string> given;
    std::ranges::transform(action.arguments, std::back_inserter(given),
                           [&](const Argument& one) { return text_of(one); });
    if (action.kind == Action::Kind::Make) {
      return proof::literal_from(action.results[0], action.variant, given);
    }
    return action.kind == Action::Kind::Keep
               ? given[0]
               : fmt::format("{}({})",
                             action.function == nullptr
                                 ? "move_to"
                                 : spelling_.name(*action.function, action.type_arguments),
                             fmt::join(given, ", "));
  }

  const Scenario& scenario_;
  Spelling spelling_;
  std::span<const std::string> checks_;
};

std::string expectation_of(const Failure& failure, const Spelling& spelling) {
  const std::string kind =
      failure.status == Status::Aborted ? fmt::format("abort_code = {}", failure.code.value_or(0))
      : failure.status == Status::ArithmeticError ? "arithmetic_error"
      : failure.status == Status::VectorError
          ? fmt::format("vector_error, minor_status = {}", failure.code.value_or(0))
          : fmt::format("major_status = {}", static_cast<int>(failure.status));
  const bool is_own = failure.location == nullptr || failure.location == &spelling.home();
  return fmt::format("{}, location = {}", kind, is_own ? "Self" : failure.location->full_name());
}

std::string acquires_of(const Program& program, const Scenario& scenario,
                        std::set<const Struct*> resources) {
  for (const Action& action : scenario.actions) {
    if (action.function != nullptr &&
        action.function->module == scenario.actions.back().function->module) {
      std::ranges::copy(program.acquired_by(*action.function) | std::views::keys,
                        std::inserter(resources, resources.end()));
    }
  }
  std::set<std::string_view> names;
  std::ranges::transform(resources, std::inserter(names, names.end()),
                         [](const Struct* one) { return one->name.text(); });
  return names.empty() ? "" : fmt::format(" acquires {}", fmt::join(names, ", "));
}

}  // namespace

Observation observe(const Scenario& scenario, Machine& machine) {
  return Observer(scenario, machine).run();
}

std::string test_text(const Program& program, const Scenario& scenario, const Playback& playback,
                      const Observation& observation) {
  Statements statements(program, scenario, observation.checks);
  std::vector<std::string>& lines = statements.lines;
  for (const std::string& check : observation.checks) {
    lines.push_back(fmt::format("assert!({}, {});", check, &check - observation.checks.data()));
  }
  const auto& failure = playback.effect.failure;
  std::string expected = failure ? expectation_of(*failure, statements.spelling()) : "";
  if (statements.leaves_undroppable()) {
    lines.push_back(fmt::format("abort {} // A value is left that cannot be dropped.", final_code));
    expected = failure ? expected : fmt::format("abort_code = {}, location = Self", final_code);
  }
  std::vector<std::string> addresses;
  std::vector<std::string> parameters;
  for (const auto& [signer, address] : statements.signers) {
    addresses.push_back(fmt::format("{} = @{}", signer, to_hexadecimal(address)));
    parameters.push_back(signer + ": signer");
  }
  return fmt::format("    #[test{}]\n{}    fun {}({}){} {{\n        {}\n    }}\n",
                     addresses.empty() ? "" : fmt::format("({})", fmt::join(addresses, ", ")),
                     expected.empty() ? "" : fmt::format("    #[expected_failure({})]\n", expected),
                     name_mark, fmt::join(parameters, ", "),
                     acquires_of(program, scenario, observation.borrowed),
                     fmt::join(lines, "\n        "));
}

std::string brief_text(const Program& program, const Scenario& scenario) {
  std::string text = fmt::format("{}", fmt::join(Statements(program, scenario, {}).lines, " "));
  text.pop_back();
  return text;
}

}  // namespace assay::move::killing
