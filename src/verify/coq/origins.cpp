#include "verify/coq/origins.h"

#include <algorithm>
#include <system_error>

#include "base/text.h"

namespace assay::verify::coq {
namespace {

using Kind = Assumption::Kind;
using Role = Declaration::Role;

bool is_proof_role(Role role) { return role == Role::Theorem || role == Role::Definition; }

/// The name of the declaration from which Coq derives this one's.
std::string_view without_derived_suffix(std::string_view name) {
  for (const std::string_view mark :
       {"_obligation_", "_subproof", "_admitted", "_tcc", "_terminate"}) {
    if (const std::size_t at = name.rfind(mark); at != std::string_view::npos) {
      return name.substr(0, at);
    }
  }
  return name;
}

}  // namespace

std::string_view label_of(std::string_view name) { return name.substr(name.rfind('.') + 1); }

const Origins::Text& Origins::text_of(std::size_t library) {
  const auto [known, is_new] = texts_.try_emplace(library);
  Text& text = known->second;
  if (!is_new) {
    return text;
  }
  const fs::path& compiled = graph_.libraries[library].file;
  std::error_code absent;
  if (const auto id = shop_.tree.unit_of(compiled)) {
    text.file = shop_.unit(*id).path;
    text.outline =
        outline_of(Source(text.file, read_unit(shop_.unit(*id))), shop_.target(*id).group->folder);
  } else if (const fs::path source = shop_.tree.original_of(compiled).replace_extension(".v");
             fs::is_regular_file(source, absent)) {
    text.file = source;
    text.outline = outline_of(Source(source), source.parent_path());
  }
  for (const Declaration& declaration : text.outline.declarations) {
    // Of two with one name, a proof outranks an assumption: a hole must never pass for an axiom.
    const Declaration*& entry = text.by_name[declaration.name];
    if (entry == nullptr || entry->aborted ||
        (!declaration.aborted && declaration.role < entry->role)) {
      entry = &declaration;
    }
    text.by_label.emplace(label_of(declaration.name), &declaration);
  }
  return text;
}

std::string_view Origins::name_in_library(const Node& node) const {
  const std::string& library = graph_.libraries[node.origin_library].name;
  return std::string_view(node.origin)
      .substr(node.origin.starts_with(library + '.') ? library.size() + 1 : 0);
}

const Declaration* Origins::find(std::size_t library, std::string_view name) {
  const auto& by_name = text_of(library).by_name;
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

const Declaration* Origins::declaration_of(const Node& node) {
  const Declaration* found = find(node.origin_library, name_in_library(node));
  return found != nullptr && found->role < Role::Module ? found : nullptr;
}

const Declaration* Origins::enclosing_module(const Node& node) {
  for (std::string_view name = name_in_library(node); contains(name, ".");) {
    name = name.substr(0, name.rfind('.'));
    if (const Declaration* found = find(node.origin_library, name)) {
      return found;
    }
  }
  return nullptr;
}

Place Origins::place_of(const Node& node) {
  const auto& morphisms = text_of(node.origin_library).outline.morphisms;
  if (const auto found = morphisms.find(name_in_library(node)); found != morphisms.end()) {
    return found->second;
  }
  for (const Declaration* found :
       {declaration_of(node),
        find(node.origin_library, without_derived_suffix(name_in_library(node))),
        enclosing_module(node)}) {
    if (found != nullptr) {
      return found->place;
    }
  }
  return {text_of(node.origin_library).file};
}

/// `Include` leaves no trace of where a field came from, so only its label can be looked up.
bool Origins::is_included_axiom(const Node& node, std::span<const std::size_t> libraries) {
  bool is_assumed = false;
  for (const std::size_t library : libraries) {
    const auto [first, last] = text_of(library).by_label.equal_range(label_of(node.origin));
    for (auto at = first; at != last; ++at) {
      if (at->second->admitted) {
        return false;
      }
      is_assumed = is_assumed || at->second->role == Role::Assumption;
    }
  }
  return is_assumed;
}

std::optional<Kind> Origins::kind_of(const Node& node, std::span<const std::size_t> libraries) {
  if (node.form != Node::Form::Assumed && node.form != Node::Form::Premise) {
    return node.disabled_checks.empty() ? std::nullopt : std::optional(Kind::DisabledCheck);
  }
  const fs::path& file = graph_.libraries[node.origin_library].file;
  if (node.form == Node::Form::Premise && !is_within(file, shop_.tree.path())) {
    return std::nullopt;
  }
  if (shop_.coq.has_standard_axioms(file)) {
    return Kind::Standard;
  }
  const Declaration* declaration = declaration_of(node);
  const bool is_unfinished =
      (declaration != nullptr && is_proof_role(declaration->role)) ||
      (declaration == nullptr && without_derived_suffix(node.origin) != node.origin) ||
      label_of(node.origin) == "proof_admitted";
  if (is_unfinished) {
    return Kind::Hole;
  }
  if (node.form == Node::Form::Premise) {
    return std::nullopt;
  }
  // An axiom can be allowed, so it takes a declaration to be one. Without source there is no
  // telling.
  const Declaration* module = enclosing_module(node);
  const bool is_declared = (declaration != nullptr && declaration->role == Role::Assumption) ||
                           (module != nullptr && module->role == Role::AssumedModule) ||
                           text_of(node.origin_library).file.empty() ||
                           is_included_axiom(node, libraries);
  return is_declared ? Kind::Axiom : Kind::Hole;
}

}  // namespace assay::verify::coq
