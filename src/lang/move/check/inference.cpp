#include "lang/move/check/inference.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace assay::move {
namespace {

using Demand = Inference::Demand;
using Kind = Type::Kind;

/// Bindings can share parts, so that a type doubles with each line of source.
constexpr std::size_t most_work = std::size_t{16} * most_type_nodes;

bool is_integer(Demand demand) { return demand != Demand::Any && demand != Demand::Function; }

bool is_number(const Type* type) { return type->is(Kind::Integer) || type->is(Kind::Number); }

bool meets(const Type* type, Demand demand) {
  if (!is_integer(demand)) {
    return demand == Demand::Any || type->is(Kind::Function);
  }
  return type->is(Kind::Number) ||
         (type->is(Kind::Integer) &&
          (demand == Demand::Integer || is_signed(type->width) == (demand == Demand::Signed)));
}

}  // namespace

const Type* Inference::fresh(Demand demand, const Type* fallback) {
  variables_.push_back({demand, fallback});
  return table_.variable(variables_.size() - 1);
}

const Type* Inference::head(const Type* type) const {
  while (true) {
    if (type->is(Kind::Variable) && variables_[type->index].binding != nullptr) {
      type = variables_[type->index].binding;
    } else if (in_spec && type->is_reference()) {
      type = type->element();
    } else {
      return type;
    }
  }
}

Demand Inference::demand_on(const Type* type) const {
  type = head(type);
  return type->is(Kind::Variable) ? variables_[type->index].demand : Demand::Any;
}

const Type* Inference::shape(const Type* type) const {
  type = head(type);
  return demand_on(type) == Demand::Function ? variables_[type->index].fallback : type;
}

bool Inference::is_open(const Type* type) const {
  return head(type)->is(Kind::Variable) && demand_on(type) == Demand::Any;
}

void Inference::spend() {
  if (++work_ > most_work) {
    throw TypeTooLarge();
  }
}

bool Inference::demand(const Type* type, Demand demand) {
  type = head(type);
  if (type->is(Kind::Variable)) {
    return merge(variables_[type->index], {demand});
  }
  return type->is(Kind::Error) || meets(type, demand);
}

bool Inference::unify(const Type* left, const Type* right) {
  work_ = 0;
  return relate(left, right, false);
}

bool Inference::coerce(const Type* from, const Type* to) {
  work_ = 0;
  return relate(from, to, true);
}

bool Inference::relate(const Type* from, const Type* to, bool may_widen) {
  spend();
  from = head(from);
  to = head(to);
  if (from == to) {
    return true;
  }
  // The newer variable is bound to the older, which keeps chains of bindings short.
  if (from->is(Kind::Variable) && (!to->is(Kind::Variable) || from->index > to->index)) {
    return bind(from, to, true, may_widen);
  }
  if (to->is(Kind::Variable)) {
    return bind(to, from, false, may_widen);
  }
  if (from->is(Kind::Error) || to->is(Kind::Error)) {
    return true;
  }
  if (is_number(from) && is_number(to)) {
    return in_spec;
  }
  const bool freezes = may_widen && from->is_mutable() && to->is(Kind::Reference);
  const bool has_abilities =
      may_widen ? (to->abilities & ~from->abilities) == 0 : to->abilities == from->abilities;
  return (from->kind == to->kind || freezes) && from->structure == to->structure &&
         from->index == to->index && (has_abilities || in_spec) &&
         relate_parts(from, to, may_widen);
}

bool Inference::relate_parts(const Type* from, const Type* to, bool may_widen) {
  if (from->arguments.size() != to->arguments.size()) {
    return false;
  }
  may_widen = may_widen && (from->is(Kind::Tuple) || from->is(Kind::Function));
  for (std::size_t at = 0; at < from->arguments.size(); ++at) {
    const bool is_parameter = from->is(Kind::Function) && at + 1 < from->arguments.size();
    if (!relate((is_parameter ? to : from)->arguments[at],
                (is_parameter ? from : to)->arguments[at], may_widen)) {
      return false;
    }
  }
  return true;
}

bool Inference::bind(const Type* variable, const Type* type, bool is_source, bool may_widen) {
  const Variable own = variables_[variable->index];
  if (occurs(variable, type) ||
      (own.demand == Demand::Function && type->is(Kind::Variable) && occurs(type, own.fallback))) {
    return false;
  }
  if (const Type* other = shape(type);
      own.demand == Demand::Function && other->is(Kind::Function) &&
      !(is_source ? relate_parts(own.fallback, other, may_widen)
                  : relate_parts(other, own.fallback, may_widen))) {
    return false;
  }
  const bool fits = type->is(Kind::Variable) ? merge(variables_[type->index], own)
                                             : type->is(Kind::Error) || meets(type, own.demand);
  if (fits) {
    variables_[variable->index].binding = type;
  }
  return fits;
}

bool Inference::merge(Variable& kept, const Variable& other) {
  if (other.demand == Demand::Any) {
    kept.fallback =
        kept.fallback == nullptr && kept.demand == Demand::Any ? other.fallback : kept.fallback;
    return true;
  }
  if (kept.demand == Demand::Any) {
    kept = other;
    return true;
  }
  if (kept.demand == Demand::Function && other.demand == Demand::Function) {
    Type common = *kept.fallback;
    common.abilities &= other.fallback->abilities;
    kept.fallback = table_.intern(common);
    return true;
  }
  const bool agree = kept.demand == other.demand || kept.demand == Demand::Integer ||
                     other.demand == Demand::Integer;
  if (!is_integer(kept.demand) || !is_integer(other.demand) || !agree) {
    return false;
  }
  kept.demand = std::max(kept.demand, other.demand);
  if (other.fallback != nullptr &&
      (kept.fallback == nullptr || other.fallback->width > kept.fallback->width)) {
    kept.fallback = other.fallback;
  }
  return true;
}

bool Inference::occurs(const Type* variable, const Type* type) {
  spend();
  if (head(type) == variable) {
    return true;
  }
  type = shape(type);
  return type->has_variable && std::ranges::any_of(type->arguments, [&](const Type* part) {
           return occurs(variable, part);
         });
}

bool Inference::take_fallbacks() {
  bool any = false;
  for (Variable& variable : variables_) {
    const Type* fallback = variable.fallback;
    if (is_integer(variable.demand)) {
      const int width = static_cast<int>(fallback == nullptr ? Width::U64 : fallback->width);
      const int sign = variable.demand == Demand::Signed ? static_cast<int>(Width::I8) : 0;
      // A literal past u64 that both wider types can hold has no default.
      const bool is_ambiguous = sign == 0 && width == static_cast<int>(Width::U128);
      fallback = is_ambiguous ? nullptr : types::integer(static_cast<Width>(width + sign));
    }
    if (variable.binding == nullptr && fallback != nullptr) {
      variable.binding = fallback;
      any = true;
    }
  }
  return any;
}

const Type* Inference::resolve(const Type* type) {
  work_ = 0;
  return substitute(type);
}

const Type* Inference::substitute(const Type* type) {
  spend();
  type = shape(type);
  if (!type->has_variable || type->arguments.empty()) {
    return type;
  }
  boost::container::small_vector<const Type*, 8> parts;
  for (const Type* part : type->arguments) {
    parts.push_back(substitute(part));
  }
  Type whole = *type;
  whole.arguments = {parts.data(), parts.size()};
  return table_.intern(whole);
}

}  // namespace assay::move
