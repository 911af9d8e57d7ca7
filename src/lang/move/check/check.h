// Type checking. What depends on the flow of control, or on where a function is inlined, is
// checked in compile/.
#pragma once

#include <memory>
#include <vector>

#include "lang/move/model/model.h"

namespace assay::move {

struct Local {
  Span name;
  const Type* type = nullptr;
};

/// A function's body, parsed and typed.
struct Body {
  Arena arena;
  /// Null if there are diagnostics.
  const Expr* root = nullptr;
  /// The parameters come first.
  std::vector<Local> locals;
  Diagnostics diagnostics;
};

/// `text` is the function's body, or a changed copy of it.
std::unique_ptr<Body> check_body(const Model& model, const Function& function, Span text);
/// Types the specs outside function bodies, on the first call. Gives what goes with each block.
std::span<const std::shared_ptr<Body>> checked_specs(const Model& model, const Module& module);
void check_specs(const Model& model, const Module& module, Diagnostics& diagnostics);
/// Gives each constant its value.
void check_constants(Model& model, Diagnostics& diagnostics);
/// Names, abilities, phantoms, friends, and structs that contain themselves.
void check_declarations(const Model& model, const Module& module, Diagnostics& diagnostics);
/// No struct may hold itself, or nest so deeply that walking a value would overflow the stack.
void check_nesting(const Model& model, Diagnostics& diagnostics);

/// Reports type arguments that are references or tuples, or lack an ability.
void check_type(const Type* type, Span where, TypeParameters in_scope, Diagnostics& diagnostics);
void check_type_argument(const Type* argument, const TypeParameter& parameter, Span where,
                         TypeParameters in_scope, Diagnostics& diagnostics);
/// Reports values that no arm matches, and arms that match nothing new.
void check_coverage(const Expr& match, Diagnostics& diagnostics);

/// The locals from outside that a typed lambda uses, in order of first use.
std::vector<std::uint32_t> captures_of(const Expr& lambda);
/// For a lambda such as `|x| f(a, x, 1)`, which only fixes some arguments of a function: a bit for
/// each fixed one. Such a lambda can be stored, and equals others like it.
std::optional<std::uint64_t> fixed_arguments(const Expr& lambda);
/// Whether a value that refers to the function may outlive an upgrade of its module.
bool is_persistent(const Function& function);

}  // namespace assay::move
