// Calls and quantifiers in specs.
#include <algorithm>

#include "lang/move/proof/encoder.h"

namespace assay::move::proof {

namespace {

Symbolic truth_of(Term holds) { return Theory::scalar(&types::boolean, holds); }
Symbolic number_of(Term value) { return Theory::scalar(&types::number, value); }

}  // namespace

Symbolic Encoder::spec_call(const Expr& expr, const Names& names, const Moment& moment) {
  if (expr.function == nullptr && expr.item == nullptr) {
    return built_in(expr, names, moment);
  }
  Call call{expr.function, concrete(expr.type_arguments, names), operands_of(expr, names, moment),
            expr.span};
  return expr.item != nullptr
             ? spec_function(*expr.item, concrete(expr.type, names), std::move(call), moment)
             : call_pure(std::move(call), moment);
}

Symbolic Encoder::built_in(const Expr& expr, const Names& names, const Moment& moment) {
  const std::string_view name = expr.path->last();
  if (name == "old") {
    return evaluate(expr[0], names, {moment.before, moment.before, moment.guard, moment.latest()});
  }
  if (name == "update_field") {
    const Symbolic whole = evaluate(expr[0], names, moment);
    return theory_.set(whole, {theory_.slots_named(whole->type, expr.name.text())},
                       evaluate(expr[2], names, moment));
  }
  if (const auto width = name.starts_with("max_") ? width_named(name.substr(4)) : std::nullopt) {
    return number_of(number(range_of(*width).most));
  }
  if (name.ends_with("_of") && name != "index_of") {
    throw Unsupported("function values");
  }
  const std::vector<Symbolic> given = operands_of(expr, names, moment);
  if (name == "vec") {
    return theory_.vector(concrete(expr.type, names), given);
  }
  if (name == "global" || name.starts_with("borrow_global") || name == "exists") {
    const Entry entry =
        resource(concrete(expr.type_arguments[0], names), given.at(0)->term, *moment.now);
    return name == "exists" ? truth_of(entry.is_present) : entry.value;
  }
  if (name == "TRACE" || name == "bv2int" || name == "int2bv" || name == "freeze") {
    return given.at(0);
  }
  return on_vector(name, given);
}

Symbolic Encoder::on_vector(std::string_view name, std::span<const Symbolic> given) {
  if (name == "in_range" && given[0]->fields.size() == 2) {
    return truth_of(given[0]->fields[0]->term <= given[1]->term &&
                    given[1]->term < given[0]->fields[1]->term);
  }
  if (given.empty() || !given[0]->collection) {
    throw Unsupported(fmt::format("`{}` in a spec", name));
  }
  const Symbolic& vector = given[0];
  if (name == "len") {
    return number_of(vector->term);
  }
  if (name == "range") {
    return Theory::record(&types::range, number(0),
                          {number_of(number(0)), number_of(vector->term)});
  }
  if (name == "update" || name == "concat") {
    return name == "concat" ? theory_.join(vector, given[1])
                            : theory_.set(vector, {.key = given[1]}, given[2]);
  }
  if (name == "index_of") {
    return number_of(theory_.index_of(vector, given[1]));
  }
  return truth_of(name == "contains" ? theory_.contains(vector, given[1])
                                     : is_index(given[1]->term, vector->term));
}

Symbolic Encoder::spec_function(const SpecItem& item, const Type* result, Call call,
                                const Moment& moment) {
  const SpecMember& member = *item.member;
  library_.require_sound(*item.module, *item.block);
  if (std::ranges::none_of(spec_functions_, [&](const auto& one) {
        return one.first.member == &member && one.second == call.types;
      })) {
    spec_functions_.emplace_back(item, call.types);
  }
  const std::string name =
      fmt::format("{} {}{}", item.module->index, member.name, key_of(call.types));
  if (member.operands.empty()) {
    const Nesting nesting(pure_depth_);
    if (call_map(call, *item.module, member.name.text()) ||
        call_native(call, *item.module, member.name.text())) {
      return call.results.at(0);
    }
    return theory_.any(result, name, theory_.leaves(call.arguments));
  }
  const auto body = [&](const Moment& inner) {
    const Names* names = with_types(nullptr, call.types);
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
      names = bind(names, member.signature.parameters[at].name, call.arguments[at]);
    }
    return evaluate(*member.operands[0], *names, inner);
  };
  if (!library_.is_recursive(member)) {
    return body(moment);
  }
  return unfold(name + (library_.reads_storage(*member.operands[0]) ? version_of(*moment.now) : ""),
                result, theory_.leaves(call.arguments), moment, body);
}

/// Whether `body` holds for all values of the binders from this one on.
Term Encoder::for_all_from(const Expr& expr, std::size_t binder, const Names& names,
                           const Moment& moment,
                           const std::function<Term(const Names&, const Moment&)>& body) {
  if (binder + 2 >= expr.operands.size() || expr[binder].kind != Expr::Kind::Let) {
    return body(names, moment);
  }
  const Expr& own = expr[binder];
  const auto with = [&](const Symbolic& value, Term is_within) {
    return for_all_from(expr, binder + 1, *bind(&names, own.pattern->span.text(), value),
                        moment.under(is_within), body);
  };
  std::vector<Term> variables;
  if (own.operands.empty()) {
    const Symbolic value = theory_.quantified(concrete(own.type, names), variables);
    const Term is_valid = theory_.is_valid(value);
    return for_all(variables, implies(is_valid, with(value, is_valid)));
  }
  const Symbolic domain = evaluate(own[0], names, moment);
  if (domain->form == Datum::Form::Map) {
    const Symbolic key = theory_.quantified(domain->type->arguments[0], variables);
    const Term is_key = theory_.find(domain, key).is_present;
    return for_all(variables, implies(is_key, with(key, is_key)));
  }
  const bool is_vector = domain->form == Datum::Form::Vector;
  const Term from = is_vector ? number(0) : domain->fields.at(0)->term;
  const Term to = is_vector ? domain->term : domain->fields.at(1)->term;
  return theory_.for_each_index(from, to, [&](Term index) {
    return with(is_vector ? theory_.at(domain, index) : number_of(index),
                from <= index && index < to);
  });
}

Symbolic Encoder::quantifier(const Expr& expr, const Names& names, const Moment& moment) {
  const std::span<Expr* const> formulas = expr.operands.last(2);
  if (formulas[1] == nullptr) {
    return choice_of(expr, names, moment);
  }
  const bool is_universal = expr.name.text() == "forall";
  const Term all =
      for_all_from(expr, 0, names, moment, [&](const Names& inner, const Moment& then) {
        const Term premise =
            formulas[0] == nullptr ? truth(true) : term_of(*formulas[0], inner, then);
        const Term body = term_of(*formulas[1], inner, then.under(premise));
        return implies(premise, is_universal ? body : !body);
      });
  return truth_of(is_universal ? all : !all);
}

/// Each `choose` is a function of the variables that it mentions.
Symbolic Encoder::choice_of(const Expr& expr, const Names& names, const Moment& moment) {
  const Expr& binder = expr[0];
  const Expr& condition = *expr.operands[expr.operands.size() - 2];
  std::set<std::string_view> inner_names;
  walk(expr, [&](const Expr& part) {
    if (part.kind == Expr::Kind::Let) {
      inner_names.insert(part.pattern->span.text());
    }
  });
  std::vector<Symbolic> mentioned;
  std::string name =
      fmt::format("choice {}{}", choices_.try_emplace(&expr, choices_.size()).first->second,
                  key_of(names.type_arguments));
  const auto mention = [&](const Expr& whole, const Moment& then) {
    walk(whole, [&](const Expr& part) {
      // A name that is bound in one part may still mean an outer variable in another.
      if (part.is_local() && (!inner_names.contains(part.path->last()) ||
                              binder_of(part.path->last(), &names) != nullptr ||
                              (names.spec != nullptr && part.index < names.spec->registers.size() &&
                               names.spec->registers[part.index]))) {
        mentioned.push_back(look_up(part, names, then));
      }
    });
    name += library_.reads_storage(whole) ? ' ' + version_of(*then.now) : "";
  };
  mention(expr, moment);
  walk(expr, [&](const Expr& part) {
    if (part.kind == Expr::Kind::Call && part.function == nullptr && part.item == nullptr &&
        part.path->last() == "old") {
      mention(part[0], {moment.before, moment.before, moment.guard, moment.latest()});
    }
  });
  const Symbolic chosen =
      theory_.any(concrete(binder.type, names), name, theory_.leaves(mentioned));
  const auto value_in = [&](const Names& inner, const Moment& then) {
    return binder_of(binder.pattern->span.text(), &inner)->binding(then);
  };
  const auto none = [&](const std::function<Term(const Symbolic&)>& counts) {
    return for_all_from(expr, 0, names, moment, [&](const Names& inner, const Moment& then) {
      return !(counts(value_in(inner, then)) && term_of(condition, inner, then));
    });
  };
  Term meets = term_of(condition, *bind(&names, binder.pattern->span.text(), chosen), moment);
  if (!binder.operands.empty()) {
    const Symbolic domain = evaluate(binder[0], names, moment);
    meets =
        meets &&
        on_vector(domain->collection ? "contains" : "in_range", std::array{domain, chosen})->term;
  }
  if (expr.name.text().ends_with("min")) {
    meets = meets && none([&](const Symbolic& other) { return other->term < chosen->term; });
  }
  theory_.define(meets || none([&](const Symbolic&) { return truth(true); }));
  return chosen;
}

}  // namespace assay::move::proof
