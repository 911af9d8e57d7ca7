// What names mean at one place in a module. Locals are the checker's affair.
#pragma once

#include <functional>

#include "lang/move/model/model.h"

namespace assay::move {

/// Of a number or a named address. Nothing after an error.
std::optional<Integer> resolve_address(Span written, const Package& package,
                                       Diagnostics& diagnostics);

/// The name of those given that is nearest to a misspelt one, as a next step; or nothing.
std::string suggest_among(std::string_view wrong, std::span<const std::string_view> names);

class Scope {
 public:
  Scope(const Model& model, const Module& module, Diagnostics& diagnostics)
      : model_(model), module_(module), diagnostics_(diagnostics) {}

  /// Where a path leads, whether or not anything is declared there.
  struct Found {
    /// Null if an error has been reported.
    const Module* module = nullptr;
    std::string_view name;
    Member member;
    Span variant;
  };

  Found find(const Path& path);
  /// Reports that `found` is not a `wanted`.
  void report_missing(const Path& path, const Found& found, std::string_view wanted,
                      std::vector<std::string_view> other_names = {});
  const Module* module(const Path& path);
  const Type* type(const TypeSyntax& written);
  /// Makes the signature's type parameters the ones in scope.
  void resolve(Signature& signature);
  Alias resolve(const Use& use);

  /// Returns what `leave` takes.
  std::size_t enter(std::span<const Use> uses);
  void leave(std::size_t mark) { local_aliases_.resize(mark); }
  const std::vector<Alias>& local_aliases() const { return local_aliases_; }
  void restore(std::vector<Alias> aliases) { local_aliases_ = std::move(aliases); }

  TypeParameters type_parameters;
  /// Where set, `_` is a type, and this makes it.
  std::function<const Type*(Span)> placeholder;
  bool in_spec = false;

 private:
  const Alias* alias(std::string_view name, bool of_member) const;
  const Module* module_at(Span address, Span name);
  Found member_named(Span name) const;
  const Type* compose(const TypeSyntax& written);
  const Type* named_type(const Path& path, Types arguments);
  const Type* built_in_type(std::string_view name) const;

  const Model& model_;
  const Module& module_;
  Diagnostics& diagnostics_;
  std::vector<Alias> local_aliases_;
};

}  // namespace assay::move
