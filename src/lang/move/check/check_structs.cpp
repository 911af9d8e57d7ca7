// Making structs and variants, and testing for them.
#include <algorithm>

#include "lang/move/check/checker.h"

namespace assay::move {

using Form = Pattern::Kind;

/// A variant needs no enum's name before it where the context tells the enum.
bool Checker::names_variant(const Path& path, const Type* hint) const {
  hint = hint == nullptr ? &types::unit : head(hint);
  return path.is_simple() && hint->is(Type::Kind::Struct) &&
         hint->structure->variant_named(path.last());
}

std::optional<Checker::Constructor> Checker::constructor(const Path& path, const Type* hint) {
  const Scope::Found found =
      names_variant(path, hint)
          ? Scope::Found{.member = {.structure = head(hint)->structure}, .variant = path.parts[0]}
          : scope_.find(path);
  const Struct* structure = found.member.structure;
  if (structure == nullptr) {
    if (hint == nullptr || !head(hint)->is(Type::Kind::Error)) {
      scope_.report_missing(path, found, "struct or variant");
    }
    return std::nullopt;
  }
  const bool is_plain = !structure->is_enum && !found.variant;
  const auto variant = is_plain ? 0U : structure->variant_named(found.variant.text());
  if (structure->is_native) {
    error(path.span, "the native struct `{}` has no fields", structure->name);
  } else if (!variant && found.variant) {
    error(found.variant, "`{}` has no variant `{}`", structure->name, found.variant);
  } else if (!variant) {
    error(path.span, "name one of the variants of `{}`", structure->name);
  } else {
    return Constructor{
        structure, *variant,
        types_.structure(*structure, type_arguments(path, structure->type_parameters.size()))};
  }
  return std::nullopt;
}

const Type* Checker::field_type(const Constructor& made, std::size_t offset) {
  return types_.substitute(made.structure->variants[made.variant].fields[offset].type,
                           made.type->arguments);
}

bool Checker::has_form(const Constructor& made, Form form, Span where) {
  const Variant& variant = made.structure->variants[made.variant];
  const bool agrees = form == Form::Bare ? variant.fields.empty()
                                         : variant.is_positional == (form == Form::Positional) ||
                                               variant.fields.empty();
  if (!agrees) {
    error(where, "`{}` has its fields in {}", variant.name,
          variant.is_positional ? "parentheses" : "braces");
  }
  return agrees;
}

std::optional<std::uint32_t> Checker::claim_field(const Variant& variant, Span name,
                                                  std::vector<bool>& seen) {
  const auto offset = variant.offset_of(name.text());
  if (!offset) {
    error(name, "`{}` has no field `{}`", variant.name, name);
  } else if (seen[*offset]) {
    error(name, "the field `{}` is given twice", name);
  } else {
    seen[*offset] = true;
  }
  return offset;
}

void Checker::report_missing_fields(const Variant& variant, const std::vector<bool>& seen,
                                    Span where) {
  std::vector<std::string_view> missing;
  for (std::size_t offset = 0; offset < seen.size(); ++offset) {
    if (!seen[offset]) {
      missing.push_back(variant.fields[offset].name);
    }
  }
  if (!missing.empty()) {
    error(where, "this leaves out `{}`", fmt::join(missing, "`, `"));
  }
}

const Type* Checker::construct(Expr& expr, const Type* hint) {
  const Form form = expr.kind == Expr::Kind::Pack   ? Form::Named
                    : expr.kind == Expr::Kind::Call ? Form::Positional
                                                    : Form::Bare;
  const auto made = constructor(*expr.path, hint);
  if (!made || !has_form(*made, form, expr.span)) {
    arguments(expr, 0, std::vector(expr.operands.size(), &types::error));
    return &types::error;
  }
  expr.meaning = Meaning::Constructor;
  expr.structure = made->structure;
  expr.index = made->variant;
  if (hint != nullptr && head(hint)->structure == made->structure) {
    inference_.unify(made->type, hint);
  }
  const Variant& variant = made->structure->variants[made->variant];
  std::vector<const Type*> fields;
  if (form == Form::Named) {
    std::vector<bool> seen(variant.fields.size());
    for (const Span label : expr.labels) {
      const auto offset = claim_field(variant, label, seen);
      fields.push_back(offset ? field_type(*made, *offset) : &types::error);
    }
    report_missing_fields(variant, seen, expr.path->span);
  } else {
    for (std::size_t offset = 0; offset < variant.fields.size(); ++offset) {
      fields.push_back(field_type(*made, offset));
    }
  }
  arguments(expr, 0, fields);
  return made->type;
}

const Type* Checker::variant_test(Expr& expr) {
  const Type* subject = head(infer(expr[0]))->dereferenced();
  for (Expr* name : expr.operands.subspan(1)) {
    const auto made = constructor(*name->path, subject);
    if (made && !made->structure->is_enum) {
      error(name->span, "only an enum's variant can follow `is`");
    } else if (made) {
      expect(expr[0].span, subject, made->type);
      expr.structure = made->structure;
      name->index = made->variant;
    }
  }
  return &types::boolean;
}

}  // namespace assay::move
