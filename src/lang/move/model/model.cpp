#include "lang/move/model/model.h"

#include <algorithm>

#include "base/interrupt.h"
#include "lang/move/model/scope.h"

namespace assay::move {

std::optional<SpecItem> ModuleSpecs::find(std::string_view name) const {
  const auto found = items.find(name);
  return found == items.end() ? std::nullopt : std::optional(found->second);
}

Member Module::member(std::string_view wanted) const {
  const auto found = members.find(wanted);
  return found == members.end() ? Member{} : found->second;
}

std::string Module::full_name() const {
  return kind == Kind::Script ? "script"
                              : fmt::format("{}::{}", to_hexadecimal(numeric_address), name);
}

std::string full_name(const Declaration& declaration) {
  return fmt::format("{}::{}", declaration.module->full_name(), declaration.name);
}

bool is_visible(const Declaration& declaration, const Module& from) {
  const Module& home = *declaration.module;
  switch (declaration.visibility) {
    case Visibility::Public:
      return true;
    case Visibility::Friend:
      return &home == &from || std::ranges::count(home.friend_modules, &from) > 0;
    case Visibility::Package:
      return home.package == from.package && home.numeric_address == from.numeric_address &&
             from.kind != Module::Kind::Script;
    default:
      return &home == &from;
  }
}

Model::Model(std::span<const Package> packages, Dialect dialect, Diagnostics& diagnostics)
    : dialect_(dialect) {
  std::vector<std::pair<ModuleSyntax, const Package*>> specs;
  for (const Package& package : packages) {
    for (const Source& source : package.sources) {
      throw_if_interrupted();
      for (ModuleSyntax& syntax : parse_file(source, dialect, arena_, diagnostics)) {
        if (syntax.kind == ModuleSyntax::Kind::Specs) {
          specs.emplace_back(std::move(syntax), &package);
        } else {
          add_module(std::move(syntax), package, diagnostics);
        }
      }
    }
  }
  // A module that did not parse would be missed wherever it is named.
  if (!diagnostics.empty()) {
    return;
  }
  for (auto& [syntax, package] : specs) {
    add_specs(std::move(syntax), *package, diagnostics);
  }
  for (Module& module : modules_) {
    module.is_in_root = module.package == packages.data();
    declare_members(module, diagnostics);
  }
  for (Module& module : modules_) {
    declare_aliases(module, diagnostics);
    resolve_signatures(module, diagnostics);
  }
}

void Model::add_module(ModuleSyntax syntax, const Package& package, Diagnostics& diagnostics) {
  Module& module = modules_.emplace_back(std::move(syntax), package);
  module.index = static_cast<std::uint32_t>(modules_.size() - 1);
  const auto address = module.kind == Module::Kind::Script
                           ? std::nullopt
                           : resolve_address(module.address, package, diagnostics);
  if (!address) {
    return;
  }
  module.numeric_address = *address;
  const auto [known, is_new] = by_name_.try_emplace({module.name.text(), *address}, &module);
  if (!is_new) {
    diagnostics.error(module.name, "the module `{}` is declared twice", module.full_name())
        .note(known->second->name, "first here");
  }
}

void Model::add_specs(ModuleSyntax syntax, const Package& package, Diagnostics& diagnostics) {
  const auto address = resolve_address(syntax.address, package, diagnostics);
  const auto found = address ? by_name_.find({syntax.name.text(), *address}) : by_name_.end();
  if (found != by_name_.end()) {
    std::ranges::copy(syntax.specs, std::back_inserter(found->second->specs));
    std::ranges::copy(syntax.uses, std::back_inserter(found->second->uses));
  } else if (address) {
    diagnostics.error(syntax.name, "there is no module `{}` for these specs", syntax.name);
  }
}

void Model::declare_members(Module& module, Diagnostics& diagnostics) {
  ByName<Span> names;
  const auto declare = [&](Declaration& declaration, Member member) {
    declaration.module = &module;
    if (const auto [first, is_new] = names.try_emplace(declaration.name.text(), declaration.name);
        !is_new) {
      diagnostics.error(declaration.name, "`{}` is declared twice", declaration.name)
          .note(first->second, "also here");
    }
    module.members.try_emplace(declaration.name.text(), member);
  };
  for (Struct& structure : module.structs) {
    structure.index = struct_count_++;
    declare(structure, {.structure = &structure});
  }
  for (Constant& constant : module.constants) {
    declare(constant, {.constant = &constant});
  }
  for (Function& function : module.functions) {
    function.index = function_count_++;
    declare(function, {.function = &function});
  }
}

void Model::declare_aliases(Module& module, Diagnostics& diagnostics) const {
  Scope scope(*this, module, diagnostics);
  for (const Use& use : module.uses) {
    const Alias alias = scope.resolve(use);
    ByName<Alias>& aliases = use.member ? module.member_aliases : module.module_aliases;
    const auto [first, is_new] = aliases.try_emplace(use.alias.text(), alias);
    // A spec file repeats the `use`s of its module.
    const bool repeats = !is_new && first->second.name.source != use.alias.source;
    if ((!is_new && !repeats) || (use.member && module.member(use.alias.text()))) {
      diagnostics.error(use.alias, "`{}` already names something in this module", use.alias);
    }
  }
  for (const Path& name : module.friends) {
    if (const Module* other = scope.module(name)) {
      module.friend_modules.push_back(other);
    }
  }
}

void Model::resolve_signatures(Module& module, Diagnostics& diagnostics) const {
  Scope scope(*this, module, diagnostics);
  for (const Struct& structure : module.structs) {
    scope.type_parameters = structure.type_parameters;
    for (const Variant& variant : structure.variants) {
      for (Field& field : variant.fields) {
        field.type = scope.type(*field.written);
        // A function in a field has whatever abilities the struct needs of it.
        if (const Type* type = field.type; type->is(Type::Kind::Function)) {
          field.type = types().function(type->parameters(), type->result(),
                                        type->abilities | needed_of_fields(structure.abilities));
        }
      }
    }
  }
  for (Function& function : module.functions) {
    scope.resolve(function);
  }
  scope.type_parameters = {};
  for (Constant& constant : module.constants) {
    constant.type = scope.type(*constant.written);
  }
}

const Module* Model::find_module(const Integer& address, std::string_view name) const {
  const auto found = by_name_.find({name, address});
  return found == by_name_.end() ? nullptr : found->second;
}

const ModuleSpecs& Model::specs_of(const Module& module) const {
  return *module.parsed_specs.get([&] {
    auto specs = std::make_unique<ModuleSpecs>();
    for (const Span& span : module.specs) {
      if (SpecBlock* block = parse_spec(span, dialect_, specs->arena, specs->diagnostics)) {
        specs->blocks.push_back(block);
      }
    }
    for (const SpecBlock* block : specs->blocks) {
      if (block->kind == SpecBlock::Kind::Schema) {
        specs->items.emplace(block->name.text(), SpecItem{&module, block});
      }
      for (const SpecMember& member : block->members) {
        if (member.kind == SpecMember::Kind::Function || member.kind == SpecMember::Kind::Global) {
          specs->items.emplace(member.name.text(), SpecItem{&module, block, &member});
        }
      }
    }
    return specs;
  });
}

}  // namespace assay::move
