// Spec blocks: their names and types. What they say is for a prover.
#include <algorithm>
#include <set>

#include "lang/move/check/checker.h"

namespace assay::move {
namespace {

using Kind = SpecMember::Kind;

constexpr int deepest_inclusion = 32;
constexpr std::size_t most_inclusions = 100'000;

/// The schemas that an `include` names, and the conditions on which it names them.
void split_inclusion(Expr& expr, std::vector<Expr*>& schemas, std::vector<Expr*>& conditions) {
  const bool has_condition = expr.kind == Expr::Kind::If || expr.op == Operator::Implies;
  if (!has_condition && expr.op != Operator::And) {
    schemas.push_back(&expr);
    return;
  }
  if (has_condition) {
    conditions.push_back(&expr[0]);
  }
  for (Expr* part : expr.operands.subspan(has_condition ? 1 : 0)) {
    split_inclusion(*part, schemas, conditions);
  }
}

Expr* given_value(const Expr& inclusion, std::string_view name) {
  const auto found = std::ranges::find(inclusion.labels, name, &Span::text);
  return found == inclusion.labels.end() ? nullptr : &inclusion[found - inclusion.labels.begin()];
}

bool is_capitalised(Span name) { return name.text()[0] >= 'A' && name.text()[0] <= 'Z'; }

}  // namespace

std::span<const std::shared_ptr<Body>> checked_specs(const Model& model, const Module& module) {
  const ModuleSpecs& specs = model.specs_of(module);
  return specs.checked.get([&] {
    std::vector<std::shared_ptr<Body>> bodies;
    for (SpecBlock* block : specs.blocks) {
      Body& body = *bodies.emplace_back(std::make_shared<Body>());
      if (specs.diagnostics.empty() &&
          std::ranges::count(module.left_out, block->name.text()) == 0) {
        Checker(model, module, body).run(*block);
      }
    }
    return bodies;
  });
}

void check_specs(const Model& model, const Module& module, Diagnostics& diagnostics) {
  diagnostics.add(model.specs_of(module).diagnostics);
  for (const auto& body : checked_specs(model, module)) {
    diagnostics.add(body->diagnostics);
  }
}

/// Unlike code, a spec may leave a type open.
void Checker::settle_specs() {
  while (resume_waiting() || inference_.take_fallbacks()) {
  }
  for (Expr* expr : std::exchange(expressions_, {})) {
    expr->type = inference_.resolve(expr->type);
    const std::span<const Type*> arguments = body_.arena.copy(expr->type_arguments);
    std::ranges::transform(arguments, arguments.begin(),
                           [&](const Type* type) { return inference_.resolve(type); });
    expr->type_arguments = arguments;
  }
}

void Checker::enter_specs() { inference_.in_spec = scope_.in_spec = true; }

void Checker::run(SpecBlock& block) {
  enter_specs();
  try {
    scope_.enter(block.uses);
    if (block.kind == SpecBlock::Kind::Schema) {
      open_schema(block);
    } else if (block.kind == SpecBlock::Kind::Member && !open_member(block)) {
      return;
    }
    spec_members(block);
    settle_specs();
  } catch (const TypeTooLarge&) {
    error(block.span, "a type here is past the limit of {} parts", most_type_nodes);
  }
}

/// This comes last, so that a spec's looser rules do not decide the types of the code.
void Checker::check_inner_specs() {
  enter_specs();
  is_within_code_ = true;
  expressions_.clear();
  for (InnerSpec& inner : std::exchange(inner_specs_, {})) {
    leave_locals(0);
    std::ranges::for_each(inner.locals, [&](std::uint32_t local) { reveal(local); });
    scope_.restore(std::move(inner.aliases));
    scope_.enter(inner.block->uses);
    spec_members(*inner.block);
  }
  settle_specs();
}

const Type* Checker::inner_spec(SpecBlock* block) {
  if (block != nullptr && (module_.is_in_root || model_.dialect().with_verification)) {
    const auto locals = visible_ | std::views::keys;
    inner_specs_.push_back({block, {locals.begin(), locals.end()}, scope_.local_aliases()});
  }
  return &types::unit;
}

void Checker::open_schema(SpecBlock& block) {
  const SpecItem schema{&module_, &block};
  if (!is_capitalised(block.name)) {
    error(block.name, "a schema's name begins with a capital");
  }
  check_unique(block.name, schema);
  scope_.type_parameters = schema.signature().type_parameters;
  for (const auto& [name, type] : schema_variables(schema)) {
    declare(name, type);
  }
}

void Checker::check_unique(Span name, const SpecItem& item) {
  const auto first = model_.specs_of(module_).find(name.text());
  // Spec functions may differ in their parameters alone.
  const bool overloads = first && first->is(Kind::Function) && item.is(Kind::Function);
  if ((module_.member(name.text()) && !item.is(Kind::Global)) ||
      (first && !overloads && (first->block != item.block || first->member != item.member))) {
    error(name, "`{}` is declared twice", name);
  }
}

bool Checker::open_member(SpecBlock& block) {
  const Member member = module_.member(block.name.text());
  if (const Struct* structure = member.structure) {
    is_about_one_value_ = true;
    scope_.type_parameters = structure->type_parameters;
    std::vector<const Type*> own(structure->type_parameters.size());
    for (std::size_t at = 0; at < own.size(); ++at) {
      own[at] = types_.parameter(at);
    }
    for (const Field& field : structure->is_enum || structure->is_native
                                  ? std::span<Field>()
                                  : structure->variants[0].fields) {
      declare_implicit(field.name, field.type);
    }
    declare_implicit("self", types_.structure(*structure, own));
    return true;
  }
  const Function* function = member.function;
  if (function == nullptr) {
    // The spec of a spec function holds only pragmas.
    if (!model_.specs_of(module_).find(block.name.text())) {
      error(block.name, "there is no function or struct `{}` for this spec", block.name);
    }
    return false;
  }
  if (function->is_inline &&
      std::ranges::any_of(block.members, [](auto& one) { return one.kind <= Kind::Emits; })) {
    require(Version::V2_2, block.name, "specs of inline functions");
  }
  if (block.repeats_signature &&
      !std::ranges::equal(block.signature.parameters, function->parameters, {}, &Field::name,
                          &Field::name)) {
    body_.diagnostics.error(block.name, "these are not the parameters of `{}`", block.name)
        .note(function->name, "declared here");
  }
  scope_.type_parameters = function->type_parameters;
  const Types results = flattened(function->result);
  for (std::size_t at = 0; at < results.size(); ++at) {
    declare_implicit(results.size() == 1 ? "result" : fmt::format("result_{}", at + 1),
                     results[at]);
  }
  for (const Field& parameter : function->parameters) {
    // Which of the two `result` means depends on the condition.
    declare(parameter.span, parameter.name == "result" ? &types::error : parameter.type);
  }
  return true;
}

void Checker::declare_implicit(std::string_view name, const Type* type) {
  const Source& text = implicit_names_.emplace_back("", std::string(name));
  declare({&text, 0, static_cast<std::uint32_t>(name.size())}, type);
}

/// Those that it declares, and those of the schemas it includes to which it gives no value.
std::vector<Local> Checker::schema_variables(const SpecItem& schema) {
  const Nesting nesting(inclusion_depth_);
  std::vector<Local> variables;
  if (inclusion_depth_ > deepest_inclusion || ++inclusions_ > most_inclusions) {
    error(schema.block->name, "the schema `{}` includes itself, or too many others",
          schema.block->name);
    return variables;
  }
  std::set<std::string_view> known;
  std::vector<Expr*> included;
  std::vector<Expr*> conditions;
  for (const SpecMember& member : schema.block->members) {
    if (member.kind == Kind::Include) {
      split_inclusion(*member.operands[0], included, conditions);
    } else if (member.kind == Kind::Variable) {
      variables.push_back({member.name, spec_type(schema, *member.signature.written_result)});
    }
    known.insert(member.kind >= Kind::Variable ? member.name.text() : "");
  }
  Diagnostics ignored;
  Scope home(model_, *schema.module, ignored);
  home.enter(schema.block->uses);
  for (const Expr* inclusion : included) {
    const Scope::Found found =
        inclusion->path == nullptr ? Scope::Found{} : home.find(*inclusion->path);
    const auto inner =
        found.module == nullptr ? std::nullopt : model_.specs_of(*found.module).find(found.name);
    if (!inner || inner->member != nullptr) {
      continue;
    }
    std::vector<const Type*> given;
    for (const TypeSyntax* written :
         inclusion->path->type_arguments.value_or(std::span<TypeSyntax*>())) {
      given.push_back(spec_type(schema, *written));
    }
    given.resize(inner->signature().type_parameters.size(), &types::error);
    for (const auto& [name, type] : schema_variables(*inner)) {
      if (given_value(*inclusion, name.text()) == nullptr && known.insert(name.text()).second) {
        variables.push_back({name, types_.substitute(type, given)});
      }
    }
  }
  return variables;
}

void Checker::include(Expr& expr) {
  const auto schema = expr.kind == Expr::Kind::Name || expr.kind == Expr::Kind::Pack
                          ? spec_item(*expr.path)
                          : std::nullopt;
  if (!schema || schema->member != nullptr) {
    error(expr.span, "expected the name of a schema");
    return;
  }
  const Types given = type_arguments(*expr.path, schema->signature().type_parameters.size());
  expr.item = body_.arena.add(*schema);
  expr.type = &types::unit;
  expr.type_arguments = given;
  expressions_.push_back(&expr);
  const std::vector<Local> variables = schema_variables(*schema);
  for (const auto& [name, generic] : variables) {
    const Type* type = types_.substitute(generic, given);
    if (Expr* value = given_value(expr, name.text())) {
      check(*value, type);
    } else if (const auto local = find_local(name.text())) {
      expect(expr.span, body_.locals[*local].type, type);
    } else {
      error(expr.span, "this schema needs a value for `{}`", name);
    }
  }
  for (const Span label : expr.labels) {
    if (std::ranges::count(variables, label.text(),
                           [](const Local& one) { return one.name.text(); }) == 0) {
      error(label, "this schema has no variable `{}`", label);
    }
  }
}

void Checker::inclusions(Expr& expr) {
  std::vector<Expr*> schemas;
  std::vector<Expr*> conditions;
  split_inclusion(expr, schemas, conditions);
  for (Expr* condition : conditions) {
    check(*condition, &types::boolean);
  }
  for (Expr* schema : schemas) {
    include(*schema);
  }
}

/// A `let` can be used by conditions that come before it.
void Checker::spec_members(SpecBlock& block) {
  const auto is_let = [](const SpecMember& member) {
    return member.kind == Kind::Let || member.kind == Kind::LetPost;
  };
  for (const SpecMember& member : block.members | std::views::filter(is_let)) {
    declare(member.name, infer(*member.operands[0]));
  }
  for (SpecMember& member : block.members | std::views::filter(std::not_fn(is_let))) {
    const TypeParameters outer = scope_.type_parameters;
    if (!member.signature.type_parameters.empty()) {
      scope_.type_parameters = member.signature.type_parameters;
    }
    spec_member(block, member);
    while (resume_waiting()) {
    }
    scope_.type_parameters = outer;
  }
}

void Checker::spec_member(SpecBlock& block, SpecMember& member) {
  const auto expect_all = [&](std::initializer_list<const Type*> wanted) {
    for (std::size_t at = 0; at < member.operands.size(); ++at) {
      check(*member.operands[at], wanted.begin()[std::min(at, wanted.size() - 1)]);
    }
  };
  const Type* anything = &types::error;
  switch (member.kind) {
    case Kind::AbortsIf:
      return expect_all({&types::boolean, &types::number});
    case Kind::AbortsWith:
    case Kind::Decreases:
      return expect_all({&types::number});
    case Kind::Modifies:
      return expect_all({anything});
    case Kind::Emits:
      return expect_all({anything, anything, &types::boolean});
    case Kind::Update:
      return check(*member.operands[1], infer(*member.operands[0]));
    case Kind::Pragma:
      return pragmas(member);
    case Kind::Function:
    case Kind::Global:
      check_unique(member.name, {&module_, &block, &member});
      [[fallthrough]];
    case Kind::Variable: {
      const std::size_t locals = visible_.size();
      for (const Field& parameter : member.signature.parameters) {
        declare(parameter.span, scope_.type(*parameter.written));
      }
      expect_all({result_ = scope_.type(*member.signature.written_result)});
      return leave_locals(locals);
    }
    case Kind::Include:
      return inclusions(*member.operands[0]);
    case Kind::Apply: {
      // Its variables are those of each function that it is applied to, so none is missed here.
      const Diagnostics before = body_.diagnostics;
      scope_.type_parameters = member.targets[0].type_parameters;
      inclusions(*member.operands[0]);
      body_.diagnostics = before;
      return;
    }
    default:
      return expect_all({&types::boolean});
  }
}

/// Their names are not checked, since each release of the prover adds some.
void Checker::pragmas(const SpecMember& member) {
  for (const Attribute& property : member.properties) {
    if (find_attribute(member.properties, property.name.text()) != &property) {
      error(property.name, "`{}` is given twice", property.name);
    }
    if (property.name.text() == "intrinsic" && property.value != nullptr &&
        property.value->kind != Expr::Kind::Boolean && property.value->span.text() != "map") {
      error(property.value->span, "expected `true`, `false` or `map`");
    }
  }
}

}  // namespace assay::move
