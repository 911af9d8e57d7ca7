#include "lang/move/proof/library.h"

#include <algorithm>

#include "lang/move/proof/theory.h"

namespace assay::move::proof {

namespace {

/// Recursion can ask for ever more instances.
constexpr std::size_t most_instances = 5000;

void find_loops(Routine& routine) {
  const Flow& flow = *routine.flow;
  routine.positions.resize(flow.blocks.size());
  for (std::size_t at = 0; at < flow.order.size(); ++at) {
    routine.positions[flow.order[at]] = at;
  }
  for (std::size_t at = 0; at < flow.order.size(); ++at) {
    const Block& block = flow.blocks[flow.order[at]];
    for (const BlockId next :
         block.is_reachable ? block.steps.back().successors() : std::span<const BlockId>()) {
      if (routine.positions[next] <= at) {
        routine.loops[routine.positions[next]] = at;
      }
    }
  }
  // A loop's last way back may lie within a loop that it holds.
  for (auto& [head, last] : routine.loops) {
    for (const auto& [inner, inner_last] : routine.loops) {
      last = inner > head && inner <= last ? std::max(last, inner_last) : last;
    }
  }
}

auto steps_of(const Flow& flow) {
  return flow.blocks | std::views::transform(&Block::steps) | std::views::join;
}

}  // namespace

std::string short_name(const Declaration& declaration) {
  const Module& module = *declaration.module;
  return fmt::format("{}::{}", module.kind == Module::Kind::Script ? "script" : module.name.text(),
                     declaration.name);
}

std::optional<std::uint64_t> number_in(const Attribute* attribute) {
  if (attribute == nullptr) {
    return std::nullopt;
  }
  const Expr* value = attribute->value;
  return value == nullptr || value->number == nullptr ? 1 : value->number->limbs[0];
}

void walk(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  visit(expr);
  for (const Expr* operand : expr.operands) {
    if (operand != nullptr) {
      walk(*operand, visit);
    }
  }
}

Library::Library(const Program& program)
    : program_(program), routines_(program.model().function_count()) {}

std::unique_ptr<Routine> Library::prepare(const Function& function, const BodyOf& body_of) const {
  Diagnostics diagnostics;
  auto routine =
      std::make_unique<Routine>(Routine{lower(program_.model(), function, body_of, diagnostics)});
  if (routine->flow) {
    find_liveness(*routine->flow, diagnostics);
  }
  if (!routine->flow || !diagnostics.empty()) {
    const Diagnostic first = diagnostics.sorted().at(0);
    throw Unsupported(fmt::format("{}, where {}", short_name(function), first.message), first.span);
  }
  find_loops(*routine);
  return routine;
}

std::vector<const Type*> Library::own_parameters(const Function& function) const {
  std::vector<const Type*> all;
  while (all.size() < function.type_parameters.size()) {
    all.push_back(types().parameter(all.size()));
  }
  return all;
}

const Routine& Library::routine(const Function& function) const {
  return *routines_[function.index].get([&] {
    return prepare(function,
                   [this](const Function& one) -> const Body& { return program_.body(one); });
  });
}

std::unique_ptr<Routine> Library::patched(const Function& function, const Patch& patch) const {
  if (&function != &patch.function() &&
      std::ranges::count(routine(function).flow->expansions, &patch.function(),
                         &Expansion::function) == 0) {
    return nullptr;
  }
  return prepare(function, [&](const Function& one) -> const Body& { return patch.body_of(one); });
}

void Library::require_sound(const Module& module, const SpecBlock& block) const {
  const ModuleSpecs& specs = program_.model().specs_of(module);
  const auto bodies = checked_specs(program_.model(), module);
  const Diagnostics& faults =
      specs.diagnostics.empty()
          ? bodies[std::ranges::find(specs.blocks, &block) - specs.blocks.begin()]->diagnostics
          : specs.diagnostics;
  if (!faults.empty()) {
    const Diagnostic first = faults.sorted().front();
    throw Unsupported(fmt::format("a spec of {}, where {}", module.name, first.message),
                      first.span);
  }
}

std::vector<const SpecBlock*> Library::blocks_of(const Declaration& declaration) const {
  std::vector<const SpecBlock*> found;
  for (const SpecBlock* block : program_.model().specs_of(*declaration.module).blocks) {
    if (block->kind == SpecBlock::Kind::Member && block->name.text() == declaration.name.text()) {
      require_sound(*declaration.module, *block);
      found.push_back(block);
    }
  }
  return found;
}

std::vector<const SpecBlock*> Library::module_blocks(const Module& module) const {
  std::vector<const SpecBlock*> found;
  std::ranges::copy_if(program_.model().specs_of(module).blocks, std::back_inserter(found),
                       [](const SpecBlock* block) {
                         return block->kind == SpecBlock::Kind::Module ||
                                block->kind == SpecBlock::Kind::Code;
                       });
  return found;
}

/// An empty `owner` stands for the module.
const Attribute* Library::own_pragma(const Module& module, std::string_view owner,
                                     std::string_view name) const {
  const Attribute* found = nullptr;
  for (const SpecBlock* block : program_.model().specs_of(module).blocks) {
    if (block->kind == SpecBlock::Kind::Schema || block->name.text() != owner) {
      continue;
    }
    for (const SpecMember& member : block->members) {
      const Attribute* given = member.kind == SpecMember::Kind::Pragma
                                   ? find_attribute(member.properties, name)
                                   : nullptr;
      found = given != nullptr ? given : found;
    }
  }
  return found;
}

const Attribute* Library::pragma(const Declaration& declaration, std::string_view name) const {
  const Attribute* own = own_pragma(*declaration.module, declaration.name.text(), name);
  return own != nullptr ? own : own_pragma(*declaration.module, {}, name);
}

bool Library::says(const Declaration& declaration, std::string_view name, bool otherwise) const {
  return number_in(pragma(declaration, name)).value_or(otherwise ? 1 : 0) != 0;
}

bool Library::has_own_specs(const Function& function) const {
  bool found = !function.is_inline && says(function, "aborts_if_is_strict");
  for (const SpecBlock* block : program_.model().specs_of(*function.module).blocks) {
    const bool is_own =
        block->kind == SpecBlock::Kind::Member && block->name.text() == function.name.text();
    found |= std::ranges::any_of(block->members, [&](const SpecMember& one) {
      return is_own ? one.kind != SpecMember::Kind::Pragma
                    : one.kind == SpecMember::Kind::Apply && !function.is_inline;
    });
  }
  if (const Expr* root = function.is_inline ? nullptr : program_.body(function).root) {
    walk(*root, [&](const Expr& part) { found |= part.spec != nullptr; });
  }
  return found;
}

bool Library::has_shared_specs() const {
  using enum SpecMember::Kind;
  bool found = false;
  for (const Module& module :
       program_.model().modules() | std::views::filter(&Module::is_in_root)) {
    for (const SpecBlock* block : program_.model().specs_of(module).blocks) {
      found |= std::ranges::any_of(block->members, [](const SpecMember& one) {
        return one.kind == Requires || one.kind == Invariant || one.kind == UpdateInvariant;
      });
    }
  }
  return found;
}

bool Library::is_map(const Struct& structure) const {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = maps_.try_emplace(&structure);
  const Attribute* intrinsic = is_new ? pragma(structure, "intrinsic") : nullptr;
  return known->second |= intrinsic != nullptr && intrinsic->value != nullptr &&
                          intrinsic->value->span.text() == "map";
}

std::pair<const Struct*, std::string_view> Library::map_role(const Module& module,
                                                             std::string_view name) const {
  for (const Struct& structure : module.structs) {
    for (const SpecBlock* block :
         is_map(structure) ? blocks_of(structure) : std::vector<const SpecBlock*>()) {
      for (const Attribute& one :
           block->members | std::views::transform(&SpecMember::properties) | std::views::join) {
        if (one.name.text().starts_with("map_") && one.value != nullptr &&
            one.value->path != nullptr && one.value->path->last() == name) {
          return {&structure, one.name.text()};
        }
      }
    }
  }
  return {};
}

Suspension Library::suspension_of(const Function& function) const {
  constexpr std::string_view disables = "disable_invariants_in_body";
  constexpr std::string_view delegates = "delegate_invariants_to_caller";
  const std::set<const Function*>& called = under_suspension_.get([&] {
    std::vector<const Function*> waiting;
    for (const Module& module :
         program_.model().modules() | std::views::filter(&Module::is_in_root)) {
      for (const Function& one : module.functions) {
        if (says(one, disables) || says(one, delegates)) {
          waiting.push_back(&one);
        }
      }
    }
    std::set<const Function*> found;
    while (!waiting.empty()) {
      const Function& next = *waiting.back();
      waiting.pop_back();
      for (const Uses::Call& call : next.is_native || next.is_inline ? std::vector<Uses::Call>()
                                                                     : program_.uses(next).calls) {
        if (found.insert(call.function).second) {
          waiting.push_back(call.function);
        }
      }
    }
    return found;
  });
  // Nothing is known of who calls a public function, so it cannot leave anything to them.
  const bool is_open = function.visibility == Visibility::Public || function.is_entry;
  if (!is_open && (says(function, delegates) || called.contains(&function))) {
    return Suspension::LeftToCallers;
  }
  return says(function, disables) ? Suspension::UntilExit : Suspension::None;
}

std::vector<const Module*> Library::watchers_of(const Module& module) const {
  std::vector<const Module*> found;
  for (const Module& other : program_.model().modules()) {
    if (other.is_in_root || &other == &module) {
      found.push_back(&other);
    }
  }
  return found;
}

std::vector<Library::Instance> Library::reach_of(const Function& function, Types arguments) const {
  std::vector<Instance> reached{{&function, {arguments.begin(), arguments.end()}}};
  std::set<Instance> seen{reached[0]};
  for (std::size_t at = 0, bodies = 0; at < reached.size(); ++at) {
    const auto [next, given] = reached[at];
    if (next->is_native) {
      continue;
    }
    if (++bodies > most_instances) {
      throw Unsupported("so many calls beneath an opaque function", function.name);
    }
    for (const Step& step : steps_of(*routine(*next).flow)) {
      if (step.kind == Step::Kind::CallClosure) {
        throw Unsupported("function values", step.span);
      }
      if (step.kind != Step::Kind::Call) {
        continue;
      }
      Instance callee{step.function, {}};
      std::ranges::transform(step.types, std::back_inserter(callee.second),
                             [&](const Type* type) { return types().substitute(type, given); });
      if (seen.insert(callee).second) {
        reached.push_back(std::move(callee));
      }
    }
  }
  return reached;
}

std::vector<const Type*> Library::written_by(const Function& function, Types arguments) const {
  std::vector<const Type*> written;
  for (const auto& [next, given] : reach_of(function, arguments)) {
    if (next->is_native) {
      continue;
    }
    for (const Step& step : steps_of(*routine(*next).flow)) {
      const bool writes = step.kind == Step::Kind::MoveTo || step.kind == Step::Kind::MoveFrom ||
                          (step.kind == Step::Kind::BorrowGlobal &&
                           routine(*next).flow->type_of(step.targets[0])->is_mutable());
      const Type* type = writes ? types().substitute(step.types[0], given) : nullptr;
      if (writes && std::ranges::count(written, type) == 0) {
        written.push_back(type);
      }
    }
  }
  return written;
}

void Library::walk_through_calls(const Expr& start,
                                 const std::function<void(const Expr&)>& visit) const {
  std::set<const Expr*> seen;
  for (std::vector<const Expr*> waiting{&start}; !waiting.empty();) {
    const Expr* next = waiting.back();
    waiting.pop_back();
    if (next == nullptr || !seen.insert(next).second) {
      continue;
    }
    walk(*next, [&](const Expr& part) {
      visit(part);
      if (part.function != nullptr && !part.function->is_native) {
        waiting.push_back(program_.body(*part.function).root);
      } else if (part.item != nullptr && part.item->is(SpecMember::Kind::Function) &&
                 !part.item->member->operands.empty()) {
        checked_specs(program_.model(), *part.item->module);
        waiting.push_back(part.item->member->operands[0]);
      }
    });
  }
}

bool Library::reads_storage(const Expr& expr) const {
  bool reads = false;
  walk_through_calls(expr, [&](const Expr& part) {
    const std::string_view name =
        part.kind == Expr::Kind::Call && part.function == nullptr ? part.path->last() : "";
    reads |= part.meaning >= Expr::Meaning::Resource || name == "global" || name == "exists" ||
             name == "borrow_global" ||
             (part.item != nullptr && part.item->is(SpecMember::Kind::Global));
  });
  return reads;
}

bool Library::is_recursive(const SpecMember& function) const {
  bool returns = false;
  walk_through_calls(*function.operands[0], [&](const Expr& part) {
    returns |= part.item != nullptr && part.item->member == &function;
  });
  return returns;
}

bool Library::may_call(const Function& function,
                       const std::function<bool(const Function&)>& is_wanted) const {
  bool found = false;
  if (const Expr* root = function.is_native ? nullptr : program_.body(function).root) {
    walk_through_calls(*root, [&](const Expr& part) {
      found |= part.function != nullptr && is_wanted(*part.function);
    });
  }
  return found;
}

bool Library::is_recursive(const Function& function) const {
  return may_call(function, [&](const Function& one) { return &one == &function; });
}

bool Library::may_emit(const Function& function) const {
  return may_call(function, [](const Function& one) {
    return one.module->is_standard("event") && one.name.text() == "emit_event";
  });
}

const std::vector<Storage>& Library::mentions(
    const Module& module, std::size_t clause,
    const std::function<std::vector<Storage>()>& find) const {
  std::unique_lock lock(mutex_);
  Lazy<std::vector<Storage>>& known = mentions_[{&module, clause}];
  lock.unlock();
  return known.get(find);
}

}  // namespace assay::move::proof
