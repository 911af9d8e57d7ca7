// Functions whose bodies the prover replaces: those on vectors that loop, and those on maps.
#include <algorithm>

#include "lang/move/proof/encoder.h"

namespace assay::move::proof {

bool Encoder::call_vector_intrinsic(Call& call, std::string_view name) {
  const std::vector<Symbolic>& given = call.arguments;
  const Symbolic whole = value_of(given.at(0));
  const Term size = whole->term;
  const Term zero = number(0);
  const Symbolic none = theory_.vector(whole->type, {});
  const auto truth_of = [](Term holds) { return Theory::scalar(&types::boolean, holds); };
  const auto count_of = [](Term count) {
    return Theory::scalar(types::integer(Width::U64), count);
  };
  const auto need = [&](Term holds) { fail_if(!holds, Status::VectorError); };
  const auto part = [&](Term from, Term to) { return theory_.slice(whole, from, to); };
  const auto put = [&](Term from, Term to, const Symbolic& items) {
    write(given[0], theory_.splice(whole, from, to, items));
  };
  const Term first = given.size() > 1 ? given[1]->term : Term();
  if (name == "is_empty") {
    call.results = {truth_of(smt::equal(size, zero))};
  } else if (name == "contains") {
    call.results = {truth_of(theory_.contains(whole, given[1]))};
  } else if (name == "index_of") {
    const Term place = theory_.index_of(whole, given[1]);
    call.results = {truth_of(zero <= place), count_of(choice(zero <= place, place, zero))};
  } else if (name == "reverse") {
    write(given[0], theory_.reverse(whole));
  } else if (name == "reverse_slice") {
    const Term last = given[2]->term;
    need(first <= last && (last <= size || last <= first + 1));
    write(given[0],
          theory_.choose(last <= size,
                         theory_.splice(whole, first, last, theory_.reverse(part(first, last))),
                         whole));
  } else if (name == "append" || name == "reverse_append") {
    write(given[0], theory_.join(whole, name == "append" ? given[1] : theory_.reverse(given[1])));
  } else if (name == "trim" || name == "trim_reverse") {
    need(first <= size);
    call.results = {name == "trim" ? part(first, size) : theory_.reverse(part(first, size))};
    write(given[0], part(zero, first));
  } else if (name == "insert") {
    need(first <= size);
    put(first, first, theory_.vector(whole->type, {given[2]}));
  } else if (name == "remove" || name == "swap_remove") {
    need(first < size);
    call.results = {theory_.at(whole, first)};
    write(given[0], name == "remove" ? theory_.splice(whole, first, first + 1, none)
                                     : theory_.slice(theory_.set(whole, {.key = given[1]},
                                                                 theory_.at(whole, size - 1)),
                                                     zero, size - 1));
  } else if (name == "remove_value") {
    const Term place = theory_.index_of(whole, given[1]);
    call.results = {part(place, place + 1)};
    write(given[0],
          theory_.choose(zero <= place, theory_.splice(whole, place, place + 1, none), whole));
  } else if (name == "rotate" || name == "rotate_slice") {
    const auto [left, middle, right] = name == "rotate"
                                           ? std::tuple(zero, first, size)
                                           : std::tuple(first, given[2]->term, given[3]->term);
    need(left <= middle && middle <= right && right <= size);
    put(left, right, theory_.join(part(middle, right), part(left, middle)));
    call.results = {count_of(left + right - middle)};
  } else {
    return false;
  }
  return true;
}

/// An aggregator is its value, and then its greatest value.
bool Encoder::call_aggregator(Call& call, std::string_view name) {
  const Type* type = call.types.empty() ? &types::unit : call.types[0];
  if (type != types::integer(Width::U64) && type != types::integer(Width::U128)) {
    return false;
  }
  const std::vector<Symbolic>& given = call.arguments;
  if (name == "create_aggregator" || name == "create_unbounded_aggregator") {
    const Symbolic most =
        given.empty() ? theory_.constant(type, {greatest(type->width)}) : given[0];
    call.results = {theory_.pack(library_.types().substitute(call.function->result, call.types), 0,
                                 std::array{theory_.constant(type, {}), most})};
  } else if (name == "try_add" || name == "try_sub") {
    const Symbolic old = value_of(given.at(0));
    const Term value = old->fields.at(0)->term;
    const Term changed = name == "try_add" ? value + given.at(1)->term : value - given.at(1)->term;
    const Term fits = name == "try_add" ? changed <= old->fields.at(1)->term : number(0) <= changed;
    write(given[0], theory_.set(old, {{0}}, Theory::scalar(type, choice(fits, changed, value))));
    call.results = {Theory::scalar(&types::boolean, fits)};
  } else if (name == "read") {
    call.results = {given.at(0)->fields.at(0)};
  } else {
    return false;
  }
  return true;
}

bool Encoder::change_map(Call& call, std::string_view role, const Symbolic& map,
                         const Entry& entry) {
  // The prover's codes, which are those of Aptos's tables.
  constexpr int already_there = 0x6407;
  constexpr int not_there = 0x6507;
  const std::vector<Symbolic>& given = call.arguments;
  const Target::Hop hop{.key = given[1]};
  const Module* home = map->type->structure->module;
  if (role == "map_add_no_override" || role == "map_add_override_if_exists") {
    abort_if(role == "map_add_no_override" ? entry.is_present : truth(false), number(already_there),
             home);
    write(given[0], theory_.set(map, hop, given.at(2)));
  } else if (role == "map_del_must_exist" || role == "map_del_return_key") {
    abort_if(!entry.is_present, number(not_there), home);
    call.results = role == "map_del_must_exist" ? std::vector{entry.value}
                                                : std::vector{given[1], entry.value};
    write(given[0], theory_.without(map, given[1]));
  } else if (role == "map_borrow" || role == "map_borrow_mut") {
    abort_if(!entry.is_present, number(not_there), home);
    call.results = {extend(given[0], hop)};
  } else if (role == "map_borrow_mut_with_default") {
    write(given[0], theory_.choose(entry.is_present, map, theory_.set(map, hop, given.at(2))));
    call.results = {extend(given[0], hop)};
  } else {
    return false;
  }
  return true;
}

bool Encoder::call_map(Call& call, const Module& module, std::string_view name) {
  const auto [structure, role] = library_.map_role(module, name);
  if (structure == nullptr || call.types.size() != 2 ||
      !theory_.is_map(library_.types().structure(*structure, call.types))) {
    return false;
  }
  if (call.types[0]->is(Type::Kind::Number)) {
    throw Unsupported(
        "a map whose key's type is left open, which the Move Prover takes to be `u256`", call.span);
  }
  const std::vector<Symbolic>& given = call.arguments;
  const auto is = [&, role = role](std::string_view one) {
    return role.substr(role.starts_with("map_spec_") ? 9 : 4) == one;
  };
  const auto give = [&](Symbolic value) {
    call.results = {std::move(value)};
    return true;
  };
  if (is("new")) {
    return give(theory_.empty_map(library_.types().structure(*structure, call.types)));
  }
  const Symbolic map = value_of(given.at(0));
  const Term is_empty = smt::equal(map->term, number(0));
  if (is("len")) {
    return give(Theory::scalar(types::integer(Width::U64), map->term));
  }
  if (is("is_empty")) {
    return give(Theory::scalar(&types::boolean, is_empty));
  }
  if (is("destroy_empty") && has_specs()) {
    constexpr int not_empty = 0x6601;
    abort_if(!is_empty, number(not_empty), structure->module);
    return true;
  }
  if (given.size() > 1 && map->collection) {
    const Entry entry = theory_.find(map, given[1]);
    if (is("has_key")) {
      return give(Theory::scalar(&types::boolean, entry.is_present));
    }
    if (is("get") || is("borrow_with_default")) {
      return give(is("get") ? entry.value
                            : theory_.choose(entry.is_present, entry.value, given.at(2)));
    }
    if (is("set") || is("del")) {
      return give(is("del") ? theory_.without(map, given[1])
                            : theory_.set(map, {.key = given[1]}, given.at(2)));
    }
    if (change_map(call, role, map, entry)) {
      return true;
    }
  }
  throw Unsupported(fmt::format("the intrinsic `{}`", role), call.span);
}

}  // namespace assay::move::proof
