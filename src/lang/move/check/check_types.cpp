#include <algorithm>

#include "lang/move/check/check.h"

namespace assay::move {
namespace {

using Kind = Type::Kind;

constexpr int deepest_struct = 128;

/// How deeply each struct nests, leaving aside its type arguments.
class Depths {
 public:
  explicit Depths(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  int of(const Struct& structure) {
    if (const auto known = depths_.find(&structure); known != depths_.end()) {
      if (known->second == under_way) {
        diagnostics_.error(structure.name, "`{}` contains itself", structure.name);
      }
      return std::max(known->second, 0);
    }
    const Nesting nesting(open_);
    depths_[&structure] = under_way;
    int depth = open_ > deepest_struct ? open_ : 1;
    for (const Variant& variant : structure.variants) {
      for (const Field& field : variant.fields) {
        depth = depth > deepest_struct ? depth : std::max(depth, 1 + of(field.type));
      }
    }
    if (depth > deepest_struct) {
      diagnostics_.error(structure.name, "`{}` nests past the limit of {}", structure.name,
                         deepest_struct);
      depth = 1;
    }
    return depths_[&structure] = depth;
  }

 private:
  static constexpr int under_way = -1;

  int of(const Type* type) {
    int inner = 0;
    for (const Type* argument : type->is(Kind::Function) ? Types() : type->arguments) {
      inner = std::max(inner, of(argument));
    }
    return inner + (type->is(Kind::Struct) ? of(*type->structure) : type->is(Kind::Vector) ? 1 : 0);
  }

  Diagnostics& diagnostics_;
  boost::unordered_flat_map<const Struct*, int> depths_;
  int open_ = 0;
};

}  // namespace

void check_type_argument(const Type* argument, const TypeParameter& parameter, Span where,
                         TypeParameters in_scope, Diagnostics& diagnostics) {
  if (argument->is_reference() || argument->is(Kind::Tuple)) {
    diagnostics.error(where, "`{}` cannot be a type argument", describe(argument, in_scope));
    return;
  }
  check_type(argument, where, in_scope, diagnostics);
  if (const auto missing =
          static_cast<Abilities>(parameter.constraints & ~abilities_of(argument, in_scope))) {
    Diagnostic& error = diagnostics.error(where, "`{}` lacks the ability `{}`",
                                          describe(argument, in_scope), describe(missing));
    if (parameter.name) {
      error.note(parameter.name, "which this type parameter needs");
    }
  }
}

void check_type(const Type* type, Span where, TypeParameters in_scope, Diagnostics& diagnostics) {
  for (std::size_t at = 0; at < type->arguments.size(); ++at) {
    const Type* part = type->arguments[at];
    if (type->is(Kind::Struct) || type->is(Kind::Vector)) {
      check_type_argument(
          part, type->is(Kind::Struct) ? type->structure->type_parameters[at] : TypeParameter{},
          where, in_scope, diagnostics);
    } else if ((part->is(Kind::Tuple) && (!type->is(Kind::Function) || part != type->result())) ||
               (part->is_reference() && type->is_reference())) {
      diagnostics.error(where, "`{}` cannot be part of `{}`", describe(part, in_scope),
                        describe(type, in_scope));
    } else {
      check_type(part, where, in_scope, diagnostics);
    }
  }
}

void check_nesting(const Model& model, Diagnostics& diagnostics) {
  Depths depths(diagnostics);
  for (const Module& module : model.modules()) {
    for (const Struct& structure : module.structs) {
      depths.of(structure);
    }
  }
}

}  // namespace assay::move
