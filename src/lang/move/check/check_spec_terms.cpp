// What expressions mean in a spec, where it differs from code.
#include <algorithm>
#include <array>

#include "lang/move/check/checker.h"

namespace assay::move {
namespace {

using Kind = Expr::Kind;

/// One letter for the result, then one for each parameter: a type `t`, a vector of it `v`, a
/// number `n`, an address `a`, a bool `b`, a range `r`, or anything `?`.
struct BuiltIn {
  std::string_view name;
  std::string_view shape;
};

constexpr std::array built_ins = std::to_array<BuiltIn>({
    {"len", "nv"},     {"update", "vvnt"},  {"vec", "v"},        {"vec", "vt"},
    {"concat", "vvv"}, {"contains", "bvt"}, {"index_of", "nvt"}, {"in_range", "b?n"},
    {"range", "rv"},   {"global", "ta"},    {"exists", "ba"},    {"borrow_global", "ta"},
    {"old", "tt"},     {"TRACE", "tt"},     {"bv2int", "nn"},    {"int2bv", "nn"},
    {"max_u8", "n"},   {"max_u16", "n"},    {"max_u32", "n"},    {"max_u64", "n"},
    {"max_u128", "n"}, {"max_u256", "n"},
});

}  // namespace

const Type* Checker::spec_term(Expr& expr, const Type* hint) {
  switch (expr.kind) {
    case Kind::Number:
      return expr.width ? types::integer(*expr.width) : &types::number;
    case Kind::Borrow:
    case Kind::Deref:
      return infer(expr[0], hint);
    case Kind::Quantifier:
      return quantifier(expr);
    case Kind::Name:
      return spec_name(expr);
    case Kind::Call:
      return spec_call(expr);
    case Kind::Spec:
      return error(expr.span, "a spec cannot hold another");
    case Kind::Binary:
      break;
    default:
      return nullptr;
  }
  if (is_comparison(expr.op)) {
    return nullptr;
  }
  const bool is_numeric = is_arithmetic(expr.op) || expr.op == Operator::Range;
  const Type* operand = is_numeric ? &types::number : &types::boolean;
  check(expr[0], operand);
  check(expr[1], operand);
  return expr.op == Operator::Range ? &types::range : operand;
}

const Type* Checker::quantifier(Expr& expr) {
  const std::size_t locals = visible_.size();
  const std::span<Expr*> formulas = expr.operands.last(2);
  const Type* bound = nullptr;
  for (Expr* part : expr.operands.first(expr.operands.size() - 2)) {
    if (part->kind != Kind::Let) {
      infer(*part);
      continue;
    }
    bound = part->written != nullptr
                ? written_type(*part->written)
                : derive(infer((*part)[0]), part->span, [](const Type* domain) {
                    // A map that the prover knows of can be ranged over too.
                    return domain->is(Type::Kind::Vector)  ? domain->element()
                           : domain->is(Type::Kind::Range) ? &types::number
                                                           : &types::error;
                  });
    match_pattern(*part->pattern, bound, true);
    part->type = bound;
    expressions_.push_back(part);
  }
  for (Expr* formula : formulas) {
    if (formula != nullptr) {
      check(*formula, &types::boolean);
    }
  }
  leave_locals(locals);
  return formulas[1] == nullptr ? bound : &types::boolean;
}

std::optional<SpecItem> Checker::spec_item(const Path& path) {
  const Scope::Found found = scope_.find(path);
  return found.module == nullptr || found.variant ? std::nullopt
                                                  : model_.specs_of(*found.module).find(found.name);
}

/// In the terms of its own type parameters. Its faults are reported where it is declared.
const Type* Checker::spec_type(const SpecItem& item, const TypeSyntax& written) {
  Diagnostics ignored;
  Scope home(model_, *item.module, ignored);
  home.in_spec = true;
  home.enter(item.block->uses);
  home.type_parameters = item.signature().type_parameters;
  return home.type(written);
}

const Type* Checker::spec_name(Expr& expr) {
  const Path& path = *expr.path;
  if (path.is_simple() && find_local(path.last())) {
    return nullptr;
  }
  if (const auto item = spec_item(path); item && item->is(SpecMember::Kind::Global)) {
    note_state(expr.span);
    expr.item = body_.arena.add(*item);
    expr.type_arguments = type_arguments(path, item->signature().type_parameters.size());
    return types_.substitute(spec_type(*item, *item->signature().written_result),
                             expr.type_arguments);
  }
  return path.span.text() == "EXECUTION_FAILURE" ? &types::number : nullptr;
}

void Checker::note_state(Span where) {
  if (is_about_one_value_) {
    error(where, "a struct's invariant cannot depend on global state");
  }
}

const Type* Checker::spec_call(Expr& expr) {
  const Path& path = *expr.path;
  if (path.span.text() == "update_field" && expr.operands.size() == 3 && expr[1].path != nullptr) {
    expr.name = expr[1].span;
    const Type* whole = infer(expr[0]);
    check(expr[2], derive(whole, expr[0].span,
                          [&expr, this](const Type* owner) { return field_of(expr, owner); }));
    return whole;
  }
  const auto item = spec_item(path);
  const bool is_declared = item || scope_.find(path).member;
  // These take a function where others take a type, and are left unchecked.
  constexpr std::array<std::string_view, 4> behaviours{"aborts_of", "ensures_of", "requires_of",
                                                       "result_of"};
  if (!is_declared && std::ranges::count(behaviours, path.name().text()) > 0) {
    return &types::error;
  }
  const auto* built_in = std::ranges::find_if(built_ins, [&](const BuiltIn& one) {
    return path.is_simple() && one.name == path.last() &&
           one.shape.size() == expr.operands.size() + 1;
  });
  // A module may have a `contains` of its own, beside the one for vectors.
  if (built_in != built_ins.end() &&
      (!is_declared || (built_in->shape.substr(1).starts_with('v') &&
                        head(infer(expr[0]))->is(Type::Kind::Vector)))) {
    return spec_built_in(expr, built_in->shape);
  }
  if (!item || !item->is(SpecMember::Kind::Function)) {
    return nullptr;
  }
  const Signature& signature = item->signature();
  const Types given = type_arguments(path, signature.type_parameters.size());
  expr.item = body_.arena.add(*item);
  expr.type_arguments = given;
  std::vector<const Type*> parameters;
  for (const Field& parameter : signature.parameters) {
    parameters.push_back(types_.substitute(spec_type(*item, *parameter.written), given));
  }
  arguments(expr, 0, parameters);
  return types_.substitute(spec_type(*item, *signature.written_result), given);
}

const Type* Checker::spec_built_in(Expr& expr, std::string_view shape) {
  expr.type_arguments = type_arguments(*expr.path, 1);
  const Type* subject = expr.type_arguments[0];
  std::vector<const Type*> all;
  for (const char letter : shape) {
    constexpr std::string_view letters = "tvnabr?";
    all.push_back(std::array{subject, types_.vector(subject), &types::number, &types::address,
                             &types::boolean, &types::range, &types::error}
                      .at(letters.find(letter)));
  }
  arguments(expr, 0, Types(all).subspan(1));
  if (shape.ends_with('a')) {
    note_state(expr.span);
  }
  if (expr.path->last() == "old" && is_within_code_ &&
      (!expr[0].is_local() || expr[0].index >= parameter_count_)) {
    require(Version::V2_2, expr.span, "`old` of anything but a parameter within code");
  }
  return all[0];
}

}  // namespace assay::move
