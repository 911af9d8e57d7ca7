#include "lang/move/model/scope.h"

#include <algorithm>

#include "base/text.h"

namespace assay::move {
namespace {

bool is_capitalised(std::string_view name) { return name[0] >= 'A' && name[0] <= 'Z'; }

}  // namespace

std::optional<Integer> resolve_address(Span written, const Package& package,
                                       Diagnostics& diagnostics) {
  const std::string_view text = written.text();
  if (text[0] >= '0' && text[0] <= '9') {
    const auto number = parse_number(text);
    if (!number) {
      diagnostics.error(written, "`{}` is not an address of at most 32 bytes", shorten(text, 80));
    }
    return number;
  }
  if (const auto known = package.addresses.find(text); known != package.addresses.end()) {
    return known->second;
  }
  diagnostics.error(written, "the address `{}` has no value", text).next_step = fmt::format(
      "add it to [addresses] in Move.toml, or pass --named-addresses {}=0x...; if it is another "
      "package's, add that to [dependencies]",
      text);
  return std::nullopt;
}

std::string suggest_among(std::string_view wrong, std::span<const std::string_view> names) {
  const std::string_view nearest = nearest_name(wrong, names);
  return nearest.empty() ? "" : fmt::format("did you mean `{}`?", nearest);
}

const Alias* Scope::alias(std::string_view name, bool of_member) const {
  for (const Alias& one : local_aliases_ | std::views::reverse) {
    if (one.name.text() == name && static_cast<bool>(one.member) == of_member) {
      return &one;
    }
  }
  const ByName<Alias>& aliases = of_member ? module_.member_aliases : module_.module_aliases;
  const auto found = aliases.find(name);
  return found == aliases.end() ? nullptr : &found->second;
}

const Module* Scope::module_at(Span address, Span name) {
  const auto number = resolve_address(address, *module_.package, diagnostics_);
  const Module* found = number ? model_.find_module(*number, name.text()) : nullptr;
  if (number && found == nullptr) {
    std::vector<std::string_view> names;
    for (const Module& other : model_.modules()) {
      if (other.numeric_address == *number) {
        names.push_back(other.name.text());
      }
    }
    const std::string hint = suggest_among(name.text(), names);
    diagnostics_.error(join(address, name), "there is no module `{}::{}`", address, name)
        .next_step =
        hint.empty() ? "add the package that has it to [dependencies] in Move.toml" : hint;
  }
  return found;
}

Scope::Found Scope::member_named(Span name) const {
  const Alias* known = alias(name.text(), true);
  const Module* home = known != nullptr ? known->module : &module_;
  const std::string_view member = (known != nullptr ? known->member : name).text();
  return {home, member, home != nullptr ? home->member(member) : Member{}};
}

Scope::Found Scope::find(const Path& path) {
  std::span<const Span> parts = path.parts;
  if (parts.size() == 1) {
    return member_named(parts[0]);
  }
  const std::string_view first = parts[0].text();
  const Alias* known = alias(first, false);
  const Module* home = known != nullptr ? known->module : first == "Self" ? &module_ : nullptr;
  const bool names_module = known != nullptr || home != nullptr;
  // With three parts, the first may be an address or a module, and one name is often both.
  const bool names_enum =
      parts.size() == 3 && home != nullptr && home->member(parts[1].text()).structure != nullptr;
  if (parts.size() == 2 && !names_module) {
    Found owner = member_named(parts[0]);
    owner.variant = parts[1];
    if (owner.member.structure == nullptr && owner.module != nullptr) {
      diagnostics_.error(parts[0], "`{}` is no module or enum in scope here", first).next_step =
          fmt::format("bring it in with `use ADDRESS::{};`", first);
      return {};
    }
    return owner;
  }
  if (parts.size() == 2 || names_enum) {
    parts = parts.subspan(1);
  } else {
    home = module_at(parts[0], parts[1]);
    parts = parts.subspan(2);
  }
  if (home == nullptr) {
    return {};
  }
  return {home, parts[0].text(), home->member(parts[0].text()),
          parts.size() > 1 ? parts[1] : Span{}};
}

void Scope::report_missing(const Path& path, const Found& found, std::string_view wanted,
                           std::vector<std::string_view> other_names) {
  if (found.module == nullptr) {
    return;
  }
  if (found.member) {
    diagnostics_.error(path.name(), "`{}` is not a {}", path.name(), wanted);
    return;
  }
  for (const auto& [name, member] : found.module->members) {
    other_names.push_back(name);
  }
  diagnostics_.error(path.name(), "there is no {} `{}`", wanted, path.name()).next_step =
      suggest_among(found.name, other_names);
}

const Module* Scope::module(const Path& path) {
  if (path.parts.size() == 2) {
    return module_at(path.parts[0], path.parts[1]);
  }
  if (const Alias* known = path.is_simple() ? alias(path.last(), false) : nullptr) {
    return known->module;
  }
  if (path.span.text() == "Self") {
    return &module_;
  }
  diagnostics_.error(path.span, "`{}` is not a module", path.span);
  return nullptr;
}

Alias Scope::resolve(const Use& use) {
  Alias result{use.alias, module_at(use.address, use.module), use.member};
  if (use.alias.text() == "Self") {
    diagnostics_.error(use.alias, "`Self` cannot be an alias");
  }
  if (result.module == nullptr || !use.member) {
    return result;
  }
  const Member member = result.module->member(use.member.text());
  if (!member && module_.is_in_root && !model_.specs_of(*result.module).find(use.member.text())) {
    const Path path{use.member, {&result.member, 1}};
    report_missing(path, {result.module, use.member.text()}, "function, type or constant");
    result.module = nullptr;
  } else if (member && member.function == nullptr && !is_capitalised(use.alias.text())) {
    diagnostics_.error(use.alias, "the alias of a type or constant begins with a capital letter");
  }
  return result;
}

std::size_t Scope::enter(std::span<const Use> uses) {
  const std::size_t mark = local_aliases_.size();
  for (const Use& use : uses) {
    if (const Alias* known = alias(use.alias.text(), static_cast<bool>(use.member));
        std::ranges::any_of(std::span(local_aliases_).subspan(mark),
                            [&](const Alias& one) { return &one == known; })) {
      diagnostics_.error(use.alias, "`{}` already names something in this block", use.alias);
    }
    local_aliases_.push_back(resolve(use));
  }
  return mark;
}

void Scope::resolve(Signature& signature) {
  type_parameters = signature.type_parameters;
  for (Field& parameter : signature.parameters) {
    parameter.type = type(*parameter.written);
  }
  signature.result =
      signature.written_result == nullptr ? &types::unit : type(*signature.written_result);
}

const Type* Scope::type(const TypeSyntax& written) {
  try {
    return compose(written);
  } catch (const TypeTooLarge&) {
    diagnostics_.error(written.span, "this type is past the limit of {} parts", most_type_nodes);
    return &types::error;
  }
}

const Type* Scope::compose(const TypeSyntax& written) {
  std::vector<const Type*> parts;
  for (const TypeSyntax* item : written.path.type_arguments.value_or(written.items)) {
    parts.push_back(compose(*item));
  }
  TypeTable& table = model_.types();
  switch (written.kind) {
    case TypeSyntax::Kind::Named:
      return named_type(written.path, parts);
    case TypeSyntax::Kind::Tuple:
      return table.tuple(parts);
    case TypeSyntax::Kind::Function:
      return table.function(Types(parts).first(parts.size() - 1), parts.back(), written.abilities);
    default:
      return table.reference(parts[0], written.kind == TypeSyntax::Kind::MutableReference);
  }
}

const Type* Scope::built_in_type(std::string_view name) const {
  if (const auto width = width_named(name)) {
    return is_signed(*width) && !model_.has(Version::V2_3) ? nullptr : types::integer(*width);
  }
  if (in_spec && (name == "num" || name == "range")) {
    return name == "num" ? &types::number : &types::range;
  }
  return name == "bool"      ? &types::boolean
         : name == "address" ? &types::address
         : name == "signer"  ? &types::signer
                             : nullptr;
}

const Type* Scope::named_type(const Path& path, Types arguments) {
  const auto takes = [&](std::size_t count) {
    if (arguments.size() != count) {
      diagnostics_.error(path.name(), "`{}` takes {}, but has {}", path.name(),
                         count_of(count, "type argument"), arguments.size());
    }
    return arguments.size() == count;
  };
  if (path.is_simple()) {
    const std::string_view name = path.last();
    const auto parameter = std::ranges::find(
        type_parameters, name, [](const TypeParameter& one) { return one.name.text(); });
    // In a spec, a struct hides a type parameter of the same name.
    const bool is_hidden = in_spec && module_.member(name).structure != nullptr;
    const Type* plain = parameter != type_parameters.end() && !is_hidden
                            ? model_.types().parameter(parameter - type_parameters.begin())
                        : name == "_" && placeholder ? placeholder(path.span)
                                                     : built_in_type(name);
    if (plain != nullptr) {
      return takes(0) ? plain : &types::error;
    }
    if (name == "vector") {
      return takes(1) ? model_.types().vector(arguments[0]) : &types::error;
    }
  }
  const Found found = find(path);
  if (found.member.structure == nullptr || found.variant) {
    report_missing(path, found, "type", {"address", "signer", "bool", "vector", "u64", "u128"});
    return &types::error;
  }
  return takes(found.member.structure->type_parameters.size())
             ? model_.types().structure(*found.member.structure, arguments)
             : &types::error;
}

}  // namespace assay::move
