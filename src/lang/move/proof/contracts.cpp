// A function's spec: expanding its schemas, and what it asks of the function itself.
#include <fnmatch.h>

#include <algorithm>

#include "lang/move/proof/encoder.h"

namespace assay::move::proof {

namespace {

using Kind = SpecMember::Kind;

constexpr int deepest_inclusion = 200;

bool is_applied_to(const SpecMember& apply, const Function& function) {
  bool is_named = false;
  for (const SpecMember::Target& target : apply.targets) {
    const bool is_public = function.visibility != Visibility::Private;
    if ((!target.visibility || (target.visibility.text() == "public") == is_public) &&
        fnmatch(std::string(target.glob.text()).c_str(), std::string(function.name.text()).c_str(),
                0) == 0) {
      is_named = !target.is_exception;
    }
  }
  return is_named;
}

}  // namespace

void Encoder::expand(const SpecBlock& block, Clause context, std::vector<Clause>& into) {
  const Nesting nesting(depth_);
  if (depth_ > deepest_inclusion) {
    throw Unsupported("schemas that nest so deeply", block.span);
  }
  if (block.kind != SpecBlock::Kind::Code || context.names->spec == nullptr) {
    library_.require_sound(*context.module, block);
  }
  context.watcher = context.watcher != nullptr ? context.watcher : context.module;
  for (const SpecMember& member : block.members) {
    if (member.kind != Kind::Let && member.kind != Kind::LetPost) {
      continue;
    }
    const bool is_early = member.kind == Kind::Let && context.names->spec == nullptr;
    context.names =
        bind(context.names, member.name.text(),
             [this, &member, is_early, names = context.names](const Moment& moment) {
               const State* state = is_early ? moment.before : moment.latest();
               return evaluate(*member.operands[0], *names, {state, moment.before, moment.guard});
             });
  }
  for (const SpecMember& member : block.members) {
    const auto has = [&](std::string_view name) {
      return find_attribute(member.properties, name) != nullptr;
    };
    Clause clause = context;
    clause.member = &member;
    clause.is_abstract |= has("abstract");
    clause.is_concrete |= has("concrete");
    if (member.kind == Kind::Include && !has("deactivated")) {
      include(*member.operands[0], clause, into);
    } else if ((member.kind <= Kind::Axiom || member.kind == Kind::Update) && !has("deactivated")) {
      into.push_back(std::move(clause));
    }
  }
}

void Encoder::include(const Expr& expr, Clause context, std::vector<Clause>& into) {
  const Names* outer = context.names;
  if (expr.kind == Expr::Kind::If || expr.op == Operator::Implies) {
    for (std::size_t at = 1; at < expr.operands.size(); ++at) {
      Clause inner = context;
      inner.guards.emplace_back([this, &expr, outer, at](const Moment& moment) {
        const Term condition = term_of(expr[0], *outer, moment);
        return at == 1 ? condition : !condition;
      });
      include(expr[at], inner, into);
    }
    return;
  }
  if (expr.op == Operator::And) {
    include(expr[0], context, into);
    return include(expr[1], context, into);
  }
  if (expr.item == nullptr) {
    throw Unsupported("a schema that cannot be found", expr.span);
  }
  context.module = expr.item->module;
  context.names = with_types(outer, concrete(expr.type_arguments, *outer));
  for (std::size_t at = 0; at < expr.labels.size(); ++at) {
    context.names =
        bind(context.names, expr.labels[at].text(), [this, &expr, at, outer](const Moment& moment) {
          return evaluate(expr[at], *outer, moment);
        });
  }
  expand(*expr.item->block, context, into);
}

std::vector<Encoder::Clause> Encoder::contract_of(const Call& call, bool is_own) {
  const Function& function = *call.function;
  const Names* names = with_types(nullptr, call.types);
  for (std::size_t at = 0; at < call.arguments.size(); ++at) {
    names = bind(names, function.parameters[at].name,
                 [this, value = call.arguments[at]](const Moment& moment) {
                   return value_of(value, *moment.now);
                 });
  }
  const std::size_t count = flattened(function.result).size();
  for (std::size_t at = 0; at < count; ++at) {
    const std::string& name =
        *texts_.insert(count == 1 ? "result" : fmt::format("result_{}", at + 1)).first;
    const auto parameter =
        std::ranges::find(function.parameters, name, &Field::name) - function.parameters.begin();
    names = bind(
        names, name,
        [this, &call, at, position = static_cast<std::size_t>(parameter)](const Moment& moment) {
          if (position < call.arguments.size() && moment.now == moment.before) {
            return value_of(call.arguments[position], *moment.now);
          }
          if (at >= call.results.size()) {
            throw Unsupported("a condition on entry that speaks of the result");
          }
          return value_of(call.results[at], *moment.latest());
        });
  }
  std::vector<Clause> clauses;
  const Clause context{.module = function.module, .names = names};
  for (const SpecBlock* block : library_.blocks_of(function)) {
    expand(*block, context, clauses);
  }
  for (const SpecBlock* block : library_.module_blocks(*function.module)) {
    for (const SpecMember& member : block->members) {
      if (member.kind == Kind::Apply && is_applied_to(member, function)) {
        library_.require_sound(*function.module, *block);
        include(*member.operands[0], context, clauses);
      }
    }
  }
  std::erase_if(clauses, [&](const Clause& one) {
    return one.is_abstract != one.is_concrete && (is_own ? one.is_abstract : one.is_concrete);
  });
  return clauses;
}

Term Encoder::guard_of(const Clause& clause, const Moment& moment) {
  Term all = truth(true);
  for (const auto& guard : clause.guards) {
    all = all && guard(moment);
  }
  return all;
}

Term Encoder::holds(const Clause& clause, const Moment& moment) {
  const Term guard = guard_of(clause, moment);
  const Term condition = term_of(*clause.member->operands[0], *clause.names, moment);
  return clause.is(Kind::AbortsIf) ? guard && condition : implies(guard, condition);
}

Encoder::AbortRules Encoder::abort_rules(const Function& function, std::span<const Clause> contract,
                                         const State& before) {
  const Moment moment{&before, &before, truth(true)};
  AbortRules rules{truth(false)};
  // Each is a condition, with the code that it allows if it names one.
  std::vector<std::pair<Term, Term>> cases;
  bool has_conditions = false;
  bool has_codes = false;
  for (const Clause& clause : contract) {
    const std::span<Expr* const> operands = clause.member->operands;
    if (clause.is(Kind::AbortsIf)) {
      has_conditions = true;
      has_codes |= operands.size() > 1;
      cases.emplace_back(holds(clause, moment), operands.size() > 1
                                                    ? term_of(*operands[1], *clause.names, moment)
                                                    : Term());
      rules.must = rules.must || cases.back().first;
    } else if (clause.is(Kind::AbortsWith)) {
      has_codes = true;
      for (const Expr* code : operands) {
        cases.emplace_back(guard_of(clause, moment), term_of(*code, *clause.names, moment));
      }
    } else if (clause.is(Kind::SucceedsIf)) {
      throw Unsupported("`succeeds_if`", clause.member->span);
    }
  }
  rules.is_complete =
      !library_.says(function, "aborts_if_is_partial") &&
      (has_conditions || (!has_codes && library_.says(function, "aborts_if_is_strict")));
  if (has_codes) {
    rules.allows_code = [this, cases](Term code) {
      Term any = truth(false);
      for (const auto& [condition, allowed] : cases) {
        any = any || (allowed.is_set() ? condition && smt::equal(code, allowed) : condition);
      }
      return any;
    };
  }
  return rules;
}

std::pair<const Type*, Term> Encoder::modified_by(const Expr& target, const Names& names,
                                                  const State& before) {
  if (target.type_arguments.size() != 1 || target.operands.empty() || target.item != nullptr ||
      target.function != nullptr) {
    throw Unsupported("a `modifies` of anything but `global<T>(address)`", target.span);
  }
  return {concrete(target.type_arguments[0], names),
          term_of(*target.operands.back(), names, {&before, &before, truth(true)})};
}

void Encoder::update(const Clause& clause, const State& before) {
  const Expr& place = *clause.member->operands[0];
  if (place.item == nullptr || !place.item->is(Kind::Global)) {
    throw Unsupported("an `update` of anything but a whole ghost variable", place.span);
  }
  const State earlier = state_;
  const Moment moment{&earlier, &before, truth(true)};
  const std::string name = ghost_of(place, *clause.names);
  replace_memory(name, theory_.choose(guard_of(clause, moment),
                                      evaluate(*clause.member->operands[1], *clause.names, moment),
                                      memory(name, earlier)));
  note_update(earlier, truth(true));
}

void Encoder::begin_own(std::span<const Clause> contract) {
  permissions_.clear();
  for (const Clause& clause : contract) {
    if (clause.is(Kind::Requires) || clause.is(Kind::Invariant)) {
      record_.premises = record_.premises && holds(clause, {&entry_, &entry_, truth(true)});
    } else if (clause.is(Kind::Modifies) && has_specs()) {
      for (const Expr* target : clause.member->operands) {
        permissions_.push_back(modified_by(*target, *clause.names, entry_));
      }
    }
  }
  for (const Symbolic& argument : has_specs() ? arguments_ : std::vector<Symbolic>()) {
    if (argument->type->is(Type::Kind::Signer)) {
      theory_.define(is_sender(argument->term));
    }
  }
}

Term Encoder::is_sender(Term address) {
  return theory_.terms().apply("is_txn_signer", {true}, {address});
}

void Encoder::check_aborts(std::span<const Clause> contract) {
  const Ending end = ending({});
  const auto add = [&](Term violation, std::string message, Span span) {
    record_.obligations.push_back({record_.known && violation, std::move(message), span, true});
  };
  const AbortRules rules = abort_rules(function_, contract, entry_);
  if (rules.is_complete) {
    // No one condition is at fault, so this marks only the first one's keyword.
    const auto first =
        std::ranges::find_if(contract, [](const Clause& one) { return one.is(Kind::AbortsIf); });
    add(end.aborts && !rules.must, "it aborts where no `aborts_if` says so",
        first == contract.end() ? function_.name : first->member->name);
  }
  constexpr const char* wrong_code = "it aborts with a code that the spec does not allow";
  const Term has_wrong_code =
      rules.allows_code ? end.aborts && !rules.allows_code(end.code) : truth(false);
  Span otherwise = function_.name;
  for (const Clause& clause : contract) {
    otherwise = clause.is(Kind::AbortsWith) ? clause.member->span : otherwise;
    if (clause.is(Kind::AbortsIf)) {
      const Term applies = holds(clause, {&entry_, &entry_, truth(true)});
      add(end.returns && applies, "it does not abort under this condition", clause.member->span);
      add(has_wrong_code && applies, wrong_code, clause.member->span);
    }
  }
  if (rules.allows_code && !rules.is_complete) {
    add(has_wrong_code && !rules.must, wrong_code, otherwise);
  }
}

void Encoder::end_own(std::span<const Clause> contract) {
  check_aborts(contract);
  for (const Clause& clause : contract) {
    if (clause.is(Kind::Update) && !is_dead()) {
      update(clause, entry_);
    }
  }
  for (const Clause& clause : contract) {
    if (clause.is(Kind::Ensures) || clause.is(Kind::Invariant)) {
      record_.promises_result = true;
      const Term violation =
          is_dead() ? truth(false) : here() && !holds(clause, {&state_, &entry_, truth(true)});
      record_.obligations.push_back({record_.known && violation, "this postcondition does not hold",
                                     clause.member->span, true});
    }
  }
  check_events(contract);
  if (is_dead()) {
    return;
  }
  for (std::size_t at = 0; at < entry_.cells.size(); ++at) {
    check_value(state_.cells[at], truth(true), true);
  }
  if (library_.suspension_of(function_) == Suspension::UntilExit) {
    resume_invariants(entry_);
  }
}

std::vector<Encoder::Event> Encoder::events_of(std::span<const Clause> contract,
                                               const State& before) {
  std::vector<Event> events;
  const Moment moment{&state_, &before, truth(true)};
  for (const Clause& clause : contract) {
    const std::span<Expr* const> parts = clause.member->operands;
    if (clause.is(Kind::Emits)) {
      const Term when =
          guard_of(clause, moment) &&
          (parts.size() > 2 ? term_of(*parts[2], *clause.names, moment) : truth(true));
      events.push_back({here() && when, evaluate(*parts[1], *clause.names, moment),
                        evaluate(*parts[0], *clause.names, moment), clause.member->span});
    }
  }
  return events;
}

/// Events are compared as multisets, and a handle is known by its `guid`.
void Encoder::check_events(std::span<const Clause> contract) {
  const std::vector<Event> promised =
      is_dead() ? std::vector<Event>() : events_of(contract, entry_);
  if (promised.empty() && !library_.says(function_, "emits_is_strict")) {
    return;
  }
  if (loops_cut_ > 0) {
    throw Unsupported("`emits` with a loop", function_.name);
  }
  const auto guid = [&](const Event& one) {
    return theory_.get(one.handle, {theory_.slots_named(one.handle->type, "guid")});
  };
  const auto count = [&](std::span<const Event> among, const Event& like) {
    Term sum = number(0);
    for (const Event& one : among) {
      if (one.message && one.message->type == like.message->type) {
        const Term is_same =
            theory_.equal(guid(one), guid(like)) && theory_.equal(one.message, like.message);
        sum = sum + choice(one.when && is_same, number(1), number(0));
      }
    }
    return sum;
  };
  for (const Event& event : promised) {
    require(count(promised, event) <= count(events_, event), "it does not emit this event",
            event.span);
  }
  for (const Event& event :
       library_.says(function_, "emits_is_partial") ? std::vector<Event>() : events_) {
    require(event.message ? count(events_, event) <= count(promised, event) : !event.when,
            "no `emits` covers this event", event.span);
  }
}

std::vector<Encoder::Clause> Encoder::clauses_of(const InnerSpec& spec) {
  const Names* names = &names_.emplace_back(Names{.spec = &spec, .base = frame_->base});
  names_.back().type_arguments = concrete(
      spec.type_arguments,
      Names{.type_arguments = {frame_->type_arguments.begin(), frame_->type_arguments.end()}});
  if (spec.function == &frame_->function()) {
    names_.back().type_arguments.assign(frame_->type_arguments.begin(),
                                        frame_->type_arguments.end());
  }
  // To the prover, a variable keeps its value until a mutable borrow of it ends.
  for (const Register one : frame_->live) {
    const Symbolic& held = state_.cells[frame_->base + one];
    if (held && held->targets.size() == 1 && held->targets[0].resource == nullptr &&
        held->targets[0].before) {
      names_.back().lent[held->targets[0].cell] = held->targets[0].before;
    }
  }
  std::vector<Clause> clauses;
  expand(*spec.block, {.module = spec.function->module, .names = names}, clauses);
  return clauses;
}

void Encoder::run_spec(const InnerSpec& spec) {
  for (const Clause& clause : clauses_of(spec)) {
    const Span span = clause.member->span;
    const Moment moment{&state_, &frame_->entry, truth(true)};
    if (clause.is(Kind::Assert)) {
      require(holds(clause, moment), "this assertion does not hold", span);
    } else if (clause.is(Kind::Assume)) {
      assume(holds(clause, moment));
      rely({fmt::format("assume at {}:{}", clause.module->name, span.place().line), {}, span});
    } else if (clause.is(Kind::Update)) {
      update(clause, frame_->entry);
    } else if (!clause.is(Kind::Decreases) &&
               !(clause.is(Kind::Invariant) && frame_->loop_specs.contains(spec.block))) {
      throw Unsupported(clause.is(Kind::Invariant)
                            ? "an invariant that is not at the head of a loop"
                            : "such a condition within code",
                        span);
    }
  }
}

}  // namespace assay::move::proof
