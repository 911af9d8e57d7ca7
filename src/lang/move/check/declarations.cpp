#include <algorithm>
#include <array>
#include <set>

#include "lang/move/check/check.h"

namespace assay::move {
namespace {

using Kind = Type::Kind;

constexpr std::size_t most_parameters = 255;

bool is_reserved(std::string_view name) {
  constexpr std::array<std::string_view, 12> words{
      "Self",          "address",           "signer", "bool",   "vector", "move_to", "move_from",
      "borrow_global", "borrow_global_mut", "exists", "freeze", "assert"};
  const auto width = width_named(name);
  return std::ranges::count(words, name) > 0 || (width && !is_signed(*width));
}

bool holds_function(const Type* type) {
  return type->is(Kind::Function) || std::ranges::any_of(type->arguments, holds_function);
}

class DeclarationChecker {
 public:
  DeclarationChecker(const Model& model, const Module& module, Diagnostics& diagnostics)
      : model_(model), module_(module), diagnostics_(diagnostics) {}

  void run() {
    if (module_.name.text() == "Self" || module_.name.text().starts_with('_')) {
      diagnostics_.error(module_.name, "a module cannot be named `{}`", module_.name);
    }
    check_attributes(module_.attributes);
    check_friends();
    for (const Struct& structure : module_.structs) {
      check(structure);
    }
    for (const Function& function : module_.functions) {
      check(function);
    }
    for (const Constant& constant : module_.constants) {
      check_name(constant, true);
    }
    if (module_.kind == Module::Kind::Script) {
      check_script();
    }
  }

 private:
  template <typename Item, typename Name>
  void check_distinct(std::span<Item> items, const Name& name_of) {
    std::set<std::string_view> seen;
    for (const Item& item : items) {
      const Span name = std::invoke(name_of, item);
      if (!seen.insert(name.text()).second && name.text() != "_") {
        diagnostics_.error(name, "`{}` is given twice", name);
      }
    }
  }

  void check_attributes(std::span<Attribute> attributes) {
    check_distinct(attributes, &Attribute::name);
    for (const Attribute& attribute : attributes) {
      check_attributes(attribute.arguments.value_or(std::span<Attribute>()));
    }
  }

  void check_capital(Span name) {
    if (name.text()[0] < 'A' || name.text()[0] > 'Z') {
      diagnostics_.error(name, "the name of a type, variant or constant begins with a capital");
    }
  }

  void check_name(const Declaration& declaration, bool is_capitalised) {
    check_attributes(declaration.attributes);
    const Span name = declaration.name;
    if (is_reserved(name.text())) {
      diagnostics_.error(name, "the name `{}` is reserved", name);
    } else if (is_capitalised) {
      check_capital(name);
    } else if (name.text().starts_with('_')) {
      diagnostics_.error(name, "a function's name cannot begin with `_`");
    }
  }

  void check_friends() {
    for (std::size_t at = 0; at < module_.friend_modules.size(); ++at) {
      const Module* other = module_.friend_modules[at];
      const Span where = module_.friends[at].span;
      if (other == &module_) {
        diagnostics_.error(where, "a module cannot be its own friend");
      } else if (other->numeric_address != module_.numeric_address) {
        diagnostics_.error(where, "a friend must have this module's address");
      } else if (std::ranges::count(std::span(module_.friend_modules).first(at), other) > 0) {
        diagnostics_.error(where, "this friend is declared twice");
      }
    }
    const auto with = [&](Visibility visibility) {
      return std::ranges::find(module_.functions, visibility, &Function::visibility);
    };
    if (with(Visibility::Package) != module_.functions.end() &&
        with(Visibility::Friend) != module_.functions.end()) {
      diagnostics_
          .error(with(Visibility::Package)->name,
                 "a module cannot have both `package` and `friend` functions")
          .note(with(Visibility::Friend)->name, "this one is `friend`");
    }
  }

  /// Reports the phantom parameters that a value of this type would really hold.
  void check_phantoms(const Type* type, const Struct& owner, Span where) {
    if (type->is(Kind::Parameter) && owner.type_parameters[type->index].is_phantom) {
      diagnostics_.error(where, "the phantom `{}` can only be the argument for another phantom",
                         describe(type, owner.type_parameters));
    }
    for (std::size_t at = 0; at < type->arguments.size(); ++at) {
      if (!type->is(Kind::Struct) || !type->structure->type_parameters[at].is_phantom) {
        check_phantoms(type->arguments[at], owner, where);
      }
    }
  }

  void check(const Field& field, const Struct& owner) {
    const Span where = field.written->span;
    const std::string shown = describe(field.type, owner.type_parameters);
    if (field.type->is_reference() || field.type->is(Kind::Tuple)) {
      diagnostics_.error(where, "a field cannot have the type `{}`", shown);
      return;
    }
    check_value_type(field.type, where, owner.type_parameters);
    check_phantoms(field.type, owner, where);
    if (const auto missing = static_cast<Abilities>(needed_of_fields(owner.abilities) &
                                                    ~abilities_of(field.type, {}))) {
      diagnostics_.error(where, "`{}` lacks the ability `{}`, which the fields of `{}` need", shown,
                         describe(missing), owner.name);
    }
  }

  void check_value_type(const Type* type, Span where, TypeParameters in_scope) {
    check_type(type, where, in_scope, diagnostics_);
    if (holds_function(type)) {
      require_version(model_.dialect().version, Version::V2_2, where, "function values",
                      diagnostics_);
    }
  }

  void check(const Struct& structure) {
    check_name(structure, true);
    check_distinct(structure.type_parameters, &TypeParameter::name);
    check_distinct(structure.variants, &Variant::name);
    for (const Variant& variant : structure.variants) {
      if (structure.is_enum) {
        check_capital(variant.name);
      }
      if (!variant.is_positional) {
        check_distinct(variant.fields, &Field::span);
      }
      for (const Field& field : variant.fields) {
        check(field, structure);
      }
    }
  }

  void check(const Function& function) {
    check_name(function, false);
    check_distinct(function.type_parameters, &TypeParameter::name);
    check_distinct(function.parameters, &Field::span);
    if (function.is_inline && (function.is_entry || function.is_native)) {
      diagnostics_.error(function.name, "an inline function cannot be `entry` or `native`");
    }
    if (function.parameters.size() > most_parameters) {
      diagnostics_.error(function.name, "this is past the limit of {} parameters", most_parameters);
    }
    for (const Field& parameter : function.parameters) {
      const Span where = parameter.written->span;
      if (parameter.type->is(Kind::Tuple)) {
        diagnostics_.error(where, "a parameter cannot be a tuple");
      } else if (function.is_inline && parameter.type->is(Kind::Function)) {
        check_type(parameter.type, where, function.type_parameters, diagnostics_);
        check_value_type(parameter.type->result(), where, function.type_parameters);
      } else {
        check_value_type(parameter.type, where, function.type_parameters);
      }
    }
    if (function.written_result != nullptr) {
      check_value_type(function.result, function.written_result->span, function.type_parameters);
    }
  }

  void check_script() {
    if (module_.functions.size() != 1 || !module_.structs.empty() || !module_.friends.empty()) {
      diagnostics_.error(module_.name, "a script has one function, and no structs or friends");
      return;
    }
    const Function& main = module_.functions.front();
    if (!main.result->is_unit() || main.is_native || main.is_inline ||
        main.visibility != Visibility::Private) {
      diagnostics_.error(main.name, "a script's function has no modifiers, and returns nothing");
    }
  }

  const Model& model_;
  const Module& module_;
  Diagnostics& diagnostics_;
};

}  // namespace

void check_declarations(const Model& model, const Module& module, Diagnostics& diagnostics) {
  DeclarationChecker(model, module, diagnostics).run();
}

}  // namespace assay::move
